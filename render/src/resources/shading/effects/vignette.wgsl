struct Uniforms {
    color: vec4f,
    start: f32,
}

fn paint(surface: Surface) -> vec4f {
    let outward = length(surface.uv - 0.5) / length(vec2(0.5));
    let veil = uniforms.color * smoothstep(uniforms.start, 1.0, outward);
    return veil + surface.color * (1.0 - veil.a);
}
