//! Imports what a model's nodes hold: meshes, skins, cameras and lights.

use fanlight_render::{
    Color,
    d3::{Fit, Lens, Light3d, LightKind},
    glam::{Affine3A, Mat4, Vec3},
    internal::least_stretch,
};
use gltf::json::{
    self, Index, Node,
    extensions::scene::khr_lights_punctual::{Light, Type},
};
use rustc_hash::FxHashMap;

use super::{
    Fallible,
    data::Data,
    extras, item, known,
    materials::Materials,
    meshes,
    nodes::{Hierarchy, PlacedNode},
    within,
};
use crate::{
    base::warning,
    data::{prefab::Import, reflect::Value},
    objects::{Deformer, Model},
};

/// The intensity at which a light with no range is cut off.
const FAINTEST: f32 = 0.004;
/// The lumens in a watt of light, by which Blender multiplies its lights when it exports physical units.
const LUMENS_PER_WATT: f32 = 683.0;
/// A file is in physical units if it has a sun of this many lux, or a lamp of this many candela. In the engine's own units,
/// either would turn a scene white.
const PHYSICAL_SUN: f32 = 50.0;
const PHYSICAL_LAMP: f32 = 500.0;
/// The brightest that a physical sun becomes, in the engine's units. Real daylight is brighter, and a camera stops down.
const BRIGHTEST_SUN: f32 = 5.0;
/// The ratio of the far plane's distance to the near plane's, for a camera that gives no far plane.
const DEEPEST_VIEW: f32 = 1e6;
/// An estimate of the memory that a prefab takes for each object.
const OBJECT_BYTES: usize = 2048;
/// An estimate of the memory that a prefab takes for each joint, bind matrix and morph weight.
const ITEM_BYTES: usize = 512;

struct Objects<'a> {
    data: &'a Data<'a>,
    hierarchy: &'a Hierarchy,
    materials: Materials<'a>,
    /// The factor that converts the file's intensities to the engine's.
    light_scale: f32,
    /// A model for each primitive of each mesh that has been loaded, by the mesh's index.
    models: FxHashMap<usize, Vec<Model>>,
}

/// Attaches the objects of every node that is in the scene.
pub(super) fn attach_all(data: &Data, hierarchy: &Hierarchy, import: &mut Import) -> Fallible<()> {
    let mut objects = Objects {
        data,
        hierarchy,
        materials: Materials::new(data),
        light_scale: light_scale(lights(data.root)),
        models: FxHashMap::default(),
    };
    for (number, node) in data.root.nodes.iter().enumerate() {
        if let Some(placed) = hierarchy.get(number) {
            objects.attach(node, placed, import).map_err(within("node", number))?;
        }
    }

    let scene = data.root.scenes.get(data.root.scene.map_or(0, |scene| scene.value()));
    if let Some(extras) = extras::read(data, scene.map(|scene| &scene.extras))? {
        import.attach(0, &extras, &[]);
    }
    Ok(())
}

/// Returns the number of morph targets in a mesh.
pub(super) fn morphs(mesh: &json::Mesh) -> usize {
    mesh.primitives.iter().flat_map(|it| &it.targets).map(Vec::len).max().unwrap_or(0)
}

