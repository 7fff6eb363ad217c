// The effect that turns a 3D view's light into colors. `scenery.wgsl` says what the alpha channel holds.

struct Uniforms {
    curve: u32,
    has_coverage: u32,
}

fn paint(surface: Surface) -> vec4f {
    let light = max(surface.color.rgb, vec3(0.0));
    let alpha = saturate(surface.color.a);
    if uniforms.has_coverage == 0u {
        return vec4(encoded(mix(saturate(light), tone_mapped(light, uniforms.curve), alpha)), 1.0);
    }

    // Additive light has no coverage, so its own brightness stands in for the alpha that it was multiplied by.
    let factor = clamp(max(alpha, max(light.r, max(light.g, light.b))), 1e-4, 1.0);
    return vec4(encoded(light / factor) * factor, alpha);
}
