use std::collections::BTreeMap;

use fanlight::{
    MapObject, MapShape, Stagger, TileKind,
    prelude::*,
    render::{Primitive, ViewInfo},
    testing::Headless,
};
use proptest::prelude::*;

use crate::support::{block, noise, seeded, texture};

fn tileset() -> Tileset {
    let mut tileset = Tileset::from_grid(&texture(uvec2(64, 16), noise), uvec2(16, 16));
    // No test places this one, so it must cost no view anything.
    tileset
        .insert(9, TileKind::new(Texture::blank(uvec2(300, 300)).unwrap(), PixelRect::new(0, 0, 300, 300)));
    tileset
}

fn squares(tileset: Tileset) -> TileMap {
    TileMap::new(tileset, Grid::orthogonal(Vec2::splat(16.0)))
}

/// The id of each tile that the first view paints, in order. Anything else is 99.
fn ids(test: &mut Headless) -> Vec<u32> {
    let id = |command: fanlight::render::Command| {
        if let Primitive::Sprite { source, .. } = command.primitive { source.x / 16 } else { 99 }
    };
    test.draw().unwrap()[0].commands().map(id).collect()
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn after_any_edits_a_view_draws_every_tile_that_it_can_see_and_few_more(
        form in 0..5_usize,
        edits in prop::collection::vec((-70..70, -70..70, prop::option::weighted(0.8, 0..4_u32)), 0..600),
        center in (-600.0..600.0_f32, -600.0..600.0_f32),
        backward in any::<[bool; 2]>(),
    ) {
        let size = vec2(12.0, 8.0);
        let grid = [
            Grid::orthogonal(size),
            Grid::isometric(size),
            Grid::staggered(size, Stagger::EvenRows),
            Grid::hexagonal(size, 4.0, Stagger::OddColumns),
            Grid::hexagonal(size, 6.0, Stagger::EvenColumns),
        ][form];
        let mut map = TileMap::new(tileset(), grid);
        let mut model = BTreeMap::new();
        map.backward = backward.into();
        for (x, y, id) in edits {
            // Half are crowded together, so that they replace and remove each other.
            let cell = if x % 2 == 0 { [x, y] } else { [x / 20, y / 20] };
            let tile = id.map(Tile::new);
            let old = if let Some(tile) = tile { model.insert(cell, tile) } else { model.remove(&cell) };
            prop_assert_eq!(map.set(cell.into(), tile), old);
        }
        let all = map.tiles_in(Rect::EVERYTHING);
        prop_assert_eq!(BTreeMap::from_iter(all.iter().map(|(cell, tile)| (cell.to_array(), *tile))), model);

        let camera = Camera::at(center.into());
        let [culled, whole] = [true, false].map(|cull| {
            let mut view = ViewInfo::new(uvec2(500, 400), camera);
            view.cull = cull;
            let mut list = DrawList::new(view);
            map.draw(&mut list);
            Vec::from_iter(list.commands().map(|command| command.bounds()))
        });
        let within = |rects: &[Rect], margin| Vec::from_iter(rects.iter().copied().filter(|it| it.overlaps(Rect::new(0.0, 0.0, 500.0, 400.0).inflated(margin))));
        prop_assert_eq!(whole.len(), all.len());
        prop_assert_eq!(within(&culled, 0.0), within(&whole, 0.0));
        prop_assert_eq!(within(&culled, 24.0), culled);
        let sign = |is_backward| if is_backward { -1.0 } else { 1.0 };
        prop_assert!(whole.is_sorted_by_key(|rect| (rect.min.y * sign(backward[1]), rect.min.x * sign(backward[0]))));
    }
}

#[test]
fn a_y_sorted_400_by_400_map_records_its_visible_rows_with_a_fighter_between_two() {
    let mut test = Headless::default();
    let mut map = squares(tileset());
    map.sorts_rows = true;
    (0..400 * 400)
        .for_each(|index| _ = map.set(ivec2(index % 400, index / 400), Tile::new(index as u32 / 400 % 4)));
    let scene = &mut test.game_mut().scene;
    let world = scene.spawn_node(Vec2::ZERO);
    scene.node_mut(world).unwrap().set_y_sort(true);
    scene.spawn_under(world, vec2(3200.0, 3215.0), block(0));
    scene.spawn_under(world, Vec2::ZERO, map);
    test.game_mut().views.push(View::new(Camera::at(vec2(3216.0, 3216.0))));
    test.resize(uvec2(20, 40));
    assert_eq!(ids(&mut test), [3, 3, 0, 0, 99, 1, 1, 2, 2]);
}

#[test]
fn tiles_a_million_cells_apart_cost_no_more_than_two() {
    let mut map = squares(tileset());
    let corners = [-TileMap::MAX_CELL, TileMap::MAX_CELL].map(IVec2::splat);
    corners.into_iter().for_each(|cell| _ = map.set(cell, Tile::new(1)));
    assert!(map.tiles_in(Rect::EVERYTHING).into_iter().map(|(cell, _)| cell).eq(corners));
    assert_eq!((map.get(IVec2::MAX), map.set(IVec2::MIN, None)), (None, None));
}

#[test]
fn an_animated_tile_shows_each_frame_for_its_time() {
    let mut test = Headless::default();
    let mut tileset = tileset();
    tileset.get_mut(0).unwrap().frames = vec![(2, 0.05), (3, 0.1)];
    let mut map = squares(tileset);
    map.set(IVec2::ZERO, Tile::new(0));
    test.game_mut().scene.spawn(map);
    test.game_mut().views.push(View::default());
    let tick = |_| (ids(&mut test)[0], test.run(1).unwrap()).0;
    assert!((0..11).map(tick).eq([2, 2, 2, 3, 3, 3, 3, 3, 3, 2, 2]));
}

#[test]
fn fixtures_are_flipped_with_their_tiles_and_follow_edits() {
    let mut test = Headless::default();
    let mut tileset = tileset();
    // An L, whose hollow is at the top right, and whose inner corner is given twice.
    let points = [(4.0, 10.0), (16.0, 10.0), (16.0, 16.0), (0.0, 16.0), (0.0, 0.0), (4.0, 0.0), (4.0, 10.0)];
    tileset.get_mut(1).unwrap().shapes.push(MapObject::new(MapShape::Polygon(points.map(Vec2::from).into())));
    let map =
        test.game_mut().scene.spawn_at(vec2(100.0, 0.0), squares(tileset).with_fixtures(Layers::only(2)));
    for flips in 0..8 {
        let tile = Tile::new(1)
            .with_flip_x(flips & 1 != 0)
            .with_flip_y(flips & 2 != 0)
            .with_flip_diagonal(flips & 4 != 0);
        test.game_mut().scene.get_mut(map).unwrap().set(ivec2(2, -1), tile);
        test.run(1).unwrap();
        for at in (0..256).map(|index| uvec2(index % 16, index / 16)) {
            let texel = uvec2(
                if tile.flip_x() { 15 - at.x } else { at.x },
                if tile.flip_y() { 15 - at.y } else { at.y },
            );
            let (x, y) = if tile.flip_diagonal() { (texel.y, texel.x) } else { texel.into() };
            let found = test
                .game()
                .scene
                .query::<Fixture>()
                .on_layers(Layers::only(2))
                .at(vec2(132.5, -15.5) + at.as_vec2());
            assert_eq!(!found.is_empty(), x < 4 || y >= 10, "{tile:?} at {at}");
        }
    }
    test.game_mut().scene.get_mut(map).unwrap().set(ivec2(2, -1), Tile::new(0));
    test.run(1).unwrap();
    assert_eq!(test.game().scene.len(), 1);
}
