// The fragment shaders that light meshes by glTF's metallic-roughness model, and the sky. Appended to `mesh.wgsl`.

override IS_UNLIT: bool;
override HAS_OTHER_MAPS: bool;

const PI = 3.14159265;
const NEUTRAL = 0u;
const FILMIC = 1u;
// The normal offset, in texels: how far a point is moved off its surface for a shadow test, so that it does not shadow
// itself.
const LIFT = 2.0;

struct Light {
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
    // The camera's axes. `right` and `up` are scaled to half the image's width and height.
    right: vec4f,
    up: vec4f,
    forward: vec4f,
    // The three sky colors and the fog's color are sRGB-encoded.
    zenith: vec4f,
    horizon: vec4f,
    ground: vec4f,
    light_above: vec4f,
    light_below: vec4f,
    fog_color: vec4f,
    // The fog's start and one over its length, the exposure, and whether the view is in perspective.
    settings: vec4f,
    // The number of lights, the number of cascades, and the tone mapping.
    counts: vec4u,
    cascade_ends: vec4f,
    cascade_texels: vec4f,
    cascades: array<mat4x4f, 4>,
    lights: array<Light, 32>,
}

@group(1) @binding(3) var emissive_map: texture_2d<f32>;
@group(1) @binding(4) var emissive_sampler: sampler;
@group(1) @binding(5) var metal_map: texture_2d<f32>;
@group(1) @binding(6) var metal_sampler: sampler;
@group(1) @binding(7) var normal_map: texture_2d<f32>;
@group(1) @binding(8) var normal_sampler: sampler;
@group(1) @binding(9) var occlusion_map: texture_2d<f32>;
@group(1) @binding(10) var occlusion_sampler: sampler;
@group(3) @binding(0) var<uniform> scenery: Scenery;
@group(3) @binding(1) var shared_shadows: texture_depth_2d_array;
@group(3) @binding(2) var cascade_shadows: texture_depth_2d_array;
@group(3) @binding(3) var shadow_sampler: sampler_comparison;

struct Surface {
    position: vec3f,
    to_eye: vec3f,
    // The normal before and after the normal map is applied.
    plain_normal: vec3f,
    normal: vec3f,
    diffuse: vec3f,
    // The specular reflectance when the surface is seen straight on.
    specular: vec3f,
    roughness: f32,
    occlusion: f32,
    emissive: vec3f,
}

// Returns the fraction of a light that reaches a point of its clip space, from four taps that each filter four texels.
fn unshaded(maps: texture_depth_2d_array, layer: i32, clip: vec3f) -> f32 {
    let uv = clip.xy * vec2(0.5, -0.5) + 0.5;
    let step = vec2(0.5, -0.5) / f32(textureDimensions(maps).x);
    return 0.25 * (textureSampleCompareLevel(maps, shadow_sampler, uv + step.xx, layer, clip.z)
        + textureSampleCompareLevel(maps, shadow_sampler, uv + step.xy, layer, clip.z)
        + textureSampleCompareLevel(maps, shadow_sampler, uv + step.yx, layer, clip.z)
        + textureSampleCompareLevel(maps, shadow_sampler, uv + step.yy, layer, clip.z));
}

// Returns a point's offset for a shadow test, in texels. It is smaller where the light falls straight on the surface,
// so that shadows stay attached to their casters.
fn lift(surface: Surface, to_light: vec3f) -> vec3f {
    let facing = dot(surface.plain_normal, to_light);
    return surface.plain_normal * LIFT * sqrt(saturate(1.0 - facing * facing)) + to_light * 0.5;
}

// Returns the unshadowed fraction of a directional light. Shadows fade out over the last tenth of their range.
fn sunlight(surface: Surface, to_light: vec3f) -> f32 {
    let depth = dot(surface.position, scenery.forward.xyz);
    let last = scenery.counts.y - 1u;
    let passed = vec4u(vec4(depth) > scenery.cascade_ends) * vec4u(vec4(0u, 1u, 2u, 3u) < vec4(last));
    let cascade = passed.x + passed.y + passed.z;
    let point = surface.position + lift(surface, to_light) * scenery.cascade_texels[cascade];
    let light = unshaded(cascade_shadows, i32(cascade), (scenery.cascades[cascade] * vec4(point, 1.0)).xyz);
    return mix(light, 1.0, saturate(depth / scenery.cascade_ends[last] * 10.0 - 9.0));
}

// Returns the right, up and forward axes of a shadow map that looks along `way`.
fn basis(way: vec3f) -> mat3x3f {
    let right = normalize(cross(way, select(vec3(0.0, 1.0, 0.0), vec3(0.0, 0.0, 1.0), abs(way.y) > 0.9)));
    return mat3x3(right, cross(right, way), way);
}

