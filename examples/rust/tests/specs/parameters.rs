//! Tests with no spec: the values stand on the parameters.

use std::collections::HashSet;
use std::io::ErrorKind;
use std::time::Duration;

use casewise_example::recent::Recent;
use casewise_example::retry::{LONGEST, next_wait};
use casewise_macros::spec_tests;

#[spec_tests]
fn a_wait_grows_up_to_the_longest(
    #[values(ErrorKind::TimedOut, ErrorKind::ConnectionReset, ErrorKind::NotFound)] kind: ErrorKind,
    #[values(Duration::ZERO, Duration::from_secs(2), LONGEST, Duration::MAX)] last: Duration,
    #[range(1.0..=2.5)] growth: f64,
) {
    let wait = next_wait(kind, last, growth);
    assert_eq!(wait.is_none(), kind == ErrorKind::NotFound);
    assert!(wait.is_none_or(|wait| (last.min(LONGEST)..=LONGEST).contains(&wait)));
}

#[spec_tests]
fn a_key_stays_until_enough_others_were_used(
    #[values(1, 2)] capacity: usize,
    #[list]
    #[values('a', 'b', 'c')]
    keys: &[char],
) {
    let mut recent = Recent::new(capacity);
    for (at, key) in keys.iter().enumerate() {
        let since = keys[..at].iter().rposition(|old| old == key).map(|old| &keys[old + 1..at]);
        let others = since.map(|keys| keys.iter().collect::<HashSet<_>>().len());
        assert_eq!(recent.touch(*key), others.is_some_and(|count| count < capacity));
    }
}
