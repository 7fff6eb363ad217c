// Paints the instances of `list/d2/instance.rs`: sprites, glyphs, shapes, anti-aliased edges and lights.
//
// Nothing is interpolated across a quad. A fragment works from its own position in the pane and reads
// whole texels, so neither the pane's place in the target nor an image's place in the atlas can change it.

// The kinds of instance, as the top three bits of its tag give them.
const SOLID = 0u;
const NEAREST = 1u;
const LINEAR = 2u;
const SHAPE = 3u;
const EDGE = 4u;
const MIPMAPPED = 5u;
const TRIANGLE = 6u;
const TAIL = 7u;
const ADDITIVE = 1u << 28u;

// Images are moved up and left by this much of a pixel. A pixel center that lies exactly between two
// texels, as all do at half zoom, then falls the same way in spite of rounding.
const TIE_BREAK = 1.0 / 2048.0;

struct Pane {
    origin: vec2f,
    size: vec2f,
    clip_count: vec4u,
    // Two rows for each tilted clip, taking pane pixels to its unit square.
    clips: array<vec4f, 14>,
}

@group(0) @binding(0) var<uniform> pane: Pane;
@group(1) @binding(0) var atlas: texture_2d_array<f32>;

struct Instance {
    // The quad's top two corners and its bottom two, in pane pixels. A shape has its size in place of the last.
    @location(0) top: vec4f,
    @location(1) bottom: vec4f,
    @location(2) detail: vec2u,
    @location(3) color: vec4f,
    // From the highest bit: kind (3 bits), additive (1), atlas page (6), y (11), x (11).
    @location(4) tag: u32,
}

struct Fragment {
    @builtin(position) position: vec4f,
    // Premultiplied.
    @location(0) @interpolate(flat, either) color: vec4f,
    // The two rows that take an offset from the anchor, in pixels, to local units.
    @location(1) @interpolate(flat, either) to_local: vec4f,
    // The anchor in pane pixels, the kind, and the atlas page.
    @location(2) @interpolate(flat, either) anchor: vec4f,
    // An image's size and first texel, or a shape's half size, corner radius and outline width.
    @location(3) @interpolate(flat, either) detail: vec4f,
}

// Returns the two rows of the inverse of the matrix that has these columns.
fn inverse_rows(x_axis: vec2f, y_axis: vec2f) -> vec4f {
    return vec4(y_axis.y, -y_axis.x, -x_axis.y, x_axis.x) / (x_axis.x * y_axis.y - x_axis.y * y_axis.x);
}

// Unpacks two 16-bit numbers, the low one first.
fn halves(bits: u32) -> vec2f {
    return vec2f(vec2(bits & 0xffffu, bits >> 16u));
}

fn premultiplied(color: vec4f) -> vec4f {
    return vec4(color.rgb * color.a, color.a);
}

// Returns the factor for the output's alpha: 0 for additive blending, and otherwise 1. With premultiplied alpha, a
// color whose alpha is zero is simply added, so both blend modes can share a pipeline.
fn covering(in: Instance) -> f32 {
    return f32((in.tag & ADDITIVE) == 0u);
}

