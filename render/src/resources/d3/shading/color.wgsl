// Conversions between sRGB-encoded colors and linear light, and tone mapping.

const NEUTRAL = 0u;
const FILMIC = 1u;

fn decoded(color: vec3f) -> vec3f {
    return select(pow((color + 0.055) / 1.055, vec3(2.4)), color / 12.92, color <= vec3(0.04045));
}

fn encoded(light: vec3f) -> vec3f {
    let it = saturate(light);
    return select(1.055 * (pow(it, vec3(1.0 / 2.4)) - 1.0) + 1.0, it * 12.92, it <= vec3(0.0031308));
}

fn tone_mapped(light: vec3f, curve: u32) -> vec3f {
    if curve == NEUTRAL {
        let least = min(light.r, min(light.g, light.b));
        let lowered = light - select(0.04, least - 6.25 * least * least, least < 0.08);
        let peak = max(max(lowered.r, max(lowered.g, lowered.b)), 0.76);
        let eased = 1.0 - 0.0576 / (peak - 0.52);
        return mix(vec3(eased), lowered * eased / peak, 1.0 / (0.15 * (peak - eased) + 1.0));
    } else if curve == FILMIC {
        let it = light * 0.7;
        return saturate(it * (2.51 * it + 0.03) / (it * (2.43 * it + 0.59) + 0.14));
    }
    return saturate(light);
}
