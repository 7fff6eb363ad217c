struct Uniforms {
    threshold: f32,
}

// Keeps what is brighter than the threshold, and more of it the brighter it is.
fn paint(surface: Surface) -> vec4f {
    let brightness = max(surface.color.r, max(surface.color.g, surface.color.b));
    return surface.color * saturate((brightness - uniforms.threshold) / (1.0 - uniforms.threshold));
}
