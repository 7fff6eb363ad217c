// The vertex shaders for the meshes of `list/d3`.
//
// Positions are along the world's axes, but measured from the camera, which keeps them precise far from the origin.

override IS_SKINNED: bool;
// Whether a game's shader is joined to this one.
override HAS_SHADER: bool;
override IS_TERRAIN: bool;

const DATA_SIDE = 2048u;
// The width in world units of one copy of a terrain's textures.
const TERRAIN_TILE = 4.0;

struct Eye {
    to_clip: mat4x4f,
    // xyz: the position. w: the scene's time.
    position: vec4f,
    // xyz: the direction that the camera looks in. w: whether the view is in perspective.
    forward: vec4f,
}

struct Placement {
    axes: vec4f,
    // xy: the uv offset. z: whether the map uses the second uvs. w: whether the shader must decode sRGB.
    details: vec4f,
}

struct Material {
    color: vec4f,
    // rgb: the emitted light. w: the normal map's scale.
    emissive: vec4f,
    // Metallic, roughness, the strength of occlusion, and the mask's cutoff.
    factors: vec4f,
    // x: whether the color's alpha lets anything through. y: whether the surface covers what is behind, or only adds.
    // z: the furthest that a game's shader may move a vertex.
    blending: vec4f,
    maps: array<Placement, 5>,
}

@group(0) @binding(0) var<uniform> eye: Eye;
@group(0) @binding(1) var poses: texture_2d<f32>;
@group(1) @binding(0) var<uniform> material: Material;
@group(2) @binding(0) var morphs: texture_2d<f32>;

struct Vertex {
    @location(0) position: vec3f,
    // Zero if the mesh is flat shaded.
    @location(1) normal: vec3f,
    @location(2) uvs: vec4f,
    @location(3) color: vec4f,
    // Zero if the tangent is to be derived from the uvs.
    @location(4) tangent: vec4f,
}

struct Instance {
    @location(5) x: vec4f,
    @location(6) y: vec4f,
    @location(7) z: vec4f,
    @location(8) tint: vec4f,
    // The offset of the pose. Terrain has its layer's number here, and a decal has the cosines of its two angles.
    @location(9) pose: u32,
    @location(13) layers: u32,
}

struct Skin {
    @location(10) joints: vec4u,
    @location(11) weights: vec4f,
    // The texel at which this vertex's morph targets begin, and how many targets there are.
    @location(12) morphs: vec2u,
}

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    // xyz: the normal. w: the tint's opacity.
    @location(1) normal: vec4f,
    @location(2) uvs: vec4f,
    @location(3) color: vec4f,
    // Terrain has the weight of its layer in x, and the sum of the weights up to that layer in y.
    @location(4) tangent: vec4f,
    @location(5) @interpolate(flat, either) layers: u32,
}

// A vertex as a game's shader sees it.
struct game_Vertex {
    position: vec3f,
    normal: vec3f,
    uv: vec2f,
    color: vec4f,
    local: vec3f,
    origin: vec3f,
}

fn game_time() -> f32 {
    return eye.position.w;
}

// Transforms `vertex` by the matrix that has the rows `x`, `y` and `z`.
fn moved(vertex: Vertex, x: vec4f, y: vec4f, z: vec4f) -> Vertex {
    let rows = mat3x3(x.xyz, y.xyz, z.xyz);
    // Normals need the inverse transpose, which equals the cofactor matrix except for its scale and its sign.
    let cofactors = mat3x3(cross(y.xyz, z.xyz), cross(z.xyz, x.xyz), cross(x.xyz, y.xyz));
    let handedness = select(1.0, -1.0, dot(x.xyz, cofactors[0]) < 0.0);
    var out = vertex;
    out.position = vertex.position * rows + vec3(x.w, y.w, z.w);
    out.normal = unit(vertex.normal * cofactors) * handedness;
    out.tangent = vec4(unit(vertex.tangent.xyz * rows), vertex.tangent.w * handedness);
    return out;
}

fn placed(vertex: Vertex, instance: Instance) -> Fragment {
    let origin = vec3(instance.x.w, instance.y.w, instance.z.w) - eye.position.xyz;
    var it = moved(vertex, vec4(instance.x.xyz, origin.x), vec4(instance.y.xyz, origin.y), vec4(instance.z.xyz, origin.z));
    let scales = sqrt(instance.x.xyz * instance.x.xyz + instance.y.xyz * instance.y.xyz + instance.z.xyz * instance.z.xyz);
    if IS_TERRAIN {
        let numbers = vec4(0u, 1u, 2u, 3u);
        let own = dot(vertex.color, vec4f(numbers == vec4(instance.pose)));
        it.tangent = vec4(own, dot(vertex.color, vec4f(numbers <= vec4(instance.pose))), 0.0, 0.0);
        it.uvs = vec4(vertex.position.xz * scales.xz / TERRAIN_TILE, vertex.uvs.zw);
        it.color = vec4(1.0);
    }
    it.color *= vec4(decoded(instance.tint.rgb), 1.0);

    if HAS_SHADER {
        let in_world = it.position + eye.position.xyz;
        let changed = game_move_vertex(game_Vertex(in_world, it.normal, it.uvs.xy, it.color, vertex.position, origin + eye.position.xyz));
        // Culling allows for no more than the material's reach, which the node's scale applies to.
        let reach = material.blending.z * min(scales.x, min(scales.y, scales.z));
        let shift = changed.position - in_world;
        it.position += shift * min(1.0, reach / max(length(shift), 1e-12));
        it.normal = changed.normal;
        it.uvs = vec4(changed.uv, it.uvs.zw);
        it.color = changed.color;
    }

    return Fragment(eye.to_clip * vec4(it.position, 1.0), it.position, vec4(it.normal, instance.tint.a), it.uvs, it.color, it.tangent, instance.layers);
}

@vertex
fn place(vertex: Vertex, instance: Instance) -> Fragment {
    return placed(vertex, instance);
}

fn texel_at(number: u32) -> vec2u {
    return vec2(number % DATA_SIDE, number / DATA_SIDE);
}

// Returns one row of the weighted mean of a vertex's joint matrices. `places` holds that row's texel for each joint.
fn mean_row(places: vec4u, weights: vec4f) -> vec4f {
    return mat4x4(
        textureLoad(poses, texel_at(places.x), 0),
        textureLoad(poses, texel_at(places.y), 0),
        textureLoad(poses, texel_at(places.z), 0),
        textureLoad(poses, texel_at(places.w), 0),
    ) * weights;
}

@vertex
fn place_posed(vertex: Vertex, instance: Instance, skin: Skin) -> Fragment {
    let counts = vec2u(textureLoad(poses, texel_at(instance.pose), 0).xy);
    var it = vertex;
    for (var number = 0u; number < counts.y; number++) {
        let morph = textureLoad(poses, texel_at(instance.pose + 1u + 3u * counts.x + number), 0);
        if u32(morph.x) < skin.morphs.y {
            let start = skin.morphs.x + 2u * u32(morph.x);
            it.position += textureLoad(morphs, texel_at(start), 0).xyz * morph.y;
            it.normal += textureLoad(morphs, texel_at(start + 1u), 0).xyz * morph.y;
        }
    }
    if IS_SKINNED {
        let rows = instance.pose + 1u + 3u * skin.joints;
        it = moved(it, mean_row(rows, skin.weights), mean_row(rows + 1u, skin.weights), mean_row(rows + 2u, skin.weights));
    }
    return placed(it, instance);
}
