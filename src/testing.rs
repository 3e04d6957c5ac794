//! Holds the settings that the unit tests share.

use proptest::test_runner::{Config, RngSeed};

/// The settings for property tests, with a fixed seed so that every run is the same.
/// Set `PROPTEST_RNG_SEED` and `PROPTEST_CASES` for a fresh and longer run.
pub fn seeded() -> Config {
    let mut config = Config {
        // A failing input is not saved to a file, since the seed gives that input again.
        failure_persistence: None,
        ..Config::default()
    };
    // The default configuration has a random seed only if `PROPTEST_RNG_SEED` is not set.
    if matches!(config.rng_seed, RngSeed::Random) {
        config.rng_seed = RngSeed::Fixed(1);
    }
    config
}
