use std::thread;

use fanlight::{Node, SceneError, prelude::*, testing::Headless};

use crate::support::{Block, block, painted_numbers};

struct Health;

impl Component for Health {}

fn named(scene: &mut Scene, parent: Option<NodeId>, name: &str) -> NodeId {
    let node = match parent {
        Some(parent) => scene.spawn_node_under(parent, Vec2::ZERO).unwrap(),
        None => scene.spawn_node(Vec2::ZERO),
    };
    scene.node_mut(node).unwrap().set_name(name);
    node
}

#[test]
fn a_child_is_placed_relative_to_its_parent() {
    let mut test = Headless::default();
    let scene = &mut test.game_mut().scene;
    let parent = scene.spawn_node(vec2(0.0, 10.0));
    let child = scene.spawn_node_under(parent, vec2(2.0, 5.0)).unwrap();
    assert_eq!(scene.node(child).unwrap().world_position(), vec2(2.0, 15.0));
}

#[test]
fn a_mirrored_or_unevenly_scaled_parent_with_a_rotated_child_gives_the_exact_matrix_product() {
    for scale in [vec2(-1.0, 1.0), vec2(3.0, 0.5), vec2(2.0, -0.25)] {
        let mut test = Headless::default();
        let scene = &mut test.game_mut().scene;
        let parent = scene.spawn_node(Transform::at(vec2(7.0, -3.0)).with_scale(scale));
        let child =
            scene.spawn_under(parent, Transform::at(vec2(2.0, 5.0)).with_rotation(0.6), block(1)).unwrap();
        let product = Affine2::from_translation(vec2(7.0, -3.0))
            * Affine2::from_scale(scale)
            * Affine2::from_angle_translation(0.6, vec2(2.0, 5.0));
        assert_eq!(scene.node(child).unwrap().world_matrix(), product);
        test.run(1).unwrap();
        let scene = &mut test.game_mut().scene;
        assert_eq!(scene.node(child).unwrap().world_matrix(), product);

        let point = vec2(4.0, -9.0);
        assert_eq!(scene.node(child).unwrap().to_world(point), product.transform_point2(point));
        assert!(
            scene
                .node(child)
                .unwrap()
                .to_local(product.transform_point2(point))
                .unwrap()
                .abs_diff_eq(point, 1e-4)
        );
        scene.clear_parent(child, Keep::World).unwrap();
        assert!(scene.node(child).unwrap().world_matrix().abs_diff_eq(product, 1e-5), "the shear is lost");
    }
}

#[test]
fn a_world_position_can_be_set_under_a_transformed_parent_unless_that_is_flat() {
    let mut test = Headless::default();
    let scene = &mut test.game_mut().scene;
    let parent =
        scene.spawn_node(Transform::at(vec2(7.0, -3.0)).with_rotation(2.0).with_scale(vec2(-2.0, 0.5)));
    let child = scene.spawn_node_under(parent, Vec2::ONE).unwrap();
    scene.node_mut(child).unwrap().set_world_position(vec2(40.0, 50.0)).unwrap();
    assert!(scene.node(child).unwrap().world_position().abs_diff_eq(vec2(40.0, 50.0), 1e-4));

    let outsider = scene.spawn_node(Vec2::ONE);
    let before = scene.node(child).unwrap().transform();
    scene.node_mut(parent).unwrap().set_scale(Vec2::X);
    assert_eq!(
        scene.node_mut(child).unwrap().set_world_position(Vec2::ZERO).unwrap_err(),
        SceneError::FlatParent
    );
    assert_eq!(scene.set_parent(outsider, parent, Keep::World), Err(SceneError::FlatParent));
    assert_eq!(scene.node(child).unwrap().transform(), before);
    assert!(
        scene.node(outsider).unwrap().parent().is_none()
            && scene.node(child).unwrap().to_local(Vec2::ONE).is_none()
    );
}

#[test]
fn a_refused_change_changes_nothing() {
    let mut test = Headless::default();
    let mut other = Headless::default();
    let foreign = other.game_mut().scene.spawn_node(Vec2::ZERO);
    let scene = &mut test.game_mut().scene;
    let top = named(scene, None, "top");
    let middle = named(scene, Some(top), "middle");
    let bottom = named(scene, Some(middle), "bottom");
    let before = scene.to_string();
    for parent in [top, middle, bottom] {
        assert_eq!(scene.set_parent(top, parent, Keep::World), Err(SceneError::Cycle));
    }
    assert_eq!(scene.set_parent(bottom, foreign, Keep::Local), Err(SceneError::NoSuchNode));
    assert_eq!(scene.reorder(foreign, 0), Err(SceneError::NoSuchNode));
    assert!(scene.spawn_under(foreign, Vec2::ZERO, Health).is_none() && !scene.send_to(foreign, ()));
    assert_eq!(scene.to_string(), before);
}

