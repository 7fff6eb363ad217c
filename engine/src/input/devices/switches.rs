/// The states of up to 128 numbered buttons, in this tick and in the previous tick.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Switches {
    now: u128,
    before: u128,
}

impl Switches {
    pub(super) const MOST: usize = u128::BITS as usize;

    pub(super) fn is_down(self, number: u8) -> bool {
        self.now & bit(number) != 0
    }

    pub(super) fn pressed(self, number: u8) -> bool {
        self.now & !self.before & bit(number) != 0
    }

    pub(super) fn released(self, number: u8) -> bool {
        self.before & !self.now & bit(number) != 0
    }

    pub(super) fn begin_tick(&mut self) {
        self.before = self.now;
    }

    pub(super) fn set(&mut self, number: u8, down: bool) {
        self.now = if down { self.now | bit(number) } else { self.now & !bit(number) };
    }
}

fn bit(number: u8) -> u128 {
    1 << number
}
