// The passes that prepare a view's ambient light: filtering the sky, and screen-space ambient occlusion.

const GOLDEN_ANGLE = 2.39996323;
const OCCLUSION_SAMPLES = 12u;
// A point hides light only if it rises above a surface by more than the angle with this sine.
const LEAST_RISE = 0.15;
// The share of a gradient's saturation that its diffuse light loses. A painted blue sky has no clouds and no haze, and its
// own color would dye the whole scene.
const GRADIENT_FADING = 0.65;

// Paints one level of the filtered sky: the sky as a surface of that level's roughness reflects it, when seen straight on.
@fragment
fn filter_sky(in: Corner) -> @location(0) vec4f {
    let longitude = in.point.x * PI;
    let latitude = in.point.y * PI / 2.0;
    let way = vec3(sin(longitude) * cos(latitude), sin(latitude), -cos(longitude) * cos(latitude));
    let right = vec3(cos(longitude), 0.0, sin(longitude));
    let up = cross(right, way);

    let texels = f32(textureDimensions(panorama).x);
    let finest = log2(texels * abs(dpdx(in.point.x)) / 2.0);
    if in.number == 0u {
        return vec4(sky_toward(way, max(finest, 0.0)).rgb, 1.0);
    }

    // The samples are spread as GGX's facets are. Each reads a mipmap whose texels are as large as its share of the sky.
    let spread = pow(f32(in.number) / ROUGHEST_LEVEL, 4.0);
    let count = 8u << (2u * min(in.number, 3u));
    var sum = vec4(0.0);
    for (var number = 0u; number < count; number++) {
        let share = (f32(number) + 0.5) / f32(count);
        let squared = (1.0 - share) / (1.0 + (spread - 1.0) * share);
        let angle = f32(number) * GOLDEN_ANGLE;
        let facet = (right * cos(angle) + up * sin(angle)) * sqrt(1.0 - squared) + way * sqrt(squared);
        let weight = 2.0 * squared - 1.0;
        if weight <= 0.0 {
            break;
        }

        let peak = squared * (spread - 1.0) + 1.0;
        let solid_angle = 4.0 * PI * peak * peak / (spread * f32(count));
        let level = 0.5 * log2(solid_angle * texels * texels / (4.0 * PI * PI)) + 0.5;
        sum += vec4(sky_toward(reflect(-way, facet), max(level, 0.0)).rgb, 1.0) * weight;
    }
    let light = sum.rgb / sum.a;
    let fading = select(0.0, GRADIENT_FADING * spread, scenery.panorama_details.z == NO_PANORAMA);
    return vec4(mix(light, vec3(dot(light, vec3(0.2126, 0.7152, 0.0722))), fading), 1.0);
}

// Returns how many times larger the picture is at `depth` than at one meter.
fn spread_at(depth: f32) -> f32 {
    return select(1.0, depth, scenery.projection.z > 0.0);
}

// Returns the opaque point at a pixel, in meters to the right of the camera, above it and behind it.
fn point_at(pixel: vec2f) -> vec3f {
    let center = clamp(floor(pixel), vec2(0.0), scenery.screen.xy - 1.0) + 0.5;
    let depth = game_scene_depth(center);
    let in_picture = (center / scenery.screen.xy - 0.5) * vec2(2.0, -2.0) * scenery.lens.xy + scenery.lens.zw;
    return vec3(in_picture * spread_at(depth), -depth);
}

// Returns the step along a surface for a step of one pixel, from the neighbor that is less likely to be beyond an edge.
fn slope_at(pixel: vec2f, point: vec3f, stride: vec2f) -> vec3f {
    let after = point_at(pixel + stride) - point;
    let before = point - point_at(pixel - stride);
    let prefers_after = all(before == vec3(0.0)) || (abs(after.z) < abs(before.z) && any(after != vec3(0.0)));
    return select(before, after, prefers_after);
}

// Paints the share of the ambient light that nearby surfaces hide. Each pixel of a block of 4 by 4 turns the samples
// differently.
@fragment
fn find_occlusion(in: Corner) -> @location(0) vec4f {
    let pixel = in.clip.xy;
    if at_pixel(opaque_depths, pixel) == 0.0 {
        return vec4(0.0);
    }

    let point = point_at(pixel);
    let normal = unit(cross(unit(slope_at(pixel, point, vec2(0.0, 1.0))), unit(slope_at(pixel, point, vec2(1.0, 0.0)))));
    let radius = scenery.screen.z;
    let pixels_per_meter = scenery.screen.y / (2.0 * scenery.lens.y * spread_at(-point.z));
    let reach = min(radius * pixels_per_meter, scenery.screen.y / 4.0);
    let cell = vec2u(pixel) % 4u;
    let turn = f32((cell.x * 4u + cell.y) * 7u % 16u) / 16.0;

    var sum = 0.0;
    for (var number = 0u; number < OCCLUSION_SAMPLES; number++) {
        let angle = f32(number) * GOLDEN_ANGLE + turn * 2.0 * PI;
        let away = reach * (f32(number) + 1.0 - turn) / f32(OCCLUSION_SAMPLES);
        let offset = point_at(pixel + vec2(cos(angle), sin(angle)) * away) - point;
        let nearness = saturate(1.0 - dot(offset, offset) / (2.0 * radius * radius));
        sum += saturate(dot(normal, unit(offset)) - LEAST_RISE) * nearness;
    }
    return vec4(saturate(3.0 * sum / f32(OCCLUSION_SAMPLES)));
}

// Averages the occlusion over a block of 4 by 4, but not across edges.
@fragment
fn smooth_occlusion(in: Corner) -> @location(0) vec4f {
    let depth = game_scene_depth(in.clip.xy);
    var sum = vec2(0.0);
    for (var number = 0u; number < 16u; number++) {
        let pixel = in.clip.xy + vec2f(vec2(number % 4u, number / 4u)) - 2.0;
        let weight = saturate(1.0 - abs(game_scene_depth(pixel) - depth) / scenery.screen.z);
        sum += vec2(at_pixel(screen_occlusion, pixel), 1.0) * weight;
    }
    return vec4(sum.x / sum.y);
}
