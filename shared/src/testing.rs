//! What the unit tests share.

use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::Value;

/// The same cases on every run, and few enough to be quick.
pub fn seeded() -> ProptestConfig {
    ProptestConfig {
        cases: 128,
        rng_seed: RngSeed::Fixed(2027),
        failure_persistence: None,
        ..Default::default()
    }
}

pub fn any_json() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        (-5000..5000).prop_map(Value::from),
        "(true|1280|Firefox|\\{\\}| |\\PC{0,8})".prop_map(Value::from),
    ];
    leaf.prop_recursive(3, 16, 4, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            prop::collection::vec(("[a-z]{1,4}", inner), 0..4).prop_map(Value::from_iter),
        ]
    })
}
