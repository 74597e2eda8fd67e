//! Finds a spec's results among those of a whole run, and keeps each subject's apart.
//!
//! An id depends only on a case's inputs, so two specs can have the same ids, and two functions
//! under one spec always do. Tests are therefore sorted into groups by where they stand.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use super::names::{self, Home, Style, hash_of, likeness, words};
use super::sequence::Turn;
use crate::error::{Diagnostic, Error, Note};
use crate::suite::Suite;

/// What a run says of one test.
#[derive(Debug, Clone, Copy)]
pub struct Reported<'a> {
    /// Its full name.
    pub name: &'a str,
    /// Nothing if it was skipped.
    pub passed: Option<bool>,
    /// Why it failed.
    pub message: &'a str,
}

/// Gives the text of the file that holds the tests of a place, and has this id in it.
pub type FileReader<'a> = &'a dyn Fn(&str, &str) -> Option<String>;

/// The results of one subject.
pub(super) struct Results {
    pub title: String,
    /// For each case, unless it has no result that counts.
    pub passed: Vec<Option<bool>>,
    /// The cases that both passed and failed.
    pub flaky: Vec<usize>,
    /// In the order of the report.
    pub turns: Vec<Turn>,
}

/// A test with an id in its name.
struct Test<'a> {
    reported: Reported<'a>,
    id: &'a str,
    /// Its place in the suite, if the suite has it.
    case: Option<usize>,
}

/// How much says that a group of tests is the spec's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    /// It names another spec.
    Foreign,
    /// It names none, and is called this much like the spec or its target.
    Alike(u8),
    Own,
}

struct TestGroup<'a> {
    home: Home,
    tests: Vec<Test<'a>>,
    claim: Claim,
    likeness: u8,
}

impl<'a> TestGroup<'a> {
    fn unknown_ids(&self) -> impl Iterator<Item = &'a str> {
        let ran = self.tests.iter().filter(|test| test.reported.passed.is_some());
        ran.filter(|test| test.case.is_none()).map(|test| test.id)
    }

    fn failures(&self) -> impl Iterator<Item = &'a str> {
        let all = self.tests.iter().map(|test| test.reported);
        all.filter(|test| test.passed == Some(false)).map(|test| test.name)
    }
}

/// The results of each subject that may be this spec's, and the warnings on the way.
pub(super) fn assign(
    suite: &Suite,
    reported: &[Reported],
    read_file: FileReader,
) -> Result<(Vec<Results>, Vec<Diagnostic>), Error> {
    let (homes, without_id) = sort_by_home(suite, reported);
    let shared: HashSet<String> =
        homes.keys().filter(|home| home.label == suite.name()).map(|it| it.place.clone()).collect();
    let mut groups = Vec::new();
    for (home, tests) in homes {
        let file = read_file(&home.place, tests[0].id).unwrap_or_default();
        let subject = names::subject_in_file(&file).unwrap_or(&home.place);
        let likeness = likeness(subject, &own_names(suite));
        let claim = match is_own(suite.name(), &home, &tests, &file, shared.contains(&home.place)) {
            Some(true) => Claim::Own,
            Some(false) => Claim::Foreign,
            None => Claim::Alike(likeness),
        };
        groups.push(TestGroup { home, tests, claim, likeness });
    }
    let (own, foreign) = choose(suite, groups, &without_id)?;

    let mut mended = Vec::new();
    let mut all: Vec<Results> = own.iter().map(|it| tally(suite, it, &mut mended)).collect();
    all.retain(|it| it.passed.iter().any(Option::is_some) || !it.flaky.is_empty());
    if all.is_empty() {
        let has_run = own.iter().flat_map(|it| &it.tests).any(|it| it.reported.passed.is_some());
        let Some(first) = own.first().filter(|_| has_run) else {
            return Err(no_results(suite, &foreign, &without_id));
        };
        all.push(tally(suite, first, &mut Vec::new()));
    }
    let flaky = all.iter().flat_map(|it| &it.flaky).map(|&at| suite.cases()[at].id()).collect();
    let is_guess = |it: &&TestGroup| it.claim == Claim::Alike(0) && it.home.style == Style::Path;
    let guessed =
        own.iter().filter(is_guess).filter(|it| own.len() == 1 && it.failures().count() > 0);
    let warnings = [
        (
            foreign.iter().flat_map(TestGroup::failures).collect(),
            "failed, but is a case of another spec",
            "explain it with that spec; if it is this one's, choose it with `--tests TEXT`",
        ),
        (without_id, "failed, but has no case's id", "its failure is not explained here"),
        (flaky, "both passed and failed", "a flaky test is no evidence of any cause"),
        (
            mended,
            "is marked as a known bug, but its test failed",
            "if the bug is mended, remove it from `known`",
        ),
        (
            guessed.map(|group| group.home.place.as_str()).collect(),
            "has this spec's ids, but does not name its spec",
            "generate the tests again, so that they do",
        ),
    ];
    let warnings =
        warnings.into_iter().filter(|(names, ..)| !names.is_empty()).map(|(names, what, hint)| {
            Note::unplaced(format!("{} {what}", some(&names)), hint)
                .into_warning()
                .locate(&suite.model.source)
        });
    Ok((all, warnings.collect()))
}

