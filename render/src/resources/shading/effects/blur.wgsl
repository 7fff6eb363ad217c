struct Uniforms {
    direction: vec2f,
    // The standard deviation, in texels.
    deviation: f32,
}

// One of the two passes of a separable Gaussian blur, along `direction`.
fn paint(surface: Surface) -> vec4f {
    let stride = uniforms.direction / surface.size;
    let sharpness = -0.5 / (uniforms.deviation * uniforms.deviation);
    let reach = 3.0 * uniforms.deviation;
    var sum = surface.color;
    var weights = 1.0;
    for (var away = 1.0; away <= reach; away += 1.0) {
        let weight = exp(away * away * sharpness);
        sum += (sample_nearest(surface.uv + stride * away) + sample_nearest(surface.uv - stride * away)) * weight;
        weights += 2.0 * weight;
    }
    return sum / weights;
}
