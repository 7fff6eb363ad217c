// Tiled tints a texel as if it lay on white, and then gives it its opacity back. So soft edges and shadows are
// paler on a tinted layer.
fn paint(surface: Surface) -> vec4f {
    let opacity = surface.color.a / max(surface.tint.a, 1e-6);
    return vec4((surface.color.rgb + surface.tint.rgb * (1.0 - opacity)) * opacity, surface.color.a);
}
