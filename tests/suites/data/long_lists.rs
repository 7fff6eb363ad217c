//! Long lists keep their values, errors and comments, and take memory in proportion to their files.

use fanlight::{
    Reader, Reflect,
    glam::{Quat, Vec3},
};

use super::*;

/// A type that knows only the public forms of a value.
#[derive(Clone, Debug, Default, PartialEq)]
struct ByHand(Vec<i64>);

impl Reflect for ByHand {
    fn to_value(&self) -> Value {
        let list = self.0.to_value();
        assert!(matches!(list, Value::List(_)));
        Value::Tuple(vec![list])
    }

    fn from_value(value: &Value, _: &mut Reader) -> Result<Self, String> {
        let Value::Tuple(parts) = value else { return Err("expected a tuple".into()) };
        let [Value::List(items)] = &parts[..] else { return Err("expected a list".into()) };
        Ok(Self(items.iter().filter_map(Value::get).collect()))
    }
}

type Mixed = (Option<f64>, String, Color, (bool, Vec3, Quat));

#[derive(Clone, Debug, Default, PartialEq)]
struct Lists {
    /// Named like a field of a node.
    order: Vec<i64>,
    large: Vec<u64>,
    floats: Vec<f32>,
    points: Vec<Vec2>,
    mixed: Vec<Mixed>,
    records: Vec<Stats>,
    modes: Vec<Mode>,
    nested: Vec<BTreeMap<u8, Vec<u8>>>,
    by_hand: Vec<ByHand>,
    array: [u8; 10],
}

reflect!(Lists { order, large, floats, points, mixed, records, modes, nested, by_hand, array });

impl Component for Lists {}

fn studio(folder: &Folder) -> Studio<'_> {
    let mut studio = Studio::new(folder);
    studio.test.game_mut().register::<Lists, _>("Lists");
    studio
}

fn spawn(studio: &mut Studio, lists: Lists) -> NodeId {
    let node = studio.scene().spawn_node(Transform::default());
    studio.set(node, "name", "lists");
    studio.scene().attach(node, lists);
    node
}

fn load(studio: &mut Studio, name: &str) -> NodeId {
    let file = studio.prefab(name);
    studio.scene().load(&file)[0]
}

fn lists_on<'a>(studio: &'a Studio, node: NodeId) -> &'a Lists {
    studio.test.game().scene.node(node).unwrap().get::<Lists>().unwrap()
}

fn sample(count: u32) -> Lists {
    let mixed = |n: u32| {
        let number = (!n.is_multiple_of(3)).then_some(f64::from(n) / 7.0);
        let turn = Quat::from_rotation_y(n as f32);
        (number, "é\"".repeat(n as usize), Color::rgba(1, 2, 3, n as u8), (n < 5, Vec3::Y * n as f32, turn))
    };
    let mode = |n: u32| if n < 3 { Mode::Idle } else { Mode::Guarding { post: Vec2::X, reach: n as f32 } };

    Lists {
        order: (0..count).map(|n| [i64::MIN, i64::MAX][n as usize % 2] >> (n % 64)).collect(),
        large: (0..count).map(|n| u64::MAX >> (n % 64)).collect(),
        floats: (0..count).map(|n| 1.0 / n as f32).collect(),
        points: (0..count).map(|n| vec2(n as f32, -0.1)).collect(),
        mixed: (0..count).map(mixed).collect(),
        records: (0..count).map(|shots| Stats { range: 0.5, shots }).collect(),
        modes: (0..count).map(mode).collect(),
        nested: (0..count).map(|n| BTreeMap::from([(1, Vec::from_iter(0..n as u8))])).collect(),
        by_hand: (0..count).map(|n| ByHand(Vec::from_iter(0..n.into()))).collect(),
        array: [count as u8; 10],
    }
}

#[test]
fn lists_of_any_length_come_back_from_a_file_and_a_clone() {
    let folder = folder();
    for count in [0, 1, 7, 8, 9, 13, 140] {
        let mut first = studio(&folder);
        let node = spawn(&mut first, sample(count));
        let text = first.save("lists.ron");

        let copy = first.scene().clone_node(node).unwrap();
        assert_eq!(*lists_on(&first, copy), sample(count));

        let mut second = studio(&folder);
        let node = load(&mut second, "lists.ron");
        assert_eq!(*lists_on(&second, node), sample(count));
        assert_eq!(second.save("again.ron"), text);
    }
}

#[test]
fn a_game_always_gets_a_plain_list() {
    let folder = folder();
    let mut studio = studio(&folder);
    let node = spawn(&mut studio, Lists { order: Vec::from_iter(0..50), ..Lists::default() });
    let expected = Value::List((0..50).map(Value::Int).collect());

    assert_eq!(studio.scene().property(node, "Lists.order").unwrap(), expected);
    assert_eq!(format!("(a: {expected})").parse(), Ok(Value::Record(vec![("a".into(), expected.clone())])));

    let Value::Record(fields) = lists_on(&studio, node).to_value() else { panic!("it is a struct") };
    assert_eq!(fields[0].1, expected);
}

#[test]
fn a_reference_late_in_a_long_list_follows_a_clone() {
    let folder = folder();
    let mut studio = studio(&folder);
    let modes = |node| [vec![Mode::Idle; 20], vec![Mode::Hunting(node), Mode::Idle]].concat();
    let node = spawn(&mut studio, Lists::default());
    studio.set(node, "Lists.modes", modes(node).to_value());

    let copy = studio.scene().clone_node(node).unwrap();
    assert_eq!(lists_on(&studio, copy).modes, modes(copy));
}

