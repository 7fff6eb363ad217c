//! Editing a terrain's ground in play.

use fanlight_render::{
    PixelRect,
    d3::HeightSample,
    glam::{UVec2, Vec2, Vec3, Vec3Swizzles, vec2},
};

use super::Terrain;

/// # Editing
///
/// A brush is a circle seen from above, so the y of its `center` is ignored. Its effect is whole at the center, and falls
/// smoothly to nothing at its `radius`. Only the patches that change are uploaded again, and the fixture follows before
/// the next physics step.
impl Terrain {
    /// Raises the ground by up to `amount`, or lowers it if that is negative. Bodies and characters that the ground
    /// rises into are lifted with it.
    pub fn raise(&mut self, center: Vec3, radius: f32, amount: f32) {
        self.brush(center, radius, |strength, sample| sample.height += amount * strength);
    }

    /// Moves the ground toward the height of `center`. A `strength` of 1 levels the center at once, and a greater one levels
    /// more of the circle.
    pub fn level(&mut self, center: Vec3, radius: f32, strength: f32) {
        self.brush(center, radius, |falloff, sample| {
            sample.height += (center.y - sample.height) * (falloff * strength).clamp(0.0, 1.0);
        });
    }

    /// Paints the layer with this number over the others. A `strength` of 1 covers the center completely, and a greater
    /// one covers more of the circle.
    ///
    /// # Panics
    /// If `layer` is over 3.
    #[track_caller]
    pub fn paint(&mut self, center: Vec3, radius: f32, layer: usize, strength: f32) {
        assert!(layer < 4, "a terrain's layers are numbered from 0 to 3, and there is no layer {layer}");
        self.brush(center, radius, |falloff, sample| {
            let cover = (falloff * strength).clamp(0.0, 1.0);
            let total: f32 = sample.weights.iter().copied().map(f32::from).sum();

            let mut shares = sample.weights.map(|weight| f32::from(weight) / total * (1.0 - cover));
            shares[layer] += cover;
            sample.weights = stored(shares);
        });
    }

    /// Paints the whole terrain. `weights` is called with the position and the normal of each sample, and returns the
    /// weights of the four layers there, of which only the proportions matter.
    pub fn paint_all(&mut self, mut weights: impl FnMut(Vec3, Vec3) -> [f32; 4]) {
        let shape = self.clone();
        self.edit(Vec2::MIN, Vec2::MAX, |point, sample| {
            let position = Vec3::new(point.x, sample.height, point.y);
            sample.weights = stored(weights(position, shape.smooth_normal(point)));
        });
    }

    /// Cuts a hole, or fills one, in each cell whose middle is within `radius`. A hole is not drawn and has no collider.
    pub fn set_hole(&mut self, center: Vec3, radius: f32, is_hole: bool) {
        // A sample stands for the cell after it.
        let center = center.xz() - self.scale().xz() / 2.0;
        self.edit(center - radius, center + radius, |point, sample| {
            if point.distance(center) <= radius {
                sample.is_hole = is_hole;
            }
        });
    }

    /// Calls `change` for each sample whose x and z are from `min` to `max`, with that x and z. The sample's height is in
    /// the node's units.
    pub fn edit(&mut self, min: Vec2, max: Vec2, mut change: impl FnMut(Vec2, &mut HeightSample)) {
        let [min, max] = [min, max].map(|corner| self.to_map(corner));
        if min.is_nan() || max.is_nan() {
            return;
        }

        let first = min.ceil().as_uvec2().min(self.map().size());
        let end = (max.floor() + 1.0).as_uvec2().min(self.map().size()).max(first);
        let scale = self.scale();
        let corner = self.size.xz() / -2.0;

        self.ground.map.edit(PixelRect::between(first, end), |x, z, sample| {
            let stored = sample.height;
            sample.height *= scale.y;
            change(corner + UVec2::new(x, z).as_vec2() * scale.xz(), sample);

            // A height that has not been changed must not drift by rounding.
            sample.height = if sample.height == stored * scale.y { stored } else { sample.height / scale.y };
        });
    }

    /// Calls `change` for each sample within the brush, with the brush's strength there.
    fn brush(&mut self, center: Vec3, radius: f32, mut change: impl FnMut(f32, &mut HeightSample)) {
        self.edit(center.xz() - radius, center.xz() + radius, |point, sample| {
            let nearness = 1.0 - point.distance(center.xz()) / radius;
            if nearness > 0.0 {
                change(nearness * nearness * (3.0 - 2.0 * nearness), sample);
            }
        });
    }

    /// Returns the normal at a sample, from the samples on each side of it.
    fn smooth_normal(&self, point: Vec2) -> Vec3 {
        let sample = self.to_map(point).round().as_uvec2().min(self.map().size() - 1);
        let slope = |step: UVec2| {
            let ends = [sample.saturating_sub(step), (sample + step).min(self.map().size() - 1)];
            let [before, after] = ends.map(|end| self.map().sample(end.x, end.y).map_or(0.0, |it| it.height));
            (after - before) / (ends[1] - ends[0]).element_sum() as f32
        };
        let slopes = vec2(slope(UVec2::X), slope(UVec2::Y)) * self.size.y / self.scale().xz();
        Vec3::new(-slopes.x, 1.0, -slopes.y).normalize_or(Vec3::Y)
    }
}

/// Converts weights to bytes in the same proportions.
fn stored(weights: [f32; 4]) -> [u8; 4] {
    let weights = weights.map(|weight| weight.max(0.0));
    let total: f32 = weights.iter().sum();
    weights.map(|weight| (weight / total * 255.0).round() as u8)
}