#[test]
fn nodes_are_found_by_name_path_and_what_they_hold_and_print_as_a_tree() {
    let mut test = Headless::default();
    let scene = &mut test.game_mut().scene;
    let tank = named(scene, None, "tank");
    let turret = named(scene, Some(tank), "turret");
    let flash = scene.spawn_under::<Box<dyn GameObject>, _>(turret, Vec2::ZERO, Box::new(block(1))).unwrap();
    let tracks = named(scene, Some(tank), "tracks\n");
    scene.attach(tank, block(2));
    scene.attach(tank, Health);
    scene.attach(flash, Health);
    scene.attach(tracks, Health);
    scene.node_mut(tank).unwrap().set_tag("enemy");
    scene.node_mut(turret).unwrap().set_z(1);
    scene.node_mut(flash).unwrap().set_visible(false);

    let expected = "tank #enemy [Block, Health]\n├─ turret z=1\n│  └─ (unnamed) hidden [Block, Health]\n└─ tracks\\n [Health]\n";
    assert_eq!(scene.to_string(), expected);
    let found = |path| scene.find(path).map(Node::id);
    assert_eq!(
        ["tank/turret", "/tank/turret/", "tank/turret/../tracks\n"].map(found),
        [turret, turret, tracks].map(Some)
    );
    assert_eq!(["turret", "", "..", "tank/..", "tank/gun"].map(found), [None; 5]);
    let tank = scene.node(tank).unwrap();
    assert_eq!(tank.find("turret").unwrap().path(), "tank/turret");
    assert_eq!(tank.child_with::<Health>().unwrap().id(), tracks);
    assert_eq!(tank.descendant_with::<Health>().unwrap().id(), scene.node(flash).unwrap().id());
    assert!(tank.descendant_with::<Block>().is_none());
}

#[test]
fn a_subtree_is_blended_with_its_parent_and_jumps_with_it() {
    let mut test = Headless::default();
    let parent = test.game_mut().scene.spawn_node(Vec2::ZERO);
    let child = test.game_mut().scene.spawn_under(parent, vec2(100.0, 0.0), block(1)).unwrap();
    test.game_mut().views.push(View::default());
    test.game_mut().add_step(Phase::Step, move |game| {
        let tick = game.ticks();
        let scene = &mut game.scene;
        scene.node_mut(parent).unwrap().translate(vec2(8.0, 0.0));
        match tick {
            1 => _ = scene.node_mut(child).unwrap().teleport(vec2(200.0, 0.0)),
            2 => _ = scene.node_mut(parent).unwrap().teleport(vec2(-300.0, 0.0)),
            _ => {}
        }
    });
    test.set_fraction(0.5);
    for expected in [104.0, 212.0, -100.0, -96.0] {
        test.run(1).unwrap();
        assert_eq!(test.draw().unwrap()[0].commands().next().unwrap().bounds().center().x - 640.0, expected);
    }
}

#[test]
fn a_child_sleeps_from_birth_and_wakes_when_an_ancestor_moves() {
    let mut test = Headless::default();
    let scene = &mut test.game_mut().scene;
    let top = scene.spawn_node(Vec2::ONE);
    let middle = scene.spawn_node_under(top, Vec2::ZERO).unwrap();
    let sleeper = scene.spawn_under(middle, Vec2::ZERO, block(1)).unwrap();
    for x in [500.0, 900.0] {
        test.game_mut().scene.sleep(sleeper);
        test.run(40).unwrap();
        assert!(test.game().scene.is_asleep(sleeper));
        test.game_mut().scene.node_mut(top).unwrap().set_position(vec2(x, 0.0));
        test.run(1).unwrap();
        assert!(!test.game().scene.is_asleep(sleeper));
        assert_eq!(test.game().scene.query::<Block>().at(vec2(x, 0.0)), [sleeper]);
    }
}

#[test]
fn a_chain_100_000_deep_builds_moves_draws_and_is_destroyed_on_a_small_stack() {
    const DEPTH: u32 = 100_000;
    let chain = || {
        let mut test = Headless::default();
        let scene = &mut test.game_mut().scene;
        let top = scene.spawn(block(0));
        let bottom =
            (1..DEPTH).try_fold(top, |last, number| scene.spawn_under(last, Vec2::X, block(number))).unwrap();
        test.game_mut().views.push(View::new(Camera::default().with_zoom(0.001)));
        test.run(1).unwrap();

        let scene = &mut test.game_mut().scene;
        scene.node_mut(top).unwrap().set_position(vec2(1.0, 7.0)).set_z(3).set_y_sort(true);
        assert_eq!(scene.node(bottom).unwrap().world_position(), vec2(DEPTH as f32, 7.0));
        assert_eq!(scene.to_string().lines().count(), DEPTH as usize);
        test.run(1).unwrap();
        assert!(painted_numbers(&mut test)[0].iter().copied().eq(0..DEPTH));

        assert!(test.game_mut().scene.destroy(top));
        test.run(1).unwrap();
        assert!(test.game().scene.is_empty() && painted_numbers(&mut test)[0].is_empty());
    };
    thread::Builder::new().stack_size(256 << 10).spawn(chain).unwrap().join().unwrap();
}

#[test]
fn destroying_100_000_siblings_one_by_one_leaves_the_rest_in_order() {
    let mut test = Headless::default();
    test.game_mut().views.push(View::default());
    let scene = &mut test.game_mut().scene;
    let parent = scene.spawn_node(Vec2::ZERO);
    scene.spawn(block(0xffffff));
    let mut siblings: Vec<_> =
        (0..100_100).map(|number| scene.spawn_under(parent, Vec2::ZERO, block(number)).unwrap()).collect();
    test.run(1).unwrap();
    let scene = &mut test.game_mut().scene;
    let mut rng = Rng::new(1);
    for _ in 0..100_000 {
        assert!(scene.destroy(siblings.swap_remove(rng.index(siblings.len()))));
    }
    let mut expected: Vec<_> =
        siblings.iter().map(|&left| scene.get(left).unwrap().number).chain([0xffffff]).collect();
    expected.sort_unstable();
    assert_eq!(painted_numbers(&mut test), [expected]);
}