// Returns the unshadowed fraction of a point light or a spotlight, choosing the cube face if it has six maps.
fn lamplight(surface: Surface, light: Light, to_light: vec3f, distance: f32) -> f32 {
    let offset = surface.position - light.position.xyz + lift(surface, to_light) * light.shadows.z * distance;
    var way = light.direction.xyz;
    var layer = light.shadows.y;
    if light.shadows.x > 1.0 {
        let sizes = abs(offset);
        let axis = select(select(2u, 1u, sizes.y >= sizes.z), 0u, sizes.x >= max(sizes.y, sizes.z));
        way = vec3f(vec3(axis) == vec3(0u, 1u, 2u)) * sign(offset);
        layer += f32(2u * axis) + f32(offset[axis] < 0.0);
    }
    let seen = offset * basis(way);
    let half_size = light.shadows.z * f32(textureDimensions(shared_shadows).x) * 0.5;
    let depth = light.shadows.w * (light.position.w - seen.z) / (light.position.w - light.shadows.w);
    return unshaded(shared_shadows, i32(layer), vec3(seen.xy / half_size, depth) / max(seen.z, light.shadows.w));
}

// Returns the fraction of the light from `to_light` that is reflected toward the camera: the BRDF times the cosine.
fn reflected(surface: Surface, to_light: vec3f) -> vec3f {
    let halfway = unit(to_light + surface.to_eye);
    let lit = saturate(dot(surface.normal, to_light));
    let seen = max(abs(dot(surface.normal, surface.to_eye)), 1e-4);
    let aligned = saturate(dot(surface.normal, halfway));
    let spread = pow(surface.roughness, 4.0);
    let peak = aligned * aligned * (spread - 1.0) + 1.0;
    let facets = spread / (PI * peak * peak);
    let hidden = lit * sqrt(mix(seen * seen, 1.0, spread)) + seen * sqrt(mix(lit * lit, 1.0, spread));
    let grazing = pow(1.0 - min(abs(dot(surface.to_eye, halfway)), 0.9999), 5.0);
    let mirrored = mix(surface.specular, vec3(1.0), grazing);
    return (surface.diffuse * (1.0 - grazing) / PI + mirrored * facets * 0.5 / hidden) * lit;
}

fn direct(surface: Surface, light: Light) -> vec3f {
    var to_light = -light.direction.xyz;
    var share = 1.0;
    var distance = 0.0;
    if light.position.w > 0.0 {
        distance = max(length(light.position.xyz - surface.position), 1e-4);
        to_light = (light.position.xyz - surface.position) / distance;
        let cone = saturate(dot(-to_light, light.direction.xyz) * light.color.w + light.direction.w);
        share = cone * cone * saturate(1.0 - pow(min(distance / light.position.w, 1.0), 4.0)) / (distance * distance);
    }
    if share <= 0.0 || dot(surface.normal, to_light) <= 0.0 {
        return vec3(0.0);
    }
    if light.shadows.x > 0.0 {
        if light.position.w > 0.0 {
            share *= lamplight(surface, light, to_light, distance);
        } else {
            share *= sunlight(surface, to_light);
        }
    }
    return light.color.rgb * share * reflected(surface, to_light);
}

// Returns the ambient light from a sky of one color and a ground of another. A rough surface blurs their horizon.
fn ambient(surface: Surface) -> vec3f {
    let around = mix(scenery.light_below.rgb, scenery.light_above.rgb, surface.normal.y * 0.5 + 0.5);
    let height = mix(reflect(-surface.to_eye, surface.normal).y, surface.normal.y, surface.roughness * surface.roughness);
    let blur = 0.05 + surface.roughness;
    let mirrored = mix(scenery.light_below.rgb, scenery.light_above.rgb, smoothstep(-blur, blur, height));
    let grazing = pow(1.0 - clamp(dot(surface.normal, surface.to_eye), 0.0, 0.9999), 5.0);
    let specular = mix(surface.specular, max(vec3(1.0 - surface.roughness), surface.specular), grazing);
    return (surface.diffuse * around + specular * mirrored) * surface.occlusion;
}

fn tone_mapped(light: vec3f) -> vec3f {
    if scenery.counts.z == NEUTRAL {
        let least = min(light.r, min(light.g, light.b));
        let lowered = light - select(0.04, least - 6.25 * least * least, least < 0.08);
        let peak = max(max(lowered.r, max(lowered.g, lowered.b)), 0.76);
        let eased = 1.0 - 0.0576 / (peak - 0.52);
        return mix(vec3(eased), lowered * eased / peak, 1.0 / (0.15 * (peak - eased) + 1.0));
    } else if scenery.counts.z == FILMIC {
        let it = light * 0.7;
        return it * (2.51 * it + 0.03) / (it * (2.43 * it + 0.59) + 0.14);
    }
    return light;
}

fn encoded(light: vec3f) -> vec3f {
    let it = saturate(light);
    return select(1.055 * pow(it, vec3(1.0 / 2.4)) - 0.055, it * 12.92, it <= vec3(0.0031308));
}

