//! Asking for memory before it is needed. In a large scene, most of a frame would otherwise be spent waiting for it.

/// How many turns ahead a loop asks for what is scattered.
pub const AHEAD: usize = 8;
/// How many bytes ahead it asks for what it reads in order. The processor does that itself, but only within a page.
const STRIDE: usize = 2048;
const LINE: usize = 64;

/// One of `items`, which need not be there. Of a large one, only the start.
#[inline(always)]
pub fn prefetch<T>(items: &[T], index: u32) {
    let start = items.as_ptr().wrapping_add(index as usize);
    line(start);
    if size_of::<T>() > align_of::<T>() {
        line(start.wrapping_byte_add(size_of::<T>().min(LINE) - 1));
    }
}

/// All of `items`.
#[inline(always)]
pub fn prefetch_all<T>(items: &[T]) {
    (0..size_of_val(items)).step_by(LINE).for_each(|byte| line(items.as_ptr().wrapping_byte_add(byte)));
}

/// What a loop that has come to `items` will come to later.
#[inline(always)]
pub fn prefetch_beyond<T: ?Sized>(items: &T) {
    let start = std::ptr::from_ref(items).cast::<u8>();
    (0..size_of_val(items).min(STRIDE))
        .step_by(LINE)
        .for_each(|byte| prefetch_further(start.wrapping_add(byte)));
}

/// One line of what a loop that has come to `place` will come to later.
#[inline(always)]
pub fn prefetch_further<T>(place: *const T) {
    line(place.wrapping_byte_add(STRIDE));
}

/// The crates that wrap this take a reference, whose bounds check costs more than the prefetch does.
#[inline(always)]
#[allow(unsafe_code)]
fn line<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has SSE, and a prefetch reads nothing and cannot fault, whatever its address.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}
