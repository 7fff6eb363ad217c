//! Hints that load memory into the CPU cache before it is needed. In a large scene, most of a frame would otherwise be
//! spent waiting for cache misses. The hints do nothing except on x86-64.

/// The number of iterations ahead that a loop should prefetch items that are scattered in memory.
pub const AHEAD: usize = 8;
/// The number of bytes ahead that a loop prefetches memory that it reads in order. The processor does that itself, but
/// only within a page.
const STRIDE: usize = 2048;
/// The size of a cache line in bytes.
const LINE: usize = 64;

/// Prefetches `items[index]`, or only its first 64 bytes if it is larger. The index may be out of bounds.
#[inline(always)]
pub fn prefetch<T>(items: &[T], index: u32) {
    let start = items.as_ptr().wrapping_add(index as usize);
    line(start);

    // An item that is larger than its alignment can straddle two cache lines.
    if size_of::<T>() > align_of::<T>() {
        line(start.wrapping_byte_add(size_of::<T>().min(LINE) - 1));
    }
}

/// Prefetches the cache line in which `items[index]` starts. The index may be out of bounds.
#[inline(always)]
pub fn prefetch_start<T>(items: &[T], index: u32) {
    line(items.as_ptr().wrapping_add(index as usize));
}

/// Prefetches the whole of `items`.
#[inline(always)]
pub fn prefetch_all<T>(items: &[T]) {
    (0..size_of_val(items)).step_by(LINE).for_each(|byte| line(items.as_ptr().wrapping_byte_add(byte)));
}

/// Prefetches the memory 2,048 bytes after `items`, for a loop that reads in order and has just reached them. It covers
/// as many bytes as `items` take, up to 2,048.
#[inline(always)]
pub fn prefetch_beyond<T: ?Sized>(items: &T) {
    let start = std::ptr::from_ref(items).cast::<u8>();
    (0..size_of_val(items).min(STRIDE))
        .step_by(LINE)
        .for_each(|byte| prefetch_further(start.wrapping_add(byte)));
}

/// Prefetches the one cache line 2,048 bytes after `place`, for a loop that reads in order and has just reached it.
#[inline(always)]
pub fn prefetch_further<T>(place: *const T) {
    line(place.wrapping_byte_add(STRIDE));
}

/// Prefetches the cache line that holds `address`.
///
/// The crates that wrap this instruction take a reference, whose bounds check costs more than the prefetch does.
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
