use fanlight::prelude::*;

struct Counter {
    draws: u32,
}

impl GameObject for Counter {
    fn update(&mut self, _: f32) {}

    fn draw(&self, _: &mut DrawList) {
        self.draws += 1;
    }

    fn bounds(&self) -> Rect {
        Rect::default()
    }
}

fn main() {}