/// The tests that have an id, and the names of the failures that have none.
fn sort_by_home<'a>(
    suite: &Suite,
    reported: &[Reported<'a>],
) -> (IndexMap<Home, Vec<Test<'a>>>, Vec<&'a str>) {
    let cases = suite.cases();
    let by_hash: HashMap<&str, usize> =
        cases.iter().enumerate().filter_map(|(at, case)| Some((hash_of(case.id())?, at))).collect();
    let case_of = |word: &str| by_hash.get(hash_of(word).unwrap_or(word)).copied();
    let (mut tests, mut without_id) = (Vec::new(), Vec::new());
    for &reported in reported {
        let name = reported.name;
        let known = words(name).filter(|(word, _)| case_of(word).is_some()).last();
        let any = || words(name).filter(|(word, _)| hash_of(word).is_some()).last();
        let Some((id, span)) = known.or_else(any) else {
            without_id.extend((reported.passed == Some(false)).then_some(name));
            continue;
        };
        let case = case_of(id);
        let (home, is_valid) = Home::of(name, span, case.map_or("", |at| cases[at].reason()));
        // A test that must reject what this spec accepts has the same inputs, but is another case.
        let agrees = |at: usize| is_valid.is_none_or(|it| it == cases[at].is_valid());
        let case = case.filter(|&at| agrees(at) || id == cases[at].id());
        tests.push((home, Test { reported, id, case }));
    }

    // Free text may be a title for each case. It sets tests apart only where a case has two titles.
    let mut titles = HashMap::new();
    let mut divided = HashSet::new();
    for (home, test) in &tests {
        if *titles.entry((&home.place, test.id)).or_insert(&home.label) != &home.label {
            divided.insert(home.place.clone());
        }
    }
    let mut homes: IndexMap<Home, Vec<Test>> = IndexMap::new();
    for (mut home, test) in tests {
        if home.style == Style::Free && !divided.contains(&home.place) {
            home.label.clear();
        }
        homes.entry(home).or_default().push(test);
    }
    (homes, without_id)
}

/// The spec's name, and those of the functions that it targets.
fn own_names(suite: &Suite) -> Vec<&str> {
    let functions = suite.model.targets.iter().filter_map(|target| target.callee().1);
    functions.map(|name| name.text.as_str()).chain([suite.name()]).collect()
}

/// Whether the tests are this spec's, if they or their file name a spec.
///
/// A file of several operations names its tests like `test_accepts[OPERATION-ID]`. It `is_shared`
/// if this spec is one of them.
fn is_own(spec: &str, home: &Home, tests: &[Test], file: &str, is_shared: bool) -> Option<bool> {
    // Emitted code leaves invisible characters out of a name.
    let letters = |name: &str| name.replace(|c: char| !c.is_ascii() && !c.is_alphanumeric(), "");
    let is_spec = |name: &String| letters(name) == letters(spec);
    let told: Vec<String> =
        tests.iter().flat_map(|test| names::specs_in_message(test.reported.message)).collect();
    let listed = names::specs_in_file(file);
    if !told.is_empty() {
        Some(told.iter().any(is_spec))
    } else if let Some(is_described) = home.describes(spec) {
        Some(is_described)
    } else if is_shared || listed.contains(&home.label) {
        Some(home.label == spec)
    } else if listed.len() > 1 && listed.iter().any(is_spec) {
        None
    } else {
        (!listed.is_empty()).then(|| listed.iter().any(is_spec))
    }
}

