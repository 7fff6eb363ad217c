//! Recording and inspecting 2D draw lists.

use fanlight_render::{
    Camera, Color, DrawList, Paint, Rect, ViewInfo,
    glam::{Affine2, Vec2},
    internal::{ClipInternal as _, CommandInternal as _, DrawListInternal as _},
};

use super::Space2d;
use crate::spatial::space::Drawing;

impl Drawing for Space2d {
    type List = DrawList;

    fn begin_view(list: &mut DrawList, view: ViewInfo) {
        list.reset(view);
    }

    #[inline]
    fn begin_object(list: &mut DrawList, placement: Option<&Affine2>, z: i16) {
        list.begin_object(placement, z);
    }

    fn camera_of(list: &DrawList) -> &Camera {
        &list.view().camera
    }

    #[inline]
    fn commands(list: &DrawList) -> usize {
        list.len()
    }

    #[inline]
    fn skipped(list: &DrawList) -> usize {
        list.skipped()
    }

    fn painted(list: &DrawList) -> impl Iterator<Item = Rect> {
        let to_world = list.view().camera.matrix(list.view().size).inverse();

        // A light is a unit circle under a matrix, and each row's length is that ellipse's extent along one axis.
        let lit = list.lights().map(move |light| {
            let circle = to_world * light.to_pixels;
            let reach = Vec2::from([0, 1].map(|row| circle.matrix2.row(row).length()));
            Rect::from_center_size(circle.translation, 2.0 * reach)
        });

        let painted = list.commands().filter(|command| command.color.a > 0).filter_map(move |command| {
            command.bounds().intersection(command.clip.bounds())?;
            command.bounds_in(&to_world).intersection(command.clip.bounds_in(&to_world)?)
        });

        painted.chain(lit)
    }

    fn outline(hud: &mut DrawList, bounds: Rect, [margin, width]: [f32; 2], color: Color) {
        let pixel = hud.units_per_pixel();
        hud.rect(bounds.inflated(margin * pixel), Paint::outline(width * pixel, color));
    }
}
