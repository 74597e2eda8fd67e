//! Healing, in Chromium.

mod changes;
mod frozen;
mod limits;

use crate::project::{Project, Run};
use crate::web_model::groq::{Groq, plan, says};
use crate::web_model::site::Site;
use crate::web_model::{finish, web, web_with};

/// A site, and a test file written for its first page.
struct Scene {
    project: Project,
    site: Site,
    file: String,
    original: String,
}

impl Scene {
    fn planned(page: &str, steps: &str) -> Scene {
        let (project, site) = (Project::new(), Site::start(page));
        let model = Groq::start([says(plan(steps))]);
        let written = finish(&mut web_with(&model, &project, &format!("write {} send", site.url)));
        Scene::new(project, site, written)
    }

    fn boundaries(page: &str) -> Scene {
        let (project, site) = (Project::new(), Site::start(page));
        let written = finish(&mut web(&project, &format!("write {}", site.url)));
        Scene::new(project, site, written)
    }

    fn new(project: Project, site: Site, written: Run) -> Scene {
        let file = written.exits(0).stdout.trim().to_owned();
        Scene { original: project.read(&file), project, site, file }
    }

    /// Changes the page, and runs the tests with no model.
    fn run_on(&self, page: &str) -> Run {
        self.site.show(page);
        finish(&mut web(&self.project, "run"))
    }

    fn code(&self) -> String {
        self.project.read(&self.file)
    }

    fn report(&self, summary: &str) -> String {
        self.project.read(summary.rsplit_once("Report: ").unwrap().1.trim())
    }

    #[track_caller]
    fn assert_healed(&self, summary: &str) {
        assert!(summary.contains("healed: true"), "{summary}");
        let report = self.report(summary);
        assert!(report.contains("healed: true") && report.contains("\n+ "));
        assert_eq!(self.project.read(&format!("{}.orig", self.file)), self.original);
        assert_eq!(outside_the_table(&self.code()), outside_the_table(&self.original));
    }

    /// Nothing was changed or sent, and the summary gives each of these reasons.
    #[track_caller]
    fn assert_not_healed(&self, run: Run, reasons: &[&str]) {
        let summary = run.exits(1).stdout;
        for expected in [&["healed: false"], reasons].concat() {
            assert!(summary.contains(expected), "{expected}: {summary}");
        }
        assert!(self.report(&summary).contains("healed: false"));
        assert_eq!(self.code(), self.original);
        assert_eq!(self.site.posts(), [""; 0]);
    }
}

/// Less the first line, which is a checksum.
fn outside_the_table(code: &str) -> [&str; 2] {
    let (head, rest) = code.split_once("# casewise: elements begin").unwrap();
    [head.split_once('\n').unwrap().1, rest.split_once("# casewise: elements end").unwrap().1]
}
