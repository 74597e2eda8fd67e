//! Models from public projects, which are kept outside the repository.

use casewise::{Format, Options, Spec, Strength, Table};

use crate::shared_data::shared;

/// Each with the rows that PICT gives.
const MODELS: [(&str, usize); 7] = [
    ("esri-air.txt", 1989),
    ("lerna-sequence-gen.pict", 9),
    ("lerna-sequence-store-reply.pict", 9),
    ("rhtap-default.pict", 1),
    ("tanzu-vsphere.model", 42),
    ("tmt-planner.pict", 27),
    ("zelkor-helm.pict", 60),
];

#[test]
fn each_needs_no_more_rows_than_in_pict_and_converts_to_the_same_cases() {
    let Some(folder) = shared("real-models") else { return };
    for (name, pict_rows) in MODELS {
        let spec = Spec::from_path(folder.join(name)).unwrap();
        assert_eq!(spec.warnings().is_empty(), name != "rhtap-default.pict", "{name}");
        let suite = spec.generate(&Options::default()).unwrap();
        assert!(suite.cases().len() <= pict_rows, "{}", suite.summary());
        assert!(suite.coverage().covered() > 0, "{}", suite.summary());
        assert_eq!(suite.coverage().covered(), suite.coverage().required(), "{name}");

        let converted = Spec::from_str(&spec.to_json().unwrap()).unwrap();
        let again = converted.generate(&Options::default()).unwrap();
        assert_eq!(again.emit(Format::Json).unwrap(), suite.emit(Format::Json).unwrap(), "{name}");
    }
}

#[test]
fn seed_rows_are_kept() {
    let Some(folder) = shared("real-models") else { return };
    let spec = Spec::from_path(folder.join("tmt-planner.pict")).unwrap();
    let seeds = std::fs::read_to_string(folder.join("tmt-planner.seed.tsv")).unwrap();
    let options = Options::default().strength(Strength::Of(3));
    let suite = spec.extend(&Table::from_str(&seeds).unwrap(), &options).unwrap();
    let table = suite.emit(Format::Tsv).unwrap();
    assert!(seeds.lines().all(|seed| table.lines().any(|row| row == seed)), "{table}");
    assert!(suite.cases().len() <= 94, "{}", suite.summary());
}