// Applies the normal map to `normal`, the normal of the triangle's front face.
fn bumped(in: Fragment, normal: vec3f) -> vec3f {
    let uv = uv_of(3u, in.uvs);
    let texel = textureSample(normal_map, normal_sampler, uv).xyz * 2.0 - 1.0;
    let across = dpdx(uv);
    let down = dpdy(uv);
    let winding = sign(across.x * down.y - across.y * down.x);
    var right = (dpdx(in.position) * down.y - dpdy(in.position) * across.y) * winding;
    var up = (dpdx(in.position) * down.x - dpdy(in.position) * across.x) * winding;
    if in.tangent.w != 0.0 {
        right = in.tangent.xyz;
        up = cross(normal, right) * in.tangent.w;
    }
    let leaning = unit(right - normal * dot(right, normal)) * texel.x + unit(up - normal * dot(up, normal)) * texel.y;
    return unit(leaning * material.emissive.w + normal * max(texel.z, 1e-3));
}

fn surface_of(in: Fragment, is_front: bool, color: vec3f) -> Surface {
    var out: Surface;
    out.position = in.position;
    out.to_eye = select(-scenery.forward.xyz, unit(-in.position), scenery.settings.w > 0.0);
    let side = select(-1.0, 1.0, is_front);
    let face = unit(cross(unit(dpdx(in.position)), unit(dpdy(in.position))));
    let is_flat = all(in.normal.xyz == vec3(0.0));
    let normal = select(unit(in.normal.xyz), face * sign(dot(face, out.to_eye)) * side, is_flat);
    out.plain_normal = normal * side;
    out.normal = out.plain_normal;
    out.occlusion = 1.0;
    out.emissive = material.emissive.rgb;
    var factors = material.factors.xy;
    if HAS_OTHER_MAPS {
        out.emissive *= linear_texel(1u, textureSample(emissive_map, emissive_sampler, uv_of(1u, in.uvs))).rgb;
        factors *= textureSample(metal_map, metal_sampler, uv_of(2u, in.uvs)).bg;
        out.normal = bumped(in, normal) * side;
        out.occlusion = mix(1.0, textureSample(occlusion_map, occlusion_sampler, uv_of(4u, in.uvs)).r, material.factors.z);
    }
    let metallic = saturate(factors.x);
    out.roughness = clamp(factors.y, 0.05, 1.0);
    out.diffuse = color * 0.96 * (1.0 - metallic);
    out.specular = mix(vec3(0.04), color, metallic);
    return out;
}

@fragment
fn paint(in: Fragment, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let base = base_color(in);
    var light = base.rgb;
    if !IS_UNLIT {
        let surface = surface_of(in, is_front, base.rgb);
        light = ambient(surface) + surface.emissive;
        for (var number = 0u; number < scenery.counts.x; number++) {
            light += direct(surface, scenery.lights[number]);
        }
        light = tone_mapped(min(light * scenery.settings.z, vec3(1e4)));
    }
    if IS_MASKED && base.a < material.factors.w {
        discard;
    }
    let fog = smoothstep(0.0, 1.0, (length(in.position) - scenery.settings.x) * scenery.settings.y) * scenery.fog_color.a;
    let opacity = mix(1.0, base.a, material.blending.x) * saturate(in.normal.w);
    // An additive surface fades to nothing in fog, and not to the fog's color.
    let color = mix(encoded(light), scenery.fog_color.rgb * material.blending.y, fog);
    return vec4(color, material.blending.y) * opacity;
}

struct SkyFragment {
    @builtin(position) clip: vec4f,
    @location(0) point: vec2f,
}

// One triangle over the whole pane, on the far plane.
@vertex
fn place_sky(@builtin(vertex_index) corner: u32) -> SkyFragment {
    let point = vec2f(vec2(corner & 1u, corner >> 1u)) * 4.0 - 1.0;
    return SkyFragment(vec4(point, 0.0, 1.0), point);
}

@fragment
fn paint_sky(in: SkyFragment) -> @location(0) vec4f {
    let way = normalize(scenery.forward.xyz + scenery.right.xyz * in.point.x + scenery.up.xyz * in.point.y);
    let pole = select(scenery.ground, scenery.zenith, way.y > 0.0);
    let rest = 1.0 - abs(way.y);
    let plain = mix(pole, scenery.horizon, rest * rest * rest);
    var color = vec4(plain.rgb * plain.a, plain.a);
    if HAS_COLOR_MAP {
        let uv = vec2(atan2(way.x, -way.z) / (2.0 * PI) + 0.5, acos(clamp(way.y, -1.0, 1.0)) / PI);
        // Longitude wraps around at the panorama's edge, where mipmaps would leave a seam, so level 0 is read.
        let texel = linear_texel(0u, textureSampleLevel(color_map, color_sampler, uv_of(0u, uv.xyxy), 0.0));
        color = mix(color, vec4(encoded(texel.rgb), 1.0), texel.a);
    }
    return color;
}
