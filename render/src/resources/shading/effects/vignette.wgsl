struct Uniforms {
    color: vec4f,
    start: f32,
}

// Blends a color over the picture, more strongly toward the corners.
fn paint(surface: Surface) -> vec4f {
    let outward = length(surface.uv - 0.5) / length(vec2(0.5));
    let overlay = uniforms.color * smoothstep(uniforms.start, 1.0, outward);
    return overlay + surface.color * (1.0 - overlay.a);
}
