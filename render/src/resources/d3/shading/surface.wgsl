// The fragment shaders of meshes: they read the material, light it and add the fog.

override IS_MASKED: bool;
override IS_BLENDED: bool;
// Whether the surface is blended over an opaque one at the same depth, as a decal or a later layer of terrain is.
override IS_OVERLAY: bool;
override IS_UNLIT: bool;
override HAS_COLOR_MAP: bool;
override HAS_OTHER_MAPS: bool;

// Half floats overflow a little above six times this.
const BRIGHTEST = 1e4;

@group(1) @binding(1) var color_map: texture_2d<f32>;
@group(1) @binding(2) var color_sampler: sampler;
@group(1) @binding(3) var emissive_map: texture_2d<f32>;
@group(1) @binding(4) var emissive_sampler: sampler;
@group(1) @binding(5) var metal_map: texture_2d<f32>;
@group(1) @binding(6) var metal_sampler: sampler;
@group(1) @binding(7) var normal_map: texture_2d<f32>;
@group(1) @binding(8) var normal_sampler: sampler;
@group(1) @binding(9) var occlusion_map: texture_2d<f32>;
@group(1) @binding(10) var occlusion_sampler: sampler;
@group(1) @binding(11) var game_texture_0: texture_2d<f32>;
@group(1) @binding(12) var game_sampler_0: sampler;
@group(1) @binding(13) var game_texture_1: texture_2d<f32>;
@group(1) @binding(14) var game_sampler_1: sampler;
@group(1) @binding(15) var game_texture_2: texture_2d<f32>;
@group(1) @binding(16) var game_sampler_2: sampler;

fn game_to_linear(color: vec3f) -> vec3f {
    return decoded(color);
}

fn uv_of(map: u32, uvs: vec4f) -> vec2f {
    let placement = material.maps[map];
    let uv = select(uvs.xy, uvs.zw, placement.details.z > 0.0);
    return placement.axes.xy * uv.x + placement.axes.zw * uv.y + placement.details.xy;
}

