struct Uniforms {
    gain: vec3f,
    contrast: f32,
    saturation: f32,
}

// Applies the gain, then the contrast, then the saturation, to a premultiplied color.
fn paint(surface: Surface) -> vec4f {
    let alpha = surface.color.a;
    var color = surface.color.rgb * uniforms.gain;
    color = mix(vec3(0.5 * alpha), color, uniforms.contrast);
    color = mix(vec3(dot(color, vec3(0.2126, 0.7152, 0.0722))), color, uniforms.saturation);
    // Additive blending on a transparent background leaves channels above alpha, and those must not be cut down.
    return vec4(clamp(color, vec3(0.0), max(vec3(alpha), surface.color.rgb)), alpha);
}
