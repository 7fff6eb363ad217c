// Rippling water, which is clear in the shallows and has foam along the shore.

const DEEP = vec3(0.01, 0.13, 0.2);

fn set_surface(surface: Surface) -> Surface {
    let at = surface.position.xz;
    let ripple = sin(at * 2.1 + sin(at.yx * 1.3 - time()) * 1.5 + time() * 1.7);
    let thickness = scene_depth(surface.pixel) - surface.depth;
    let foam = 1.0 - smoothstep(0.08, 0.2, thickness + ripple.x * 0.05);

    var water = surface;
    water.normal = vec3(ripple.x * 0.05, 1.0, ripple.y * 0.05);
    water.color = mix(vec4(DEEP, 1.0 - exp(-0.9 * thickness)), vec4(0.8), foam);
    water.roughness = mix(0.12, 1.0, foam);
    return water;
}
