// Paints 2D instances into a 3D view, whose target holds linear light and may have fewer pixels than the pane.

// The clip z of the view's opaque meshes. It is one texel of zero if no billboard is soft.
@group(0) @binding(1) var opaque_depths: texture_2d<f32>;
@group(0) @binding(2) var depth_sampler: sampler;

// The values that all instances of a billboard share.
struct Sheet {
    // The clip z, the opacity, and one over the clip z within which the billboard fades before a surface, or else zero.
    @location(9) placement: vec3f,
    // The pane's pixels for each pixel of the target.
    @location(10) stride: vec2f,
}

struct Billboard {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat, either) color: vec4f,
    @location(1) @interpolate(flat, either) to_local: vec4f,
    @location(2) @interpolate(flat, either) anchor: vec4f,
    @location(3) @interpolate(flat, either) detail: vec4f,
    @location(4) @interpolate(flat, either) second_color: vec4f,
    @location(5) @interpolate(flat, either) third_color: vec4f,
    @location(6) @interpolate(flat, either) to_texels: vec4f,
    @location(7) @interpolate(flat, either) reading: vec4f,
    // xy: `Full`'s extras. zw: the sheet's stride.
    @location(8) @interpolate(flat, either) extras: vec4f,
    @location(9) @interpolate(flat, either) placement: vec3f,
}

fn billboard_of(it: Full, sheet: Sheet) -> Billboard {
    return Billboard(
        vec4(it.position.xy, sheet.placement.x, 1.0), it.color, it.to_local, it.anchor, it.detail, it.second_color,
        it.third_color, it.to_texels, it.reading, vec4(it.extras, sheet.stride), sheet.placement,
    );
}

// Returns the fragment as a 2D view would have it. Its alpha is kept even if it is additive, since decoding needs that.
fn in_pane(in: Billboard) -> Full {
    let position = vec4(in.position.xy * in.extras.zw, in.position.zw);
    let extras = vec2(in.extras.x, 1.0);
    return Full(position, in.color, in.to_local, in.anchor, in.detail, in.second_color, in.third_color, in.to_texels, in.reading, extras);
}

// Converts a premultiplied sRGB color to linear light, and fades it by the fog and by the nearness of a surface.
fn as_light(in: Billboard, color: vec4f) -> vec4f {
    var opacity = in.placement.y;
    if in.placement.z > 0.0 {
        let uv = in.position.xy / vec2f(textureDimensions(opaque_depths));
        let behind = textureSampleLevel(opaque_depths, depth_sampler, uv, 0.0).x;
        opacity *= smoothstep(0.0, 1.0, (in.placement.x - behind) * in.placement.z);
    }

    // A game's shader may return light with no alpha at all.
    let factor = select(color.a, 1.0, color.a <= 0.0);
    let plain = max(color.rgb / factor, vec3(0.0));
    let light = select(pow((plain + 0.055) / 1.055, vec3(2.4)), plain / 12.92, plain <= vec3(0.04045));
    return vec4(min(light * factor, vec3(1e4)), color.a * in.extras.y) * opacity;
}

@vertex
fn place_billboard(@builtin(vertex_index) corner: u32, in: Instance, sheet: Sheet) -> Billboard {
    let it = placed(corner, in);
    let none = vec4(0.0);
    return billboard_of(Full(it.position, it.color, it.to_local, it.anchor, it.detail, none, none, none, none, vec2(0.0, covering(in))), sheet);
}

@vertex
fn place_full_billboard(@builtin(vertex_index) corner: u32, in: Instance, next: Next, sheet: Sheet) -> Billboard {
    return billboard_of(placed_full(corner, in, next), sheet);
}

@fragment
fn paint_any_billboard(in: Billboard) -> @location(0) vec4f {
    return as_light(in, any_color(fragment_of(in_pane(in))));
}

@fragment
fn paint_full_billboard(in: Billboard) -> @location(0) vec4f {
    return as_light(in, full_color(in_pane(in)));
}
