// Paints all that `quad.wgsl` does, and also mesh triangles and mipmaps. Materials are built on it.

const CLAMP = 0u;
const REPEAT = 1u;
const RADIAL = 2u;

// The instance after the one being placed. A triangle takes two instances, and its second is of the kind `TAIL`.
struct Next {
    @location(5) first_uvs: vec4f,
    // The last corner's uv, the kind of filter, and the wrap.
    @location(6) last_uv: vec4f,
    @location(7) second_color: vec4f,
    @location(8) third_color: vec4f,
}

// The fragment shader's inputs, whose first five members are those of `Fragment`. A triangle's local units are the
// barycentric weights of its second and third corners.
struct Full {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat, either) color: vec4f,
    @location(1) @interpolate(flat, either) to_local: vec4f,
    @location(2) @interpolate(flat, either) anchor: vec4f,
    @location(3) @interpolate(flat, either) detail: vec4f,
    @location(4) @interpolate(flat, either) second_color: vec4f,
    @location(5) @interpolate(flat, either) third_color: vec4f,
    // The columns that take local units to texels of the source.
    @location(6) @interpolate(flat, either) to_texels: vec4f,
    // The texel at the anchor, the kind of filter, and the wrap.
    @location(7) @interpolate(flat, either) reading: vec4f,
    // The mipmap level, and the factor for alpha that `covering` returns.
    @location(8) @interpolate(flat, either) extras: vec2f,
}

fn placed_full(corner: u32, in: Instance, next: Next) -> Full {
    let kind = in.tag >> 29u;
    let base = placed(corner, in);
    var out = Full(
        base.position, base.color, base.to_local, base.anchor, base.detail, base.color, base.color,
        vec4(1.0, 0.0, 0.0, 1.0), vec4(0.0, 0.0, f32(kind), f32(CLAMP)), vec2(0.0, covering(in)),
    );
    if kind == TRIANGLE {
        out.to_local = inverse_rows(in.top.zw - in.top.xy, in.bottom.xy - in.top.xy);
        out.second_color = premultiplied(next.second_color);
        out.third_color = premultiplied(next.third_color);
        out.to_texels = vec4(next.first_uvs.zw, next.last_uv.xy) - next.first_uvs.xyxy;
        out.reading = vec4(next.first_uvs.xy, next.last_uv.zw);
    } else if kind == TAIL {
        // A tail only carries data, so its quad is collapsed to a point outside the pane.
        out.position = vec4(2.0, 2.0, 0.0, 1.0);
    }
    let axes = mat2x2(out.to_texels.xy, out.to_texels.zw);
    out.extras.x = max(log2(max(length(axes * out.to_local.xz), length(axes * out.to_local.yw))), 0.0);
    return out;
}

@vertex
fn place_full(@builtin(vertex_index) corner: u32, in: Instance, next: Next) -> Full {
    return placed_full(corner, in, next);
}

fn fragment_of(in: Full) -> Fragment {
    return Fragment(in.position, in.color, in.to_local, in.anchor, in.detail);
}

fn has_image(in: Full) -> bool {
    let reading = u32(in.reading.z);
    return reading == NEAREST || reading == LINEAR || reading == MIPMAPPED;
}

// Returns the fragment's position in the source image, in texels.
fn source_point(in: Full) -> vec2f {
    return in.reading.xy + mat2x2(in.to_texels.xy, in.to_texels.zw) * local_point(fragment_of(in));
}

// Reads one texel, repeated or clamped. `area` is the size and the first texel of the source at that mipmap level.
fn wrapped_texel(in: Full, cell: vec2f, area: vec4f, level: i32) -> vec4f {
    let repeated = cell - floor((cell + 0.5) / area.xy) * area.xy;
    let inside = clamp(select(cell, repeated, u32(in.reading.w) == REPEAT), vec2(0.0), area.xy - 1.0);
    return textureLoad(atlas, vec2i(inside + area.zw), i32(in.anchor.w), level);
}

fn bilinear(in: Full, point: vec2f, area: vec4f, level: i32) -> vec4f {
    let cell = floor(point - 0.5);
    let share = point - 0.5 - cell;
    let top = mix(wrapped_texel(in, cell, area, level), wrapped_texel(in, cell + vec2(1.0, 0.0), area, level), share.x);
    let bottom = mix(wrapped_texel(in, cell + vec2(0.0, 1.0), area, level), wrapped_texel(in, cell + 1.0, area, level), share.x);
    return mix(top, bottom, share.y);
}

// Reads one mipmap level with bilinear filtering. `point` is in the texels of level 0.
fn at_level(in: Full, point: vec2f, level: u32) -> vec4f {
    let whole = textureDimensions(atlas, 0);
    let size = vec2f(max(whole >> vec2(level), vec2(1u)));
    let scale = size / vec2f(whole);
    let first = floor(in.detail.zw * scale + 1e-3);
    let end = clamp(ceil((in.detail.zw + in.detail.xy) * scale - 1e-3), first + 1.0, size);
    let once = select(point, point - floor(point / in.detail.xy) * in.detail.xy, u32(in.reading.w) == REPEAT);
    return bilinear(in, (once + in.detail.zw) * scale - first, vec4(end - first, first), i32(level));
}

// Returns the texture's color at the fragment, or white if there is no texture.
fn picture(in: Full) -> vec4f {
    var point = source_point(in);
    if u32(in.reading.w) == RADIAL {
        point = vec2(length(point / in.detail.xy) * in.detail.x, 0.5);
    }
    let reading = u32(in.reading.z);
    if reading == NEAREST {
        return wrapped_texel(in, floor(point), in.detail, 0);
    } else if reading == LINEAR {
        return bilinear(in, point, in.detail, 0);
    } else if reading == MIPMAPPED {
        let whole = vec2f(textureDimensions(atlas, 0));
        let last = floor(log2(max(whole.x, whole.y) + 0.5));
        let level = min(in.extras.x, last);
        return mix(at_level(in, point, u32(level)), at_level(in, point, u32(ceil(level))), fract(level));
    }
    return vec4(1.0);
}

// Returns the instance's color, which for a triangle is interpolated between its corners.
fn corner_color(in: Full) -> vec4f {
    if u32(in.anchor.z) != TRIANGLE {
        return in.color;
    }
    // A sliver can cover a pixel that is just outside it.
    let local = local_point(fragment_of(in));
    let weights = saturate(vec3(1.0 - local.x - local.y, local));
    return mat3x4(in.color, in.second_color, in.third_color) * weights / (weights.x + weights.y + weights.z);
}

// Applies the shape's anti-aliased edge, the clips and the blend mode to the color `paint`.
fn finished(in: Full, paint: vec4f) -> vec4f {
    let base = fragment_of(in);
    let kind = u32(in.anchor.z);
    var covered = unclipped(base);
    if kind == SHAPE {
        covered *= shape(base, local_point(base));
    } else if kind == EDGE {
        covered *= saturate(0.5 - local_point(base).x);
    }
    return vec4(paint.rgb, paint.a * in.extras.y) * covered;
}

@fragment
fn paint_full(in: Full) -> @location(0) vec4f {
    return full_color(in);
}

fn full_color(in: Full) -> vec4f {
    return finished(in, corner_color(in) * picture(in));
}
