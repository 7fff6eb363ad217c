//! What each view draws of the tree. The model test covers order and inheritance at large.

use fanlight::{LevelOfDetail, prelude::*, testing::Headless};

use crate::support::{Sketch, block, headless, painted_numbers, square, with_threads};

#[test]
fn a_layer_mask_set_on_a_parent_reaches_its_children_later_ones_too() {
    let mut test = Headless::default();
    let secret = Layers::only(3);
    test.game_mut().views = vec![View::default().with_layers(!secret), View::default().with_layers(secret)];
    let scene = &mut test.game_mut().scene;
    let parent = scene.spawn(block(1));
    let adopted = scene.spawn(block(5));
    let child = scene.spawn_under(parent, Vec2::ZERO, block(2)).unwrap();
    scene.node_mut(parent).unwrap().set_layers(secret);
    scene.spawn_under(child, Vec2::ZERO, block(3));
    let exception = scene.spawn_under(child, Vec2::ZERO, block(4)).unwrap();
    scene.node_mut(exception).unwrap().set_layers(Layers::DEFAULT);
    scene.set_parent(adopted, parent, Keep::World).unwrap();
    assert_eq!(painted_numbers(&mut test), [vec![4], vec![1, 2, 3, 5]]);
}

#[test]
fn parts_of_a_drawing_take_their_own_y_and_z_at_any_thread_count() {
    for threads in [1, 2, 8] {
        let mut test = with_threads(threads);
        test.game_mut().views.push(View::new(Camera::at(vec2(3.3, 7.7)).with_zoom(1.7).with_rotation(0.4)));
        let scene = &mut test.game_mut().scene;
        scene.spawn(block(1));
        let yard = scene.spawn_node(vec2(0.0, 100.0));
        scene.node_mut(yard).unwrap().set_y_sort(true);
        scene.spawn(block(90));
        let hedges = |list: &mut DrawList| {
            for row in [40, 20, 30] {
                list.set_y(row as f32);
                list.rect(square(4.0), Color::hex(row));
            }
        };
        scene.spawn_under(yard, Vec2::ZERO, Sketch(square(100.0), hedges));
        for feet in [45, 15, 35, 25] {
            let fighter = move |list: &mut DrawList| {
                list.rect(square(4.0), Color::hex(feet));
                list.set_z(1);
                list.rect(square(4.0), Color::hex(100 + feet));
            };
            scene.spawn_under(yard, vec2(0.0, feet as f32 - 2.0), Sketch(square(4.0), fighter));
        }
        assert_eq!(painted_numbers(&mut test), [[1, 15, 20, 25, 30, 35, 40, 45, 90, 115, 125, 135, 145]]);
    }
}

#[test]
fn a_y_sorted_map_of_400_by_400_sorts_and_draws_only_what_shows() {
    let mut test = headless(|options| options.size = uvec2(160, 160));
    test.game_mut().views.push(View::new(Camera::at(Vec2::splat(3208.0))));
    let scene = &mut test.game_mut().scene;
    let map = scene.spawn_node(Vec2::ZERO);
    scene.node_mut(map).unwrap().set_y_sort(true);
    for (x, y) in (0..400).flat_map(|x| (0..400).rev().map(move |y| (x, y))) {
        let tile = scene.spawn_under(map, uvec2(x, y).as_vec2() * 16.0, block(y * 400 + x)).unwrap();
        scene.sleep(tile);
    }
    test.run(2).unwrap();
    let painted = painted_numbers(&mut test).remove(0);
    assert!(painted.is_sorted());
    assert_eq!((painted.len(), test.stats().views[0].visible), (100, 100));
}

fn group(scene: &mut Scene, parent: NodeId, detail: LevelOfDetail, numbers: &[u32]) -> Vec<NodeId> {
    scene.node_mut(parent).unwrap().set_level_of_detail(detail);
    let level = |&number| {
        let level = scene.spawn_node_under(parent, Vec2::ZERO).unwrap();
        scene.spawn_under(level, Vec2::ZERO, block(number));
        level
    };
    numbers.iter().map(level).collect()
}