#[test]
fn a_long_list_follows_its_prefab_until_the_game_changes_it() {
    let file = |n: u8| {
        let list = format!("{:?}", [n; 10]);
        let floats = format!("{:?}", [f32::from(n), f32::NAN].repeat(5));
        format!(
            "(version: 2, objects: [Lists(order: {list}, large: {list}, floats: {floats}, array: {list})])"
        )
    };
    let folder = folder();
    folder.write("lists.ron", file(1));
    let mut studio = studio(&folder);
    let node = studio.instantiate("lists.ron");
    assert_eq!(studio.scene().is_overridden(node, "Lists.floats"), Ok(false));

    let handle = studio.scene().node(node).unwrap().handles::<Lists>().next().unwrap();
    studio.scene().get_mut(handle).unwrap().large[9] = 5;
    studio.rewrite("lists.ron", &file(2));

    let lists = lists_on(&studio, node);
    assert_eq!(lists.order, [2; 10]);
    assert_eq!(lists.array, [2; 10]);
    assert_eq!(lists.floats[0], 2.0);
    assert_eq!(lists.large, [1, 1, 1, 1, 1, 1, 1, 1, 1, 5]);
}

#[test]
fn an_error_in_a_long_list_gives_its_place() {
    let folder = folder();
    for (bad, expected) in
        [("-1", "line 2: Lists.large: item 31: expected a whole"), ("1 1", "line 33: expected `,`")]
    {
        let items = "1,\n".repeat(30);
        folder.write("bad.ron", format!("(version: 2, objects: [\nLists(large: [\n{items}{bad}])])"));

        let error = studio(&folder).test.game().assets.load::<Asset<Prefab>>("bad.ron").unwrap_err();
        assert!(error.to_string().contains(expected), "{error}");
    }
}

#[test]
fn a_comment_deep_in_a_long_list_stays_with_its_item() {
    let folder = folder();
    let mut studio = studio(&folder);
    let floats = Vec::from_iter((0..600).map(|n| (n % 200) as f32));
    let node = spawn(&mut studio, Lists { floats: floats.clone(), ..sample(20) });

    // The comments go on the last of three equal numbers, and on a field of one record.
    let annotated = |mut text: String| {
        text.insert_str(text.rfind(" 150.0,").unwrap() + " 150.0,".len(), " // Third.");
        text.replace("(range: 0.5, shots: 17),", "(range: 0.5, shots: 17), // Best.")
    };
    folder.write("lists.ron", annotated(studio.save("lists.ron")));

    studio.set(node, "Lists.floats", [vec![-1.0], floats].concat().to_value());
    let plain = studio.save("plain.ron");
    let saved = studio.save("lists.ron");
    assert_eq!(saved.matches("//").count(), 2);
    assert_eq!(saved, annotated(plain));
}

#[test]
fn a_map_on_any_grid_keeps_its_tiles() {
    let size = vec2(32.0, 16.0);
    let folder = folder();
    for grid in
        [Grid::orthogonal(size), Grid::isometric(size), Grid::staggered(size, fanlight::Stagger::OddColumns)]
    {
        let mut map = TileMap::new(Tileset::default(), grid);
        for number in (0..4900).filter(|number| number % 23 > 0) {
            let tile = Tile::new(number as u32).with_flip_x(number % 101 == 0);
            map.set(ivec2(number % 70 - 35, number / 70 - 35), tile);
        }

        let expected = map.tiles_in(Rect::EVERYTHING);
        let mut first = Studio::new(&folder);
        first.scene().spawn(map);
        first.save("map.ron");

        let mut second = Studio::loaded(&folder, "map.ron");
        let (_, map) = second.scene().iter::<TileMap>().next().unwrap();
        assert_eq!(map.tiles_in(Rect::EVERYTHING), expected);
    }
}

/// Returns the most memory that this process has had resident, in bytes.
#[cfg(target_os = "linux")]
fn peak_bytes() -> usize {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
    line.split_whitespace().next().unwrap().parse::<usize>().unwrap() * 1024
}

#[test]
#[cfg(target_os = "linux")]
fn memory_is_in_proportion_to_the_file_and_the_data() {
    const IS_ALONE: &str = "FANLIGHT_TEST_IS_ALONE";
    const SIDE: i32 = 700;
    const COUNT: usize = (SIDE * SIDE) as usize;

    // The peak is that of a whole process, so the test runs again in one of its own.
    if std::env::var_os(IS_ALONE).is_none() {
        let mut alone = std::process::Command::new(std::env::current_exe().unwrap());
        alone.arg("memory_is_in_proportion_to_the_file_and_the_data").env(IS_ALONE, "1");
        let output = alone.output().unwrap();
        let report = String::from_utf8_lossy(&output.stdout);
        return assert!(output.status.success() && report.contains(" 1 passed"), "{report}");
    }

    let folder = folder();
    let mut studio = studio(&folder);
    let before = peak_bytes();

    let mut map = TileMap::new(Tileset::default(), Grid::orthogonal(Vec2::ONE));
    (0..SIDE * SIDE).for_each(|number| _ = map.set(ivec2(number % SIDE, number / SIDE), Tile::new(1)));
    let node = spawn(&mut studio, Lists { order: vec![1; COUNT], ..Lists::default() });
    studio.scene().attach(node, map);
    let data_bytes = COUNT * (size_of::<Tile>() + size_of::<i64>());

    let text = format!("// A comment.\n{}", studio.save("big.ron"));
    folder.write("big.ron", &text);
    studio.save("big.ron");
    studio.scene().clone_node(node).unwrap();
    studio.instantiate("big.ron");
    studio.rewrite("big.ron", &text.replace("1]", "2]"));

    let growth = peak_bytes() - before;
    assert!(growth < 8 * (text.len() + data_bytes), "{growth} bytes for a file of {}", text.len());
}