// Converts a texel from a color map to linear light. Only a map that a view has painted still needs decoding.
fn linear_texel(map: u32, texel: vec4f) -> vec4f {
    return select(texel, vec4(decoded(texel.rgb / max(texel.a, 1e-3)), texel.a), material.maps[map].details.w > 0.0);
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

// Returns the surface as the material describes it, before its other maps are applied.
fn plain_surface(in: Fragment, is_front: bool) -> game_Surface {
    var out: game_Surface;
    out.position = in.position + eye.position.xyz;
    out.to_eye = select(-eye.forward.xyz, unit(-in.position), eye.forward.w > 0.0);
    out.uv = in.uvs.xy;
    out.pixel = in.clip.xy;
    out.depth = dot(in.position, eye.forward.xyz);
    out.is_front = is_front;

    let face = unit(cross(unit(dpdx(in.position)), unit(dpdy(in.position))));
    let is_flat = all(in.normal.xyz == vec3(0.0));
    out.normal = select(unit(in.normal.xyz) * select(-1.0, 1.0, is_front), face * sign(dot(face, out.to_eye)), is_flat);

    // With multisampling, a pixel's center may lie outside the triangle, where the vertex color is extrapolated.
    out.color = material.color * saturate(in.color);
    if HAS_COLOR_MAP {
        out.color *= linear_texel(0u, textureSample(color_map, color_sampler, uv_of(0u, in.uvs)));
    }

    out.metallic = material.factors.x;
    out.roughness = material.factors.y;
    out.emissive = material.emissive.rgb;
    out.occlusion = 1.0;
    return out;
}

// Applies the material's other maps, and then the game's shader.
fn finished_surface(in: Fragment, plain: game_Surface) -> game_Surface {
    var out = plain;
    if HAS_OTHER_MAPS {
        let side = select(-1.0, 1.0, plain.is_front);
        let factors = textureSample(metal_map, metal_sampler, uv_of(2u, in.uvs));
        out.metallic *= factors.b;
        out.roughness *= factors.g;
        out.emissive *= linear_texel(1u, textureSample(emissive_map, emissive_sampler, uv_of(1u, in.uvs))).rgb;
        out.normal = bumped(in, plain.normal * side) * side;
        out.occlusion = mix(1.0, textureSample(occlusion_map, occlusion_sampler, uv_of(4u, in.uvs)).r, material.factors.z);
    }

    if HAS_SHADER {
        out = game_set_surface(out);
        out.normal = unit(out.normal);
    }

    out.metallic = saturate(out.metallic);
    out.roughness = clamp(out.roughness, 0.05, 1.0);
    return out;
}

// The fragment shader of a pass that writes only depth.
@fragment
fn cut_out(in: Fragment, @builtin(front_facing) is_front: bool) {
    if finished_surface(in, plain_surface(in, is_front)).color.a < material.factors.w && IS_MASKED {
        discard;
    }
}

// Returns the sky's light behind fog, and how much of the background that sky covers. Thin fog shows a blurred and
// dimmed sky, or else the sun would shine through walls.
fn sky_in_fog(way: vec3f, thickness: f32) -> vec4f {
    let behind = sky_toward(way, 8.0 * (1.0 - thickness));
    if has_hdr_sky() {
        return vec4(min(exposed(behind.rgb).rgb, vec3(1.0 / (1.0001 - thickness))), 1.0);
    }
    return behind;
}

// Returns `light` as the target holds it, and the share of it that is still to be tone mapped.
fn exposed(light: vec3f) -> vec4f {
    // Of a NaN and a number, `max` and `min` give the number on most devices.
    let scaled = min(max(light * scenery.settings.z, vec3(0.0)), vec3(BRIGHTEST));
    if scenery.settings.w > 0.0 {
        return vec4(tone_mapped(scaled, scenery.counts.z), 0.0);
    }
    return vec4(scaled, 1.0);
}

@fragment
fn paint_mesh(in: Fragment, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    var opacity = in.normal.w;
    if IS_OVERLAY {
        opacity = in.tangent.x / max(in.tangent.y, 1e-6);
    }
    return painted(in, is_front, opacity, material.blending.x);
}

// Returns a surface's light, with the fog. A blended surface has the opacity `share`, times its color's alpha if
// `uses_alpha` is 1.
fn painted(in: Fragment, is_front: bool, share: f32, uses_alpha: f32) -> vec4f {
    let plain = plain_surface(in, is_front);
    var surface = finished_surface(in, plain);
    if IS_OVERLAY && share <= 0.0 {
        discard;
    }
    var light = vec4(min(max(surface.color.rgb, vec3(0.0)), vec3(BRIGHTEST)), 0.0);
    if !IS_UNLIT {
        // A texture of one texel holds zero, so this one holds the light that is lost.
        surface.occlusion *= select(1.0 - at_pixel(screen_occlusion, in.clip.xy), 1.0, IS_BLENDED && !IS_OVERLAY);
        light = exposed(radiance(surface, Receiver(in.position, plain.normal)));
    }

    if IS_MASKED && surface.color.a < material.factors.w {
        discard;
    }

    let thickness = smoothstep(0.0, 1.0, (length(in.position) - scenery.settings.x) * scenery.settings.y) * scenery.fog_color.a;
    var coverage = material.blending.y;
    if thickness > 0.0 {
        // The thicker the fog is, the more it takes on the sky behind it, so that the furthest things leave no outline. A
        // blended surface lets that sky through. An additive surface fades to nothing, and not to the fog's color.
        let sky = sky_in_fog(way_of_pixel(in.clip.xy), thickness);
        var fog = vec4(scenery.fog_color.rgb, 0.0) * (1.0 - thickness * sky.a);
        if !IS_BLENDED {
            fog += vec4(sky.rgb, f32(has_hdr_sky())) * thickness;
        }
        light = mix(light, fog * material.blending.y, thickness);
        coverage *= 1.0 - thickness * thickness * sky.a;
    }

    if IS_BLENDED {
        let opacity = mix(1.0, saturate(surface.color.a), uses_alpha) * saturate(share);
        return vec4(light.rgb, coverage) * opacity;
    }
    return vec4(light.rgb, max(light.a, scenery.settings.w));
}

// Returns the direction of the sky that is behind a pixel.
fn way_of_pixel(pixel: vec2f) -> vec3f {
    let point = pixel / scenery.screen.xy * 2.0 - 1.0;
    return normalize(scenery.middle.xyz + scenery.right.xyz * point.x - scenery.up.xyz * point.y);
}

@fragment
fn paint_sky(in: Corner) -> @location(0) vec4f {
    let light = sky_toward(way_of_pixel(in.clip.xy), 0.0);
    if has_hdr_sky() {
        return vec4(exposed(light.rgb).rgb, 1.0);
    }
    return light;
}