#[test]
fn each_view_draws_the_level_for_its_own_scale_culled_or_not() {
    for no_cull in [false, true] {
        let mut test = headless(|options| options.no_cull = no_cull);
        let scene = &mut test.game_mut().scene;
        let tree = scene.spawn_node(Transform::IDENTITY.with_scale(Vec2::splat(2.0)));
        scene.attach(tree, block(9));
        let levels = group(scene, tree, LevelOfDetail::ByScale(vec![4.0, 1.0, 0.25]), &[1, 2, 3]);
        test.game_mut().views =
            [5.0, 2.0, 1.0, 0.2, 0.1].map(|zoom| View::new(Camera::default().with_zoom(zoom))).into();
        assert_eq!(painted_numbers(&mut test), [vec![9, 1], vec![9, 1], vec![9, 2], vec![9, 3], vec![9]]);

        test.game_mut().views.truncate(2);
        test.game_mut().views[1].camera.zoom = 0.2;
        test.game_mut().scene.reorder(levels[1], 2).unwrap();
        assert_eq!(painted_numbers(&mut test), [[9, 1], [9, 2]]);
        test.game_mut().scene.node_mut(tree).unwrap().set_level_of_detail(None);
        assert_eq!(painted_numbers(&mut test), [[9, 1, 3, 2]; 2]);
    }
}

#[test]
fn levels_by_distance_nest_and_leave_queries_alone() {
    let mut test = Headless::default();
    let scene = &mut test.game_mut().scene;
    let town = scene.spawn_node(vec2(1000.0, 0.0));
    let near = group(scene, town, LevelOfDetail::ByDistance(vec![100.0]), &[1, 2])[0];
    let house = scene.spawn_node_under(near, Vec2::ZERO).unwrap();
    group(scene, house, LevelOfDetail::ByDistance(vec![10.0]), &[11, 12]);
    test.game_mut().views = [1005.0, 950.0, 1150.0].map(|x| View::new(Camera::at(vec2(x, 0.0)))).into();
    assert_eq!(painted_numbers(&mut test), [vec![1, 11], vec![1, 12], vec![2]]);
    assert_eq!(test.game().scene.query_all().at(vec2(1000.0, 0.0)).len(), 4);
}

#[test]
fn parts_at_another_z_keep_their_order_whether_or_not_an_object_that_sets_a_y_is_seen() {
    let painted = [false, true].map(|no_cull| {
        let mut test = headless(|options| options.no_cull = no_cull);
        test.game_mut().views.push(View::default());
        let scene = &mut test.game_mut().scene;
        let yard = scene.spawn_node(Vec2::ZERO);
        scene.node_mut(yard).unwrap().set_y_sort(true);
        let tag = |list: &mut DrawList| {
            list.set_z(1);
            list.rect(square(4.0), Color::hex(1));
        };
        scene.spawn_under(yard, vec2(0.0, 50.0), Sketch(square(4.0), tag));
        let bird = scene.spawn_under(yard, Vec2::ZERO, block(2)).unwrap();
        scene.node_mut(bird).unwrap().set_z(1);
        scene.spawn_under(
            yard,
            vec2(9000.0, 0.0),
            Sketch(square(4.0), |list: &mut DrawList| list.set_y(0.0)),
        );
        painted_numbers(&mut test)
    });
    assert_eq!(painted, [[[1, 2]], [[1, 2]]]);
}

#[test]
fn an_object_that_blends_itself_holds_still_while_the_game_is_paused() {
    let mut test = Headless::default();
    test.game_mut().views.push(View::default());
    let show = |list: &mut DrawList| list.rect(square(4.0), Color::hex((list.view().fraction * 4.0) as u32));
    test.game_mut().scene.spawn(Sketch(square(4.0), show));
    test.set_fraction(0.25);
    for (scale, quarters) in [(1.0, 1), (0.0, 4), (0.5, 1)] {
        test.game_mut().set_time_scale(scale);
        test.run(1).unwrap();
        assert_eq!(painted_numbers(&mut test), [[quarters]]);
    }
}
