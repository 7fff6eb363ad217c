// Decals. A pass before the view notes the depth, the layers and the normal of the opaque surface at each pixel. The back
// of a decal's box then covers the pixels that it may reach, and paints each as a point of that surface.

// The share of a box's half height at which its decal starts to fade.
const DECAL_CORE = 0.7;

// x: the surface's layers. y: its normal, in three groups of ten bits.
@group(2) @binding(1) var receivers: texture_2d<u32>;

struct DecalBox {
    @builtin(position) clip: vec4f,
    // The rows of the matrix from a position to the box, whose sides are 1 long.
    @location(0) @interpolate(flat, either) x: vec4f,
    @location(1) @interpolate(flat, either) y: vec4f,
    @location(2) @interpolate(flat, either) z: vec4f,
    @location(3) @interpolate(flat, either) tint: vec4f,
    // The layers that show the decal, and the cosines of its two angles.
    @location(4) @interpolate(flat, either) details: vec2u,
    // The point of the box that is at the pixel.
    @location(5) position: vec3f,
}

struct DecalPixel {
    @location(0) light: vec4f,
    @builtin(frag_depth) depth: f32,
}

@fragment
fn note_receiver(in: Fragment, @builtin(front_facing) is_front: bool) -> @location(0) vec2u {
    let plain = plain_surface(in, is_front);
    if finished_surface(in, plain).color.a < material.factors.w && IS_MASKED {
        discard;
    }
    let normal = vec3u(plain.normal * 511.0 + 511.5);
    return vec2(in.layers, normal.x | (normal.y << 10u) | (normal.z << 20u));
}

@vertex
fn place_decal(vertex: Vertex, instance: Instance) -> DecalBox {
    let origin = vec3(instance.x.w, instance.y.w, instance.z.w) - eye.position.xyz;
    let axes = transpose(mat3x3(instance.x.xyz, instance.y.xyz, instance.z.xyz));

    // The rows of an inverse are the cross products of the columns, over the determinant.
    let volume = dot(axes[0], cross(axes[1], axes[2]));
    let x = cross(axes[1], axes[2]) / volume;
    let y = cross(axes[2], axes[0]) / volume;
    let z = cross(axes[0], axes[1]) / volume;

    let position = axes * vertex.position + origin;
    let rows = array(vec4(x, -dot(x, origin)), vec4(y, -dot(y, origin)), vec4(z, -dot(z, origin)));
    let details = vec2(instance.layers, instance.pose);
    return DecalBox(eye.to_clip * vec4(position, 1.0), rows[0], rows[1], rows[2], instance.tint, details, position);
}

// Returns the position of the point that is at `depth`, on the line of sight through `point`.
//
// The pixel's place and the scenery's uniforms would give the same. But the fog's branch would then depend on more
// uniforms than Mesa 22.3's software Vulkan driver can inline, and that driver would crash.
fn position_at(point: vec3f, depth: f32) -> vec3f {
    let own_depth = dot(point, eye.forward.xyz);
    return select(point + eye.forward.xyz * (depth - own_depth), point * (depth / own_depth), eye.forward.w > 0.0);
}

@fragment
fn paint_decal(in: DecalBox) -> DecalPixel {
    let receiver = textureLoad(receivers, vec2i(in.clip.xy), 0).xy;
    let normal = unit(vec3f(vec3(receiver.y, receiver.y >> 10u, receiver.y >> 20u) & vec3(1023u)) - 511.0);
    let depth = game_scene_depth(in.clip.xy);
    let position = position_at(in.position, depth);
    let local = vec4(position, 1.0) * mat3x4(in.x, in.y, in.z);

    let cosines = vec2f(vec2(in.details.y >> 16u, in.details.y & 65535u)) / 32767.5 - 1.0;
    let facing = saturate((dot(normal, unit(in.y.xyz)) - cosines.y) / max(cosines.x - cosines.y, 1e-4));
    let is_reached = all(abs(local.xz) <= vec2(0.5)) && (receiver.x & in.details.x) != 0u;
    let share = select(0.0, in.tint.a * facing * saturate((1.0 - 2.0 * abs(local.y)) / (1.0 - DECAL_CORE)), is_reached);

    let uv = local.xz + 0.5;
    let tangent = vec4(unit(in.x.xyz), sign(dot(in.x.xyz, cross(in.y.xyz, in.z.xyz))));
    let point = Fragment(in.clip, position, vec4(normal, 1.0), vec4(uv, uv), vec4(decoded(in.tint.rgb), 1.0), tangent, 0u);

    // With multisampling, a slope is nearer at some of a pixel's samples than at its center.
    let is_perspective = eye.forward.w > 0.0;
    let pixel_size = 2.0 * scenery.lens.y * select(1.0, depth, is_perspective) / scenery.screen.y;
    let to_eye = select(eye.forward.xyz, unit(position), is_perspective);
    let nearer = depth - pixel_size / max(abs(dot(normal, to_eye)), 0.05) - abs(depth) * 1e-4;
    let terms = scenery.projection;
    let clip_z = select(terms.x * nearer + terms.y, terms.x + terms.y / max(nearer, 1e-6), is_perspective);
    return DecalPixel(painted(point, true, share, 1.0), saturate(clip_z));
}
