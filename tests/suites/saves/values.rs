//! Whatever serde can describe comes back from a save as it was.

use std::{collections::BTreeMap, fmt::Debug, net::Ipv4Addr};

use fanlight::testing::Headless;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

trait Value: Clone + Debug + Send + Sync + Serialize + DeserializeOwned + 'static {}

impl<T: Clone + Debug + Send + Sync + Serialize + DeserializeOwned + 'static> Value for T {}

/// Saves `value` as a resource, and loads it into a game that has a `New` under the same name.
fn reload<New: Value>(value: impl Value) -> Result<New, String> {
    fn save<T: Value>(value: T) -> Result<Vec<u8>, String> {
        let mut test = Headless::default();
        test.game_mut().saves(1).resource::<T>("Value");
        test.game_mut().resources.insert(value);
        test.game_mut().export_game().map_err(|error| error.cause)
    }

    let mut test = Headless::default();
    test.game_mut().saves(1).resource::<New>("Value");
    test.game_mut().import_game(&save(value)?).map_err(|error| error.cause)?;
    Ok(test.game().resource::<New>().clone())
}

#[track_caller]
fn assert_kept<T: Value>(value: T) {
    assert_eq!(format!("{:?}", reload::<T>(value.clone()).unwrap()), format!("{value:?}"));
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Marker;

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Target(Option<u8>);

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Order {
    Rest,
    Chase(Option<Target>),
    Walk(i8, f32),
    Guard { post: (), marker: Option<Marker> },
}

#[test]
fn every_kind_of_value_is_kept() {
    assert_kept([None, Some(None), Some(Some(None)), Some(Some(Some(())))]);
    assert_kept([
        Order::Rest,
        Order::Chase(None),
        Order::Chase(Some(Target(None))),
        Order::Walk(-1, -0.0),
        Order::Guard { post: (), marker: Some(Marker) },
    ]);
    assert_kept(([0, u64::MAX.into(), u128::MAX], [i128::MIN, -(1 << 64), -1, 1 << 64, i128::MAX], i64::MIN));
    assert_kept((f32::NAN, f32::MIN_POSITIVE, f64::NEG_INFINITY, 0.1_f64, true, '墓', String::from("\0é")));
    assert_kept((
        BTreeMap::from([((1, None), vec![()]), ((1, Some(-2)), vec![])]),
        serde_bytes::ByteBuf::from([9]),
    ));
}

/// serde reads each of these with no knowledge of the type that it will be.
#[test]
fn tagged_untagged_and_flattened_values_are_kept() {
    #[derive(Clone, Debug, Serialize, Deserialize)]
    #[serde(tag = "kind")]
    enum Tagged {
        Ally { address: Ipv4Addr, order: Order, last: Option<Option<u8>> },
    }

    #[derive(Clone, Debug, Serialize, Deserialize)]
    #[serde(untagged)]
    enum Untagged {
        List(Vec<u8>),
        Nothing,
    }

    #[derive(Clone, Debug, Serialize, Deserialize)]
    struct Flattened {
        level: u8,
        #[serde(flatten)]
        rest: BTreeMap<String, Order>,
    }

    assert_kept(Tagged::Ally { address: Ipv4Addr::LOCALHOST, order: Order::Walk(2, 0.1), last: Some(None) });
    assert_kept([Untagged::Nothing, Untagged::List(Vec::new())]);
    assert_kept([Flattened { level: 1, rest: [("a".into(), Order::Chase(Some(Target(None))))].into() }]);
    assert_kept(Some(serde_json::json!([null, [], {}, {"a": null}, -1, 0.5])));
}

#[test]
fn a_struct_can_gain_its_first_field_or_lose_its_last() {
    #[derive(Clone, Debug, Serialize, Deserialize)]
    struct Counted {
        #[serde(default)]
        count: u8,
    }

    assert_eq!(reload::<Counted>(Marker).unwrap().count, 0);
    assert_eq!(reload::<(Marker, u8)>((Counted { count: 3 }, 4_u8)).unwrap().1, 4);
}

#[test]
fn a_value_that_does_not_fit_its_new_type_is_refused_with_the_reason() {
    assert_eq!(reload::<u8>(300_u16).unwrap_err(), "in `Value`, invalid value: integer `300`, expected u8");
    assert_eq!(
        reload::<Order>(3_u8).unwrap_err(),
        "in `Value`, invalid type: integer `3`, expected enum Order"
    );
    assert_eq!(reload::<[u8; 2]>([1_u8; 3]).unwrap_err(), "in `Value`, a value has more items than its type");
}

#[test]
fn a_value_that_is_too_deep_to_load_is_not_saved() {
    #[derive(Clone, Debug, Serialize, Deserialize)]
    struct Chain(Option<Box<Chain>>);

    #[derive(Clone, Debug, Serialize, Deserialize)]
    struct Tree {
        child: Option<Box<Tree>>,
    }

    // The list of the type's values is the first level.
    let chain = |links| (0..links).fold(Chain(None), |next, _| Chain(Some(next.into())));
    let tree = |links| (0..links).fold(Tree { child: None }, |child, _| Tree { child: Some(child.into()) });
    assert_kept(chain(255));
    assert_kept(tree(127));
    for error in
        [reload::<Chain>(chain(256)).err(), reload::<Tree>(tree(128)).err(), reload::<Chain>(1).err()]
    {
        assert!(error.unwrap().contains("nested more than 256 deep"));
    }
}
