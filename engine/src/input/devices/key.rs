use serde::{Deserialize, Serialize};
use winit::keyboard::KeyCode;

macro_rules! keys {
    (renamed { $($ours:ident=$theirs:ident)* } same { $($same:ident)* }) => {
        /// A physical key, named for the key in the same place on a US keyboard.
        ///
        /// `W`, `A`, `S` and `D` are the same four keys in every keyboard layout.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum Key {
            $(#[doc = concat!("The `", stringify!($ours), "` key.")] $ours,)*
            $(#[doc = concat!("The `", stringify!($same), "` key.")] $same,)*
        }

        impl Key {
            pub(crate) const ALL: &[Self] = &[$(Self::$ours,)* $(Self::$same,)*];

            #[cfg(any(target_os = "linux", windows))]
            pub(crate) fn code(self) -> KeyCode {
                match self {
                    $(Self::$ours => KeyCode::$theirs,)*
                    $(Self::$same => KeyCode::$same,)*
                }
            }

            pub(crate) fn from_code(code: KeyCode) -> Option<Self> {
                match code {
                    $(KeyCode::$theirs => Some(Self::$ours),)*
                    $(KeyCode::$same => Some(Self::$same),)*
                    _ => None,
                }
            }
        }
    };
}

keys! {
    renamed {
        A=KeyA B=KeyB C=KeyC D=KeyD E=KeyE F=KeyF G=KeyG H=KeyH I=KeyI J=KeyJ K=KeyK L=KeyL M=KeyM N=KeyN
        O=KeyO P=KeyP Q=KeyQ R=KeyR S=KeyS T=KeyT U=KeyU V=KeyV W=KeyW X=KeyX Y=KeyY Z=KeyZ Up=ArrowUp
        Down=ArrowDown Left=ArrowLeft Right=ArrowRight
    }
    same {
        Digit0 Digit1 Digit2 Digit3 Digit4 Digit5 Digit6 Digit7 Digit8 Digit9 F1 F2 F3 F4 F5 F6 F7 F8 F9
        F10 F11 F12 Space Enter Escape Tab Backspace Insert Delete Home End PageUp PageDown CapsLock
        Pause ShiftLeft ShiftRight ControlLeft ControlRight AltLeft AltRight SuperLeft SuperRight
        Backquote Minus Equal BracketLeft BracketRight Backslash IntlBackslash Semicolon Quote Comma
        Period Slash Numpad0 Numpad1 Numpad2 Numpad3 Numpad4 Numpad5 Numpad6 Numpad7 Numpad8 Numpad9
        NumpadAdd NumpadSubtract NumpadMultiply NumpadDivide NumpadDecimal NumpadEnter
    }
}

/// # Clusters
///
/// Each cluster lists its keys in the order up, left, down, right.
impl Key {
    /// W, A, S and D: the direction keys of the keyboard's first share.
    pub const WASD: [Self; 4] = [Self::W, Self::A, Self::S, Self::D];
    /// The arrow keys: the direction keys of the keyboard's second share.
    pub const ARROWS: [Self; 4] = [Self::Up, Self::Left, Self::Down, Self::Right];
    /// I, J, K and L: the direction keys of the keyboard's third share.
    pub const IJKL: [Self; 4] = [Self::I, Self::J, Self::K, Self::L];
    /// Keypad 8, 4, 5 and 6: the direction keys of the keyboard's fourth share.
    pub const NUMPAD: [Self; 4] = [Self::Numpad8, Self::Numpad4, Self::Numpad5, Self::Numpad6];
    /// The direction keys of all four keyboard shares, for [`Declaration::keys`](crate::Declaration::keys).
    pub const CLUSTERS: [[Self; 4]; 4] = [Self::WASD, Self::ARROWS, Self::IJKL, Self::NUMPAD];
}

impl Key {
    /// Whether the key is called after the character that it types. The digits keep their names, even where they need Shift.
    pub(crate) fn is_named_by_layout(self) -> bool {
        (Self::A..=Self::Z).contains(&self) || (Self::Backquote..=Self::Slash).contains(&self)
    }
}

impl From<Key> for [Key; 1] {
    fn from(key: Key) -> Self {
        [key]
    }
}
