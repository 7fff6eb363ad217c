use fanlight::prelude::*;

struct Counter {
    draws: u32,
}

impl GameObject for Counter {
    fn draw(&self, _: &mut DrawList) {
        self.draws += 1;
    }

    fn bounds(&self) -> Rect {
        Rect::default()
    }
}

fn main() {}
