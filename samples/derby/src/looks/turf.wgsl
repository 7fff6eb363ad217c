// Grass that is mown in stripes, with worn patches and tufts.

const STRIPE = 6.0;
const DARK = vec3(0.045, 0.25, 0.05);
const LIGHT = vec3(0.08, 0.36, 0.07);

fn random(cell: vec2f) -> f32 {
    let bits = vec2u(cell + 4096.0) * vec2(1597334673u, 3812015801u);
    return f32(((bits.x ^ bits.y) * 1597334673u) >> 16u) / 65535.0;
}

// Returns smooth noise from -0.5 to 0.5, which fades out where it would be finer than a pixel.
fn noise(point: vec2f) -> f32 {
    let cell = floor(point);
    let across = smoothstep(vec2(0.0), vec2(1.0), point - cell);
    let near = mix(random(cell), random(cell + vec2(1.0, 0.0)), across.x);
    let far = mix(random(cell + vec2(0.0, 1.0)), random(cell + 1.0), across.x);
    return (mix(near, far, across.y) - 0.5) * saturate(1.2 - length(fwidth(point)));
}

fn set_surface(surface: Surface) -> Surface {
    let ground = surface.position.xz;
    let stripe = smoothstep(-0.06, 0.06, sin(ground.y * 3.14159 / STRIPE));
    let tufts = 0.25 * noise(ground * 0.35) + 0.2 * noise(ground * 2.5) + 0.45 * noise(ground * 13.0);

    var grass = surface;
    grass.color = vec4(mix(DARK, LIGHT, stripe) * (1.0 + tufts), 1.0);
    return grass;
}
