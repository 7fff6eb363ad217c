// glTF's metallic-roughness model of light. Names that start with `game_` lose that prefix, and a game's shader sees them.

const DIELECTRIC = vec3(0.04);

struct game_Surface {
    position: vec3f,
    normal: vec3f,
    to_eye: vec3f,
    uv: vec2f,
    color: vec4f,
    metallic: f32,
    roughness: f32,
    emissive: vec3f,
    occlusion: f32,
    pixel: vec2f,
    depth: f32,
    is_front: bool,
}

struct game_Light {
    direction: vec3f,
    color: vec3f,
    shadow: f32,
}

// Returns the light that a surface reflects toward the camera from one light: the BRDF times the cosine.
fn game_standard_light(surface: game_Surface, light: game_Light) -> vec3f {
    let halfway = unit(light.direction + surface.to_eye);
    let lit = saturate(dot(surface.normal, light.direction));
    let seen = max(abs(dot(surface.normal, surface.to_eye)), 1e-4);
    let aligned = saturate(dot(surface.normal, halfway));

    let spread = pow(surface.roughness, 4.0);
    let peak = aligned * aligned * (spread - 1.0) + 1.0;
    let facets = spread / (PI * peak * peak);
    let hidden = lit * sqrt(mix(seen * seen, 1.0, spread)) + seen * sqrt(mix(lit * lit, 1.0, spread));

    let grazing = pow(1.0 - min(abs(dot(surface.to_eye, halfway)), 0.9999), 5.0);
    let mirrored = mix(mix(DIELECTRIC, surface.color.rgb, surface.metallic), vec3(1.0), grazing);
    let diffuse = surface.color.rgb * (1.0 - DIELECTRIC) * (1.0 - surface.metallic);
    return (diffuse * (1.0 - grazing) / PI + mirrored * facets * 0.5 / hidden) * lit * light.color * light.shadow;
}

// Returns the ambient light from a direction, blurred as a surface of this roughness reflects it.
fn game_sky_light(direction: vec3f, roughness: f32) -> vec3f {
    let way = unit(direction);
    if scenery.light_above.w > 0.0 {
        let level = saturate(roughness) * ROUGHEST_LEVEL;
        return textureSampleLevel(filtered_sky, sky_sampler, equirectangular(way), level).rgb * scenery.light_above.w;
    }

    let height = mix(smoothstep(-1.0, 1.0, way.y / (0.05 + roughness)), way.y * 0.5 + 0.5, saturate(roughness));
    return mix(scenery.light_below.rgb, scenery.light_above.rgb, height);
}

// Returns the ambient light that a surface reflects, when it has this `reflectance` seen straight on and scatters this
// share of what enters it. Light that bounces between facets is counted too, so a white surface loses none.
fn bounced(reflectance: vec3f, albedo: vec3f, response: vec2f, mirrored: vec3f, around: vec3f) -> vec3f {
    let once = reflectance * response.x + response.y;
    let missing = 1.0 - response.x - response.y;
    let mean = reflectance + (1.0 - reflectance) / 21.0;
    let again = missing * once * mean / (1.0 - missing * mean);
    return once * mirrored + (again + albedo * (1.0 - once - again)) * around;
}

fn game_standard_ambient(surface: game_Surface) -> vec3f {
    let way = mix(reflect(-surface.to_eye, surface.normal), surface.normal, surface.roughness * surface.roughness);
    let mirrored = game_sky_light(way, surface.roughness);
    let around = game_sky_light(surface.normal, 1.0);

    // Karis's fit to the integral of the specular BRDF: a factor on the reflectance, and an offset.
    let fit = surface.roughness * vec4(-1.0, -0.0275, -0.572, 0.022) + vec4(1.0, 0.0425, 1.04, -0.04);
    let grazing = min(fit.x * fit.x, exp2(-9.28 * saturate(dot(surface.normal, surface.to_eye)))) * fit.x + fit.y;
    let response = vec2(-1.04, 1.04) * grazing + fit.zw;

    let paint = bounced(DIELECTRIC, surface.color.rgb, response, mirrored, around);
    let metal = bounced(surface.color.rgb, vec3(0.0), response, mirrored, around);
    return mix(paint, metal, surface.metallic) * surface.occlusion;
}

fn from_lamp(surface: game_Surface, receiver: Receiver, lamp: Lamp) -> vec3f {
    var to_light = -lamp.direction.xyz;
    var share = 1.0;
    var span = 0.0;
    if lamp.position.w > 0.0 {
        span = max(length(lamp.position.xyz - receiver.position), 1e-4);
        to_light = (lamp.position.xyz - receiver.position) / span;
        let cone = saturate(dot(-to_light, lamp.direction.xyz) * lamp.color.w + lamp.direction.w);
        share = cone * cone * saturate(1.0 - pow(min(span / lamp.position.w, 1.0), 4.0)) / (span * span);
    }

    // A game's own lighting may reach round to the side that faces away.
    let is_facing = dot(surface.normal, to_light) > 0.0;
    if share <= 0.0 || !(is_facing || HAS_SHADER) {
        return vec3(0.0);
    }

    var shadow = 1.0;
    if lamp.shadows.x > 0.0 {
        if lamp.position.w > 0.0 {
            shadow = lamplight(receiver, lamp, to_light, span);
        } else {
            shadow = sunlight(receiver, to_light);
        }
    }
    return game_direct_light(surface, game_Light(to_light, lamp.color.rgb * share, shadow));
}

// Returns all the light that leaves a surface toward the camera.
fn radiance(surface: game_Surface, receiver: Receiver) -> vec3f {
    var light = game_ambient_light(surface) + surface.emissive;
    for (var number = 0u; number < scenery.counts.x; number++) {
        light += from_lamp(surface, receiver, scenery.lights[number]);
    }
    return light;
}