// The work that the vertex shaders share: positions one corner of the quad, and fills in the fragment's inputs.
fn placed(corner: u32, in: Instance) -> Fragment {
    let kind = in.tag >> 29u;
    let a = in.top.xy;
    let b = in.top.zw;
    let c = in.bottom.xy;
    let d = in.bottom.zw;
    let far = vec2((corner & 1u) != 0u, (corner & 2u) != 0u);
    var point = select(select(a, b, far.x), select(c, d, far.x), far.y) - TIE_BREAK;
    var anchor = a - TIE_BREAK;

    var out: Fragment;
    out.color = premultiplied(in.color);
    if kind == SHAPE {
        let size = d;
        let x_axis = (b - a) / size.x;
        let y_axis = (c - a) / size.y;
        anchor = (b + c) * 0.5;
        out.to_local = inverse_rows(x_axis, y_axis);
        out.detail = vec4(size * 0.5, bitcast<vec2f>(in.detail));
        // Grow the quad to where anti-aliased coverage ends, but never past the one pixel that culling allows for it.
        let side = select(vec2(-1.0), vec2(1.0), far);
        let rim = x_axis * side.x * length(out.to_local.xy) + y_axis * side.y * length(out.to_local.zw);
        point = anchor + ((b - a) * side.x + (c - a) * side.y) * 0.5 + rim * min(0.55, 0.95 / length(rim));
    } else if kind == EDGE {
        // The polygon's true edge runs down the middle of the quad. Local x is the distance outside it.
        anchor = (a + c) * 0.5;
        let along = normalize((b + d) * 0.5 - anchor);
        let normal = vec2(along.y, -along.x);
        out.to_local = vec4(normal * sign(dot(normal, c - a + d - b)), along);
    } else {
        let size = max(halves(in.detail.y), vec2(1.0));
        let in_atlas = vec2f(vec2(in.tag, in.tag >> 11u) & vec2(0x7ffu));
        out.to_local = inverse_rows((b - a) / size.x, (c - a) / size.y);
        out.detail = vec4(size, in_atlas + halves(in.detail.x));
    }
    out.anchor = vec4(anchor, f32(kind), f32((in.tag >> 22u) & 63u));

    // Snap to the odd steps of the rasterizer's 1/256 grid. That covers exactly the pixel centers that the
    // true corner would and never lands on one, so back ends with different tie rules agree.
    let on_grid = ceil(point * 128.0) / 128.0 - 1.0 / 256.0;
    out.position = vec4((on_grid / pane.size - 0.5) * vec2(2.0, -2.0), 0.0, 1.0);
    return out;
}

@vertex
fn place(@builtin(vertex_index) corner: u32, in: Instance) -> Fragment {
    var out = placed(corner, in);
    out.color.a *= covering(in);
    return out;
}

// The vertex shader for plain images. It clears the kind, or a software rasterizer would run the other branches too.
@vertex
fn place_nearest(@builtin(vertex_index) corner: u32, in: Instance) -> Fragment {
    var out = placed(corner, Instance(in.top, in.bottom, in.detail, in.color, in.tag & 0x1fffffffu));
    out.color.a *= covering(in);
    return out;
}

// Returns the fragment's position in the instance's local units, which for an image are texels.
fn local_point(in: Fragment) -> vec2f {
    let offset = in.position.xy - pane.origin - in.anchor.xy;
    return vec2(dot(in.to_local.xy, offset), dot(in.to_local.zw, offset));
}

// Reads one texel of the instance's image, clamped so that its neighbors in the atlas never show.
fn texel(in: Fragment, cell: vec2f) -> vec4f {
    let inside = clamp(cell, vec2(0.0), in.detail.xy - 1.0);
    return textureLoad(atlas, vec2i(inside + in.detail.zw), i32(in.anchor.w), 0);
}

// Reads the instance's image with bilinear filtering.
fn filtered(in: Fragment, local: vec2f) -> vec4f {
    let cell = floor(local - 0.5);
    let share = local - 0.5 - cell;
    let top = mix(texel(in, cell), texel(in, cell + vec2(1.0, 0.0)), share.x);
    let bottom = mix(texel(in, cell + vec2(0.0, 1.0)), texel(in, cell + 1.0), share.x);
    return mix(top, bottom, share.y);
}

// Returns the fraction of a pixel that a rounded rectangle covers. Counting both sides keeps a thin rectangle as faint
// as it should be.
fn coverage(local: vec2f, to_local: vec4f, half_size: vec2f, radius: f32) -> f32 {
    let pixel = vec2(length(to_local.xy), length(to_local.zw));
    let across = saturate((half_size - local) / pixel + 0.5) + saturate((half_size + local) / pixel + 0.5) - 1.0;
    var covered = across.x * across.y;
    let past = abs(local) - (half_size - radius);
    if radius > 0.0 && past.x > 0.0 && past.y > 0.0 {
        let normal = normalize(past) * sign(local);
        let radial_pixel = length(normal.x * to_local.xy + normal.y * to_local.zw);
        covered = min(covered, saturate((radius - length(past)) / radial_pixel + 0.5));
    }
    return covered;
}

