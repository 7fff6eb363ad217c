use winit::keyboard::KeyCode;

macro_rules! keys {
    (renamed { $($ours:ident=$theirs:ident)* } same { $($same:ident)* }) => {
        /// A key, named for what a US keyboard has in its place. `W`, `A`, `S` and `D` are the same
        /// cluster on every layout.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum Key {
            $(#[doc = concat!("The `", stringify!($ours), "` key.")] $ours,)*
            $(#[doc = concat!("The `", stringify!($same), "` key.")] $same,)*
        }

        impl Key {
            pub(super) const COUNT: usize = [$(Self::$ours,)* $(Self::$same,)*].len();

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
