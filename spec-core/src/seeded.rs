//! The settings of property tests. The integration tests include this file too.

use proptest::test_runner::{Config, RngSeed};

/// The same cases on every run. PROPTEST_CASES asks for more.
pub fn seeded(cases: u32) -> Config {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |text| text.parse().unwrap());
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
