use fanlight::prelude::*;

struct Counter {
    draws: std::rc::Rc<u32>,
}

impl GameObject for Counter {
    fn draw(&self, _: &mut DrawList) {}

    fn bounds(&self) -> Rect {
        Rect::default()
    }
}

fn main() {}
