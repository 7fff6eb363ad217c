//! Actions: the things that players can do, under the names that a game gives them.

use std::fmt;

use crate::base::intern::StaticName;
use crate::input::devices::{Control, Key, MouseButton, Pad};

/// The number of players who can share one keyboard.
pub(super) const SHARES: usize = 4;

/// A named input that every player has, on any device: a [`Button`], an [`Axis`] or a [`Stick`].
///
/// The action's name identifies the action in bindings and replays. Players see the name too, unless the action has
/// [another](super::Players::shown_name). `PARTS` is the number of controls that the action needs: 1 for a button, 2 for
/// an axis and 4 for a stick.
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

/// An action that is either down or up, such as jumping.
pub type Button = Action<1>;
/// An action with a value from -1 to 1. Its two controls are given in the order negative, positive.
pub type Axis = Action<2>;
/// An action with a 2D direction. Its four controls are given in the order up, left, down, right.
pub type Stick = Action<4>;

impl<const PARTS: usize> Action<PARTS> {
    /// Creates an action with this name. [`Players::declare`](super::Players::declare) adds the action to a game.
    pub const fn new(name: &'static str) -> Self {
        const { assert!(matches!(PARTS, 1 | 2 | 4), "an action is a Button, an Axis or a Stick") };
        Self(name)
    }

    /// Returns the action's name.
    pub const fn name(self) -> &'static str {
        self.0
    }
}

/// # Menu actions
///
/// Every game has these actions without declaring them.
impl Button {
    /// The action that joins the game and activates the focused widget in a menu.
    ///
    /// The defaults are a pad's lowest face button, and Space, Enter, U or keypad 0 for the four keyboard shares.
    pub const CONFIRM: Self = Self::new("Menu confirm");
    /// The action that leaves a menu.
    ///
    /// The defaults are a pad's right face button, and Q, Backspace, O or the keypad's point for the four keyboard
    /// shares.
    pub const BACK: Self = Self::new("Menu back");
    /// The action that pauses the game. The defaults are a pad's Start button, and Escape for every keyboard player.
    pub const PAUSE: Self = Self::new("Pause");
}

impl Stick {
    /// The action that moves the focus in menus.
    ///
    /// The defaults are a pad's left stick and D-pad, and each keyboard share's [key cluster](Key::CLUSTERS).
    pub const NAVIGATE: Self = Self::new("Menu");
}

/// An action as a game has declared it.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Declared {
    #[cfg_attr(feature = "saves", serde(deserialize_with = "crate::base::intern::deserialize"))]
    pub(super) name: StaticName,
    /// The name that players see, unless a message translates it.
    pub(super) shown_as: String,
    pub(super) parts: Vec<ActionPart>,
    pub(super) dead_zone: f32,
    /// The mouse's counts a second that equal a fully pushed stick, if the mouse moves the action.
    pub(super) mouse_speed: Option<f32>,
}

/// A part of an action, which is one of its directions, with the part's default controls.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct ActionPart {
    pub(super) name: String,
    pub(super) pad: Vec<Control>,
    pub(super) keys: [Vec<Control>; SHARES],
}

impl Declared {
    /// The number of actions that [`for_menus`](Self::for_menus) returns. The menu actions come before the game's own.
    pub(super) const FOR_MENUS: usize = 4;

    pub(super) fn new<const PARTS: usize>(action: Action<PARTS>) -> Self {
        let suffixes: &[_] = match PARTS {
            1 => &[""],
            2 => &[" -", " +"],
            _ => &[" up", " left", " down", " right"],
        };

        let part = |suffix| ActionPart { name: format!("{}{suffix}", action.0), ..ActionPart::default() };
        Self {
            name: action.0,
            shown_as: action.0.into(),
            parts: suffixes.iter().map(part).collect(),
            dead_zone: 0.2,
            mouse_speed: None,
        }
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

/// A builder that gives an action its default controls. Each call adds to the controls that the action has.
pub struct Declaration<'a, const PARTS: usize>(pub(super) &'a mut Declared);

impl<const PARTS: usize> Declaration<'_, PARTS> {
    /// Adds default controls for every gamepad.
    pub fn pad(self, controls: impl Into<[Pad; PARTS]>) -> Self {
        for (part, pad) in self.0.parts.iter_mut().zip(controls.into()) {
            part.pad.push(Control::Pad(pad));
        }
        self
    }

    /// Adds default keys: the first item for the keyboard's first share, the second for its second share, and so on.
    ///
    /// A share is the set of keys that one keyboard player uses. A share can join only if some action has keys for it.
    ///
    /// # Panics
    /// If `shares` has more than four items.
    pub fn keys(self, shares: impl IntoIterator<Item = impl Into<[Key; PARTS]>>) -> Self {
        for (share, keys) in shares.into_iter().enumerate() {
            assert!(share < SHARES, "a keyboard has {SHARES} shares");
            for (part, key) in self.0.parts.iter_mut().zip(keys.into()) {
                part.keys[share].push(Control::Key(key));
            }
        }
        self
    }

    /// Sets the name that players see. The action's own name then only identifies it, so the shown name can be reworded
    /// without losing anyone's bindings.
    pub fn shown_as(self, name: impl Into<String>) -> Self {
        self.0.shown_as = name.into();
        self
    }

    /// Sets the dead zone: how far a stick or an axis can be off center and still read zero. The default is 0.2.
    ///
    /// The rest of the travel is stretched, so that values still start from zero.
    ///
    /// # Panics
    /// If `dead_zone` is below 0, or is 1 or more.
    pub fn dead_zone(self, dead_zone: f32) -> Self {
        assert!((0.0..1.0).contains(&dead_zone), "a dead zone of {dead_zone} is not from 0 up to 1");
        self.0.dead_zone = dead_zone;
        self
    }
}

impl Declaration<'_, 4> {
    /// Adds the mouse's motion to the stick of the player who has the mouse, for mouse look. A speed of
    /// `counts_per_second` reads as a fully pushed stick, and a faster motion reads as more than that.
    ///
    /// A game that turns by the stick's value times `dt` thus turns by the same angle for the same distance of the mouse,
    /// at any speed. A usual mouse gives 30 to 60 counts a millimeter. [Capture](crate::Cursor::Captured) the cursor too.
    ///
    /// # Panics
    /// If `counts_per_second` is not above zero.
    pub fn mouse_motion(self, counts_per_second: f32) -> Self {
        assert!(counts_per_second > 0.0, "a speed of {counts_per_second} counts a second is not above zero");
        self.0.mouse_speed = Some(counts_per_second);
        self
    }
}

impl Declaration<'_, 2> {
    /// Names the axis's two directions for players and for bindings, as in "Run left" and "Run right".
    ///
    /// The default names are `-` and `+`.
    pub fn ends(self, less: &str, more: &str) -> Self {
        let Declared { name, parts, .. } = &mut *self.0;
        for (part, end) in parts.iter_mut().zip([less, more]) {
            part.name = format!("{name} {end}");
        }
        self
    }
}

impl Declaration<'_, 1> {
    /// Adds a default mouse button, for the player who has the mouse and the keyboard's first share.
    ///
    /// Once any action has a mouse button, a click also joins the game.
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