/// Splits the groups into those that may be the spec's, and the others.
fn choose<'a>(
    suite: &Suite,
    groups: Vec<TestGroup<'a>>,
    without_id: &[&str],
) -> Result<(Vec<TestGroup<'a>>, Vec<TestGroup<'a>>), Error> {
    let is_whole = |group: &TestGroup| group.unknown_ids().next().is_none();
    let strongest = groups.iter().map(|group| group.claim).max().unwrap_or(Claim::Foreign);
    let favourites = || groups.iter().filter(|group| group.claim == strongest);
    if strongest > Claim::Foreign && !favourites().any(is_whole) {
        return Err(unknown_ids(suite, &favourites().collect::<Vec<_>>()));
    }
    // A file that could not be loaded has a result under its own name, and no other.
    let unloaded = without_id.iter().filter(|name| !name.contains("::") && !name.contains(' '));
    let possible = groups.iter().filter(|group| group.claim > Claim::Foreign && is_whole(group));
    let most_alike = possible
        .map(|group| group.likeness)
        .chain(unloaded.map(|name| likeness(name, &own_names(suite))))
        .max();
    Ok(groups.into_iter().partition(|group| {
        let is_chosen = match group.claim {
            Claim::Foreign => false,
            Claim::Alike(likeness) => Some(likeness) == most_alike,
            Claim::Own => true,
        };
        is_chosen && is_whole(group)
    }))
}

/// `mended` gets the ids of known bugs whose tests failed.
fn tally<'a>(suite: &'a Suite, group: &TestGroup, mended: &mut Vec<&'a str>) -> Results {
    let cases = suite.cases();
    let (mut passed, mut flaky) = (vec![None; cases.len()], Vec::new());
    for test in &group.tests {
        let (Some(at), Some(has_passed)) = (test.case, test.reported.passed) else { continue };
        if cases[at].known().is_some() {
            // Such a test is expected to fail, so its result says the opposite of the others'.
            mended.extend((!has_passed).then(|| cases[at].id()));
        } else if passed[at].replace(has_passed) == Some(!has_passed) {
            flaky.push(at);
        }
    }
    flaky.sort_unstable();
    flaky.dedup();
    flaky.iter().for_each(|&at| passed[at] = None);
    let turn = |test: &Test| Some(Turn::new(test.case?, test.reported.message));
    let turns = group.tests.iter().filter_map(turn).collect();
    Results { title: group.home.title(), passed, flaky, turns }
}

fn unknown_ids(suite: &Suite, groups: &[&TestGroup]) -> Error {
    let ids: Vec<&str> = groups.iter().flat_map(|group| group.unknown_ids()).collect();
    let has_any = groups.iter().flat_map(|group| &group.tests).any(|test| test.case.is_some());
    let hint = if has_any || groups.iter().any(|group| group.claim == Claim::Own) {
        "if the spec has changed since, generate and run the tests again; if they were \
         written with `--extend` or other flags and no lock, give their cases with \
         `--cases FILE`; `--tests TEXT` keeps the tests whose names contain the text"
    } else {
        "none of these results is from this spec's tests: run those, or name the spec of these"
    };
    Error::plain(format!("no case of {} has the id {}", suite.name(), some(&ids)), hint)
}

fn no_results(suite: &Suite, foreign: &[TestGroup], without_id: &[&str]) -> Error {
    let titles: Vec<String> = foreign.iter().map(|group| group.home.title()).collect();
    let titles: Vec<&str> = titles.iter().map(String::as_str).collect();
    let message = match titles.as_slice() {
        [] => format!("no test that ran has the id of a case of {} in its name", suite.name()),
        _ => format!("no test of {} ran: {} is another spec's", suite.name(), some(&titles)),
    };
    let hint = match without_id {
        [] => "give the results of tests that Casewise wrote from this spec".to_owned(),
        names => format!("they may not have started: see the error of {}", some(names)),
    };
    Error::plain(message, hint)
}

fn some(names: &[&str]) -> String {
    match names {
        [] => String::new(),
        [only] => format!("`{}`", printable(only)),
        [first, rest @ ..] => format!("`{}` (and {} more)", printable(first), rest.len()),
    }
}

/// A name from a file of results must not steer a terminal.
pub(super) fn printable(name: &str) -> String {
    name.replace(char::is_control, "\u{fffd}")
}
