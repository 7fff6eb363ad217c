// Shadow tests, against the cascades of a directional light and the maps of point lights and spotlights.

// The normal offset, in texels: how far a point is moved off its surface for a shadow test, so that it does not shadow
// itself.
const LIFT = 3.0;

// A point on a triangle, measured from the camera, with the normal that no normal map has changed.
struct Receiver {
    position: vec3f,
    normal: vec3f,
}

// Returns the fraction of a light that reaches a point of its clip space. A tent filter five texels wide is made of nine
// taps, each of which is placed so that the sampler's own filtering weighs four texels.
fn unshaded(maps: texture_depth_2d_array, layer: i32, clip: vec3f) -> f32 {
    let side = f32(textureDimensions(maps).x);
    let point = (clip.xy * vec2(0.5, -0.5) + 0.5) * side + 0.5;
    let corner = floor(point) - 0.5;
    let share = fract(point);
    var weights = array(4.0 - 3.0 * share, vec2(7.0), 1.0 + 3.0 * share);
    var offsets = array((3.0 - 2.0 * share) / weights[0] - 2.0, (3.0 + share) / 7.0, share / weights[2] + 2.0);

    var sum = 0.0;
    for (var row = 0; row < 3; row++) {
        for (var column = 0; column < 3; column++) {
            let uv = (corner + vec2(offsets[column].x, offsets[row].y)) / side;
            sum += weights[column].x * weights[row].y * textureSampleCompareLevel(maps, shadow_sampler, uv, layer, clip.z);
        }
    }
    return sum / 144.0;
}

// Returns a point's offset for a shadow test, in texels. It is smaller where the light falls straight on the surface,
// so that shadows stay attached to their casters.
fn lift(receiver: Receiver, to_light: vec3f) -> vec3f {
    let facing = dot(receiver.normal, to_light);
    return receiver.normal * LIFT * sqrt(saturate(1.0 - facing * facing)) + to_light * 0.5;
}

// Returns the unshadowed fraction of a directional light. Shadows fade out over the last tenth of their range.
fn sunlight(receiver: Receiver, to_light: vec3f) -> f32 {
    let depth = dot(receiver.position, eye.forward.xyz);
    let last = scenery.counts.y - 1u;
    let passed = vec4u(vec4(depth) > scenery.cascade_ends) * vec4u(vec4(0u, 1u, 2u, 3u) < vec4(last));
    let cascade = passed.x + passed.y + passed.z;
    let point = receiver.position + lift(receiver, to_light) * scenery.cascade_texels[cascade];
    let light = unshaded(cascade_shadows, i32(cascade), (scenery.cascades[cascade] * vec4(point, 1.0)).xyz);
    return mix(light, 1.0, saturate(depth / scenery.cascade_ends[last] * 10.0 - 9.0));
}

// Returns the right, up and forward axes of a shadow map that looks along `way`.
fn basis(way: vec3f) -> mat3x3f {
    let right = normalize(cross(way, select(vec3(0.0, 1.0, 0.0), vec3(0.0, 0.0, 1.0), abs(way.y) > 0.9)));
    return mat3x3(right, cross(right, way), way);
}

// Returns the unshadowed fraction of a point light or a spotlight, choosing the cube face if it has six maps.
fn lamplight(receiver: Receiver, light: Lamp, to_light: vec3f, distance: f32) -> f32 {
    let offset = receiver.position - light.position.xyz + lift(receiver, to_light) * light.shadows.z * distance;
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
