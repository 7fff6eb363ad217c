use fanlight::prelude::*;

struct Counter {
    draws: std::cell::Cell<u32>,
}

impl GameObject for Counter {
    fn update(&mut self, _: f32) {}

    fn draw(&self, _: &mut DrawList) {}

    fn bounds(&self) -> Rect {
        Rect::default()
    }
}

fn main() {}