impl Objects<'_> {
    fn attach(&mut self, node: &Node, placed: &PlacedNode, import: &mut Import) -> Fallible<()> {
        let root = self.data.root;
        if let Some(mesh) = node.mesh {
            self.load(mesh)?;
            let models = &self.models[&mesh.value()];
            self.data.reserve(models.len(), OBJECT_BYTES)?;
            models.iter().for_each(|model| import.attach(placed.number, model, &[]));
            self.deform(node, &root.meshes[mesh.value()], models, placed, import)?;
        }

        let of_mesh = node.mesh.map(|mesh| &root.meshes[mesh.value()].extras);
        if let Some(extras) = extras::read(self.data, of_mesh.into_iter().chain([&node.extras]))? {
            import.attach(placed.number, &extras, &[]);
        }

        if let Some(camera) = node.camera {
            let lens =
                lens(item(&root.cameras, camera, "camera")?).map_err(within("camera", camera.value()))?;
            import.attach(placed.number, &lens, &[]);
        }

        if let Some(index) =
            node.extensions.as_ref().and_then(|it| Some(it.khr_lights_punctual.as_ref()?.light))
        {
            let all = lights(root);
            let light = light(item(all, index, "light")?, &placed.world, self.light_scale)
                .map_err(within("light", index.value()))?;
            import.attach(placed.number, &light, &[]);
        }
        Ok(())
    }

    /// Imports a mesh's primitives into `models`, unless they are there already.
    fn load(&mut self, index: Index<json::Mesh>) -> Fallible<()> {
        if self.models.contains_key(&index.value()) {
            return Ok(());
        }

        let primitives = &item(&self.data.root.meshes, index, "mesh")?.primitives;
        let mut models = Vec::new();
        for primitive in primitives {
            let mesh = meshes::mesh(self.data, primitive).map_err(within("mesh", index.value()))?;
            if let Some(mesh) = mesh {
                models.push(Model::new(mesh, self.materials.get(primitive.material)?));
            }
        }

        if models.len() < primitives.len() {
            warning!(
                "{}: the points and lines of mesh {index} are left out",
                self.data.file.path().display()
            );
        }
        self.models.insert(index.value(), models);
        Ok(())
    }

    /// Attaches a `Deformer` if the node has a skin or its mesh has morph targets.
    fn deform(
        &self,
        node: &Node,
        mesh: &json::Mesh,
        models: &[Model],
        placed: &PlacedNode,
        import: &mut Import,
    ) -> Fallible<()> {
        // A node's weights override its mesh's.
        let mut weights = Vec::from_iter(
            node.weights.iter().chain(&mesh.weights).take(1).flatten().copied().take(morphs(mesh)),
        );
        weights.resize(morphs(mesh), 0.0);
        let mut deformer = Deformer::default().with_weights(weights);

        let mut joints = Vec::new();
        if let Some(index) = node.skin {
            let skin = item(&self.data.root.skins, index, "skin")?;
            let needed = models.iter().map(|model| model.mesh.joints()).max().unwrap_or(0);
            if needed > skin.joints.len() {
                return Err(format!(
                    "joint {} is out of range: skin {index} has {}",
                    needed - 1,
                    skin.joints.len()
                )
                .into());
            }

            for &joint in &skin.joints {
                item(&self.data.root.nodes, joint, "node").map_err(within("skin", index.value()))?;
                joints.push(
                    self.hierarchy.get(joint.value()).map_or(Value::None, |joint| import.link(joint.number)),
                );
            }

            let binds = skin
                .inverse_bind_matrices
                .map(|it| self.data.read(it, |it| Affine3A::from_mat4(Mat4::from_cols_array(&it))));
            deformer.inverse_binds =
                binds.transpose().map_err(within("skin", index.value()))?.unwrap_or_default();
        }

        let items = joints.len() + deformer.inverse_binds.len() + deformer.weights.len();
        self.data.reserve(items, ITEM_BYTES)?;
        if items > 0 {
            import.attach(placed.number, &deformer, &[("joints", Value::List(joints))]);
        }
        Ok(())
    }
}

fn lens(camera: &json::Camera) -> Fallible<Lens> {
    Ok(match (known(camera.type_, "type")?, &camera.perspective, &camera.orthographic) {
        (json::camera::Type::Perspective, Some(it), _) => {
            let lens =
                Lens::perspective(it.yfov).with_range(it.znear, it.zfar.unwrap_or(it.znear * DEEPEST_VIEW));
            it.aspect_ratio
                .map_or(lens.with_fit(Fit::Height, lens.aspect), |aspect| lens.with_fit(Fit::AtLeast, aspect))
        }
        (json::camera::Type::Orthographic, _, Some(it)) => Lens::orthographic(2.0 * it.ymag.abs())
            .with_range(it.znear, it.zfar)
            .with_fit(Fit::AtLeast, (it.xmag / it.ymag).abs()),
        _ => return Err("it lacks the settings for its type".into()),
    })
}

fn lights(root: &json::Root) -> &[Light] {
    let extension = root.extensions.as_ref().and_then(|it| it.khr_lights_punctual.as_ref());
    extension.map_or(&[], |it| &it.lights)
}

/// Returns the factor that gives a file's lights a usable brightness, and keeps their proportions.
fn light_scale(lights: &[Light]) -> f32 {
    let brightest = |is_sun: bool| {
        let alike =
            lights.iter().filter(|it| matches!(known(it.type_, "type"), Ok(Type::Directional)) == is_sun);
        alike.map(|it| it.intensity).fold(0.0, f32::max)
    };

    let sun = brightest(true);
    if sun < PHYSICAL_SUN && brightest(false) < PHYSICAL_LAMP {
        1.0
    } else {
        LUMENS_PER_WATT.recip().min(BRIGHTEST_SUN / sun)
    }
}

fn light(light: &Light, world: &Affine3A, scale: f32) -> Fallible<Light3d> {
    let intensity = light.intensity * scale;
    let color = Color::from_linear(Vec3::from(light.color).extend(1.0));
    // glTF gives the range in meters, whereas the engine scales the range with the node.
    let range = light.range.unwrap_or((intensity / FAINTEST).sqrt()) / least_stretch(world).max(1e-6);

    let mut point = Light3d::point(color, intensity, range);
    match (known(light.type_, "type")?, &light.spot) {
        (Type::Directional, _) => return Ok(Light3d::directional(color, intensity)),
        (Type::Point, _) => {}
        (Type::Spot, Some(spot)) => {
            point.kind = LightKind::Spot(spot.inner_cone_angle, spot.outer_cone_angle)
        }
        (Type::Spot, None) => return Err("it lacks its cone".into()),
    }
    Ok(point)
}
