// Calls a game's `paint`. Names that start with `game_` lose that prefix, and are what the game's shader sees.

struct game_Surface {
    game_color: vec4f,
    game_tint: vec4f,
    game_uv: vec2f,
    game_size: vec2f,
    game_pixel: vec2f,
}

// The fragment being painted, for the sampling functions that a game calls with only a uv.
var<private> current: Full;
@group(3) @binding(0) var extra: texture_2d_array<f32>;

fn game_sample(uv: vec2f) -> vec4f {
    return select(vec4(1.0), bilinear(current, uv * current.detail.xy, current.detail, 0), has_image(current));
}

fn game_sample_nearest(uv: vec2f) -> vec4f {
    let cell = floor(uv * current.detail.xy);
    return select(vec4(1.0), wrapped_texel(current, cell, current.detail, 0), has_image(current));
}

fn extra_texel(cell: vec2f) -> vec4f {
    let size = vec2f(textureDimensions(extra, 0));
    return textureLoad(extra, vec2i(clamp(cell - floor((cell + 0.5) / size) * size, vec2(0.0), size - 1.0)), 0, 0);
}

fn game_sample_extra(uv: vec2f) -> vec4f {
    let point = uv * vec2f(textureDimensions(extra, 0)) - 0.5;
    let cell = floor(point);
    let top = mix(extra_texel(cell), extra_texel(cell + vec2(1.0, 0.0)), fract(point.x));
    let bottom = mix(extra_texel(cell + vec2(0.0, 1.0)), extra_texel(cell + 1.0), fract(point.x));
    return mix(top, bottom, fract(point.y));
}

@fragment
fn paint_material(in: Full) -> @location(0) vec4f {
    return material_color(in);
}

@fragment
fn paint_material_billboard(in: Billboard) -> @location(0) vec4f {
    return as_light(in, material_color(in_pane(in)));
}

fn material_color(in: Full) -> vec4f {
    current = in;
    var size = in.detail.xy;
    var uv = select(vec2(0.0), source_point(in) / size, has_image(in) || u32(in.anchor.z) == TRIANGLE);
    if u32(in.anchor.z) == SHAPE {
        size *= 2.0;
        uv = local_point(fragment_of(in)) / size + 0.5;
    }
    let tint = corner_color(in);
    return finished(in, game_paint(game_Surface(tint * picture(in), tint, uv, size, in.position.xy - pane.origin)));
}

// An effect is one unrotated quad with one texel per pixel, so it can skip most of what `paint_material` does.
@fragment
fn paint_effect(in: Full) -> @location(0) vec4f {
    current = in;
    let point = floor(source_point(in)) + 0.5;
    let color = wrapped_texel(in, floor(point), in.detail, 0);
    return game_paint(game_Surface(color, vec4(1.0), point / in.detail.xy, in.detail.xy, point));
}