// Returns the fraction of a pixel that a filled or outlined shape covers.
fn shape(in: Fragment, local: vec2f) -> f32 {
    let radius = in.detail.z;
    let outline = in.detail.w;
    var covered = coverage(local, in.to_local, in.detail.xy, radius);
    if outline > 0.0 {
        covered -= coverage(local, in.to_local, max(in.detail.xy - outline, vec2(0.0)), radius - outline);
    }
    return saturate(covered);
}

// Returns 1 if the fragment is inside every tilted clip, and otherwise 0.
fn unclipped(in: Fragment) -> f32 {
    let point = vec3(in.position.xy - pane.origin, 1.0);
    var inside = 1.0;
    for (var clip = 0u; clip < pane.clip_count.x; clip++) {
        let unit = vec2(dot(pane.clips[2u * clip].xyz, point), dot(pane.clips[2u * clip + 1u].xyz, point));
        inside *= f32(all(unit >= vec2(0.0)) && all(unit < vec2(1.0)));
    }
    return inside;
}

@fragment
fn paint_solid(in: Fragment) -> @location(0) vec4f {
    return in.color;
}

@fragment
fn paint_nearest(in: Fragment) -> @location(0) vec4f {
    return in.color * texel(in, floor(local_point(in)));
}

@fragment
fn paint_any(in: Fragment) -> @location(0) vec4f {
    return any_color(in);
}

fn any_color(in: Fragment) -> vec4f {
    let kind = u32(in.anchor.z);
    let local = local_point(in);
    var paint = vec4(1.0);
    if kind == NEAREST {
        paint = texel(in, floor(local));
    } else if kind == LINEAR {
        paint = filtered(in, local);
    } else if kind == SHAPE {
        paint = vec4(shape(in, local));
    } else if kind == EDGE {
        paint = vec4(saturate(0.5 - local.x));
    }
    return in.color * paint * unclipped(in);
}

// Paints the light buffer, whose blending adds a color only where the alpha is zero and then replaces the
// alpha. So the shadows before a light shield pixels from it, and the light clears them for the next.
@fragment
fn paint_light(in: Fragment) -> @location(0) vec4f {
    if u32(in.anchor.z) == SOLID {
        return vec4(0.0, 0.0, 0.0, 1.0);
    }
    let local = local_point(in);
    let near = saturate(1.0 - length(local));
    // The cosines of the angles at which a cone is dark and full.
    let aimed = smoothstep(in.detail.z, in.detail.w, local.x / max(length(local), 1e-6));
    return vec4(in.color.rgb * near * near * (3.0 - 2.0 * near) * aimed, 0.0);
}

// Returns the sum of the lights, which the buffer holds half of, limited to what fits between the ambient light and
// twice full brightness. Every channel is scaled by the same factor, so the sum keeps its hue.
fn limited_light(in: Fragment) -> vec3f {
    let sum = 2.0 * texel(in, floor(local_point(in))).rgb;
    let fits = (2.0 - in.color.rgb) / max(sum, vec3(1e-4));
    return sum * min(1.0, min(fits.r, min(fits.g, fits.b)));
}

// Applies the light buffer, plus the ambient light in the instance's color. The blend state multiplies the scene by
// twice the output.
@fragment
fn paint_illumination(in: Fragment) -> @location(0) vec4f {
    return vec4(0.5 * (in.color.rgb + limited_light(in)), 0.0);
}

// Applies the light buffer when the ambient light is white. The blend state multiplies the scene by one plus the
// output, so pixels that no light reaches stay exact.
@fragment
fn paint_brightening(in: Fragment) -> @location(0) vec4f {
    return vec4(limited_light(in), 0.0);
}
