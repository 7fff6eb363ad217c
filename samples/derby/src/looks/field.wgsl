// A honeycomb of light, which thins out with height and has a pulse that runs up it.

const CELL = vec2(1.0, 1.732);

fn set_surface(surface: Surface) -> Surface {
    let along = dot(surface.position.xz, vec2(surface.normal.z, -surface.normal.x));
    let point = vec2(along, surface.position.y) * 0.8;

    // Two rectangular grids, half a cell apart, hold the hexagons' centers.
    let one = abs(fract(point / CELL) - 0.5) * CELL;
    let other = abs(fract(point / CELL + 0.5) - 0.5) * CELL;
    let offset = select(other, one, length(one) < length(other));
    let to_edge = 0.5 - max(offset.x, dot(offset, CELL * 0.5));
    let blur = length(fwidth(point));
    let line = (1.0 - smoothstep(0.0, 0.03 + blur, to_edge)) * 0.03 / (0.03 + blur);

    let strength = saturate(1.0 - (surface.position.y - 1.0) / 4.0);
    let pulse = 0.75 + 0.25 * sin(surface.position.y * 1.5 - time() * 3.14159);

    var field = surface;
    field.color.a = strength * strength * (0.1 + line * pulse);
    return field;
}
