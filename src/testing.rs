//! Holds the settings that the unit tests share.

use proptest::test_runner::{Config, RngSeed};

/// The settings for property tests, with a fixed seed so that every run is the same.
/// Set `PROPTEST_RNG_SEED` and `PROPTEST_CASES` for a fresh and longer run.
pub fn seeded() -> Config {
    let mut config = Config {
        failure_persistence: None,
        ..Config::default()
    };
    if matches!(config.rng_seed, RngSeed::Random) {
        config.rng_seed = RngSeed::Fixed(1);
    }
    config
}
