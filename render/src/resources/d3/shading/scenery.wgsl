// A view's lights, sky and fog, and the textures that all of its meshes share.
//
// A view's target holds linear light. Unlit surfaces, billboards and a painted sky must keep their exact colors, so the
// alpha channel holds the share of each pixel that is to be tone mapped. A view that lets other views show through needs
// that channel for coverage, and so tone maps each surface before blending it.

const PI = 3.14159265;
// The kinds of panorama.
const NO_PANORAMA = 0.0;
const HDR_PANORAMA = 2.0;
// The last mipmap level of the filtered sky. Level 0 is for a mirror, and the last is the diffuse light.
const ROUGHEST_LEVEL = 4.0;

struct Lamp {
    // xyz: the position. w: the range, which is zero for a directional light.
    position: vec4f,
    // rgb: the color times the intensity. w: how quickly the cone brightens with the cosine of the angle from its axis.
    color: vec4f,
    // xyz: the direction. w: the cone's brightness where that cosine is zero.
    direction: vec4f,
    // The number of shadow maps, the layer of the first, a texel's size one meter away, and the maps' near plane.
    shadows: vec4f,
}

struct Scenery {
    // The direction of the picture's middle, and the offsets from there to its right and top edges.
    middle: vec4f,
    right: vec4f,
    up: vec4f,
    // xy: half the picture's size, one meter from the camera. zw: the picture's shift.
    lens: vec4f,
    // xy: the factor and the offset that give clip z from depth. z: whether the view is in perspective.
    projection: vec4f,
    // xy: the view's size in pixels. z: the radius of ambient occlusion.
    screen: vec4f,
    // The sky's three colors, sRGB-encoded.
    zenith: vec4f,
    horizon: vec4f,
    ground: vec4f,
    panorama_axes: vec4f,
    // xy: the uv offset. z: the kind of panorama. w: whether the shader must decode sRGB.
    panorama_details: vec4f,
    // w: the factor on the sky's light.
    light_above: vec4f,
    light_below: vec4f,
    fog_color: vec4f,
    // The fog's start and one over its length, the exposure, and whether the target's alpha is coverage.
    settings: vec4f,
    // The number of lights, the number of cascades, and the tone mapping.
    counts: vec4u,
    cascade_ends: vec4f,
    cascade_texels: vec4f,
    cascades: array<mat4x4f, 4>,
    lights: array<Lamp, 32>,
}

@group(3) @binding(0) var<uniform> scenery: Scenery;
@group(3) @binding(1) var shared_shadows: texture_depth_2d_array;
@group(3) @binding(2) var cascade_shadows: texture_depth_2d_array;
@group(3) @binding(3) var shadow_sampler: sampler_comparison;
@group(3) @binding(4) var panorama: texture_2d<f32>;
@group(3) @binding(5) var panorama_sampler: sampler;
@group(3) @binding(6) var filtered_sky: texture_2d<f32>;
@group(3) @binding(7) var sky_sampler: sampler;
// The clip z of the opaque meshes, and their ambient occlusion. Each is one texel in a view that has no use for it.
@group(3) @binding(8) var opaque_depths: texture_2d<f32>;
@group(3) @binding(9) var screen_occlusion: texture_2d<f32>;
@group(3) @binding(10) var depth_sampler: sampler;

fn unit(vector: vec3f) -> vec3f {
    return vector * inverseSqrt(max(dot(vector, vector), 1e-30));
}

fn equirectangular(way: vec3f) -> vec2f {
    return vec2(atan2(way.x, -way.z) / (2.0 * PI) + 0.5, acos(clamp(way.y, -1.0, 1.0)) / PI);
}

fn has_hdr_sky() -> bool {
    return scenery.panorama_details.z == HDR_PANORAMA;
}

// Returns the sky's light in a direction, premultiplied. Longitude wraps around at the panorama's edge, where a level
// that is chosen by derivatives would leave a seam.
fn sky_toward(way: vec3f, level: f32) -> vec4f {
    let pole = select(scenery.ground, scenery.zenith, way.y > 0.0);
    let rest = 1.0 - abs(way.y);
    let gradient = mix(pole, scenery.horizon, rest * rest * rest);
    var light = vec4(decoded(gradient.rgb), 1.0) * gradient.a;

    if scenery.panorama_details.z != NO_PANORAMA {
        let plain = equirectangular(way);
        let uv = scenery.panorama_axes.xy * plain.x + scenery.panorama_axes.zw * plain.y + scenery.panorama_details.xy;
        let texel = textureSampleLevel(panorama, panorama_sampler, uv, level);
        let color = select(texel.rgb, decoded(texel.rgb / max(texel.a, 1e-3)), scenery.panorama_details.w > 0.0);
        light = mix(light, vec4(color, 1.0), texel.a);
    }
    return light;
}

// Reads a texture that has a texel for each pixel of the view, or only one. `textureLoad` cannot read depths on WebGL2.
fn at_pixel(values: texture_2d<f32>, pixel: vec2f) -> f32 {
    let size = vec2f(textureDimensions(values));
    let texel = floor(clamp(pixel, vec2(0.0), min(scenery.screen.xy, size) - 1.0));
    return textureSampleLevel(values, depth_sampler, (texel + 0.5) / size, 0.0).x;
}

// Returns how far in front of the camera the opaque surface at a pixel is, in meters.
fn game_scene_depth(pixel: vec2f) -> f32 {
    let z = at_pixel(opaque_depths, pixel);
    let terms = scenery.projection;
    return select((z - terms.y) / terms.x, terms.y / (z - terms.x), terms.z > 0.0);
}

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) point: vec2f,
    // The number of the triangle in the draw call's range of vertices.
    @location(1) @interpolate(flat, either) number: u32,
}

// One triangle over the whole target, on the far plane.
@vertex
fn place_screen(@builtin(vertex_index) index: u32) -> Corner {
    let corner = index % 3u;
    let point = vec2f(vec2(corner & 1u, corner >> 1u)) * 4.0 - 1.0;
    return Corner(vec4(point, 0.0, 1.0), point, index / 3u);
}
