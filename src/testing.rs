//! What the unit tests share.

use proptest::test_runner::{Config, RngSeed};

/// Property tests repeat exactly. `PROPTEST_RNG_SEED` and `PROPTEST_CASES` make a longer, fresh run.
pub fn seeded() -> Config {
    let config = Config {
        failure_persistence: None,
        ..Config::default()
    };
    match config.rng_seed {
        RngSeed::Random => Config {
            rng_seed: RngSeed::Fixed(1),
            ..config
        },
        RngSeed::Fixed(_) => config,
    }
}
