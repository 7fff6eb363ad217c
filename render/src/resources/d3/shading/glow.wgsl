// The effect that picks out the light which blooms in a 3D view.

struct Uniforms {
    threshold: f32,
}

// No pixel glows by more than this. A glint of the sun would otherwise flash over a large part of the picture.
const BRIGHTEST = 64.0;

// Keeps the part of the light that is over the threshold, with its hue.
fn paint(surface: Surface) -> vec4f {
    let light = max(surface.color.rgb, vec3(0.0));
    let peak = max(max(light.r, light.g), max(light.b, 1e-4));
    return vec4(light * clamp(peak - uniforms.threshold, 0.0, BRIGHTEST) / peak, 0.0);
}
