//! What players can do, as a game names it.

use std::fmt;

use crate::input::devices::{Control, Key, MouseButton, Pad};

/// How many can share one keyboard.
pub(super) const SHARES: usize = 4;

/// Something that every player can do, whatever they hold: a [`Button`], an [`Axis`] or a [`Stick`].
///
/// Its name is shown to players, and is how bindings and replays refer to it. `PARTS` is how many controls
/// it takes to work it.
///
/// ```
/// use fanlight::prelude::*;
///
/// const MOVE: Stick = Stick::new("Move");
/// const JUMP: Button = Button::new("Jump");
///
/// # let mut test = fanlight::testing::Headless::default();
/// # let game = test.game_mut();
/// game.players.declare(MOVE).pad(Pad::LEFT_STICK).pad(Pad::DPAD).keys(Key::CLUSTERS);
/// game.players.declare(JUMP).pad(Pad::South).keys([Key::Space, Key::Enter]);
///
/// let seat = game.players.join_keyboard(1).unwrap();
/// assert_eq!(game.players.get(seat).prompt(JUMP), "Enter");
/// assert_eq!(game.players.get(seat).stick(MOVE), Vec2::ZERO);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Action<const PARTS: usize>(&'static str);

/// An action that is down or not.
pub type Button = Action<1>;
/// An action from -1 to 1. Its controls are given as less and then more.
pub type Axis = Action<2>;
/// An action that points somewhere. Its controls are given as up, left, down and right.
pub type Stick = Action<4>;

impl<const PARTS: usize> Action<PARTS> {
    /// Names an action. [`Players::declare`](super::Players::declare) makes it known to a game.
    pub const fn new(name: &'static str) -> Self {
        const { assert!(matches!(PARTS, 1 | 2 | 4), "an action is a Button, an Axis or a Stick") };
        Self(name)
    }

    /// Its name.
    pub const fn name(self) -> &'static str {
        self.0
    }
}

/// # What menus read
///
/// Every game has these.
impl Button {
    /// Joins, and works what has the focus: the lowest face button, or Space, Enter, U or keypad 0.
    pub const CONFIRM: Self = Self::new("Menu confirm");
    /// Leaves a menu: the right face button, or Q, Backspace, O or the keypad's point.
    pub const BACK: Self = Self::new("Menu back");
    /// Start, or Escape for everyone at the keyboard.
    pub const PAUSE: Self = Self::new("Pause");
}

impl Stick {
    /// Moves the focus in menus: the left stick or the direction pad, or a share's [cluster](Key::CLUSTERS).
    pub const NAVIGATE: Self = Self::new("Menu");
}

/// An action as a game has declared it.
#[derive(Clone, Debug)]
pub(super) struct Declared {
    pub(super) name: &'static str,
    pub(super) parts: Vec<ActionPart>,
    pub(super) dead_zone: f32,
}

/// One direction of an action, with its default controls.
#[derive(Clone, Debug, Default)]
pub(super) struct ActionPart {
    pub(super) name: String,
    pub(super) pad: Vec<Control>,
    pub(super) keys: [Vec<Control>; SHARES],
}

impl Declared {
    /// How many [`for_menus`](Self::for_menus) gives. They come first.
    pub(super) const FOR_MENUS: usize = 4;

    pub(super) fn new<const PARTS: usize>(action: Action<PARTS>) -> Self {
        let suffixes: &[_] = match PARTS {
            1 => &[""],
            2 => &[" -", " +"],
            _ => &[" up", " left", " down", " right"],
        };
        let part = |suffix| ActionPart { name: format!("{}{suffix}", action.0), ..ActionPart::default() };
        Self { name: action.0, parts: suffixes.iter().map(part).collect(), dead_zone: 0.2 }
    }

    pub(super) fn for_menus() -> Vec<Self> {
        let mut all = [
            Self::new(Stick::NAVIGATE),
            Self::new(Button::CONFIRM),
            Self::new(Button::BACK),
            Self::new(Button::PAUSE),
        ];
        let [navigate, confirm, back, pause] = &mut all;
        Declaration::<4>(navigate).pad(Pad::LEFT_STICK).pad(Pad::DPAD).keys(Key::CLUSTERS);
        Declaration::<1>(confirm).pad(Pad::South).keys([Key::Space, Key::Enter, Key::U, Key::Numpad0]);
        Declaration::<1>(back).pad(Pad::East).keys([Key::Q, Key::Backspace, Key::O, Key::NumpadDecimal]);
        Declaration::<1>(pause).pad(Pad::Start).keys([Key::Escape; SHARES]);
        all.into()
    }
}

/// Gives an action its default controls. Each call adds to those it has.
pub struct Declaration<'a, const PARTS: usize>(pub(super) &'a mut Declared);

impl<const PARTS: usize> Declaration<'_, PARTS> {
    /// For every gamepad.
    pub fn pad(self, controls: impl Into<[Pad; PARTS]>) -> Self {
        self.0.parts.iter_mut().zip(controls.into()).for_each(|(part, pad)| part.pad.push(Control::Pad(pad)));
        self
    }

    /// For each share of the keyboard in turn. Only a share that has keys for some action can join.
    ///
    /// # Panics
    /// If there are more than four.
    pub fn keys(self, shares: impl IntoIterator<Item = impl Into<[Key; PARTS]>>) -> Self {
        for (share, keys) in shares.into_iter().enumerate() {
            assert!(share < SHARES, "a keyboard has {SHARES} shares");
            self.0
                .parts
                .iter_mut()
                .zip(keys.into())
                .for_each(|(part, key)| part.keys[share].push(Control::Key(key)));
        }
        self
    }

    /// How far a stick or an axis can be off center and still read zero, from 0 up to 1. The rest of its
    /// travel is stretched to make up for it. The default is 0.2.
    ///
    /// # Panics
    /// Outside that range.
    pub fn dead_zone(self, dead_zone: f32) -> Self {
        assert!((0.0..1.0).contains(&dead_zone), "a dead zone of {dead_zone} is not from 0 up to 1");
        self.0.dead_zone = dead_zone;
        self
    }
}

impl Declaration<'_, 2> {
    /// Names its two directions for players and for bindings, as in "Run left" and "Run right". By default they are `-` and `+`.
    pub fn ends(self, less: &str, more: &str) -> Self {
        let Declared { name, parts, .. } = &mut *self.0;
        parts.iter_mut().zip([less, more]).for_each(|(part, end)| part.name = format!("{name} {end}"));
        self
    }
}

impl Declaration<'_, 1> {
    /// For the player who has the mouse, with the keyboard's first share. A click then joins, too.
    pub fn mouse(self, button: MouseButton) -> Self {
        self.0.parts[0].keys[0].push(Control::Mouse(button));
        self
    }
}

impl<const PARTS: usize> fmt::Debug for Declaration<'_, PARTS> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Declaration").field(&self.0.name).finish()
    }
}
