//! Lets the engine call methods that are private to this crate.

/// Declares a trait for each type, whose methods forward to the type's private methods of the same names.
///
/// A method is documented where it is defined. Receivers are written with their types, as in `self: &Self`.
macro_rules! expose {
    ($($trait:ident for $type:ty { $(fn $method:ident($($name:ident: $kind:ty),*) $(-> $output:ty)?;)* })*) => {$(
        #[allow(clippy::missing_errors_doc, clippy::needless_arbitrary_self_type, reason = "see the macro's doc comment")]
        pub trait $trait {
            $(fn $method($($name: $kind),*) $(-> $output)? where Self: Sized;)*
        }

        #[allow(clippy::needless_arbitrary_self_type, reason = "see the macro's doc comment")]
        impl $trait for $type {
            $(
                #[inline(always)]
                fn $method($($name: $kind),*) $(-> $output)? {
                    // A type's own method takes precedence over a trait's.
                    Self::$method($($name),*)
                }
            )*
        }
    )*};
}

pub(super) use expose;
