//! What must not heal, or not into a pass, and what only a model may decide.

use serde_json::json;

use super::Scene;
use crate::web_model::groq::{Groq, says};
use crate::web_model::{finish, web, web_with};

fn form(fields: &str) -> String {
    format!("<form method=post>{fields}</form>")
}

#[test]
fn boundary_tests_heal_again_and_again_but_never_hide_a_wrong_result() {
    let page = |id: &str, button: &str| {
        form(&format!(
            "<label>Crew <input id={id} name=crew type=number min=1 max=9 required></label>{button}"
        ))
    };
    let scene = Scene::boundaries(&page("crew", "<button id=save>Save</button>"));
    scene.site.accept_if(|body| matches!(body["crew=".len()..].parse(), Ok(1..=9)));
    let summary =
        scene.run_on(&page("hands", "<input type=submit value=Speichern>")).exits(0).stdout;
    assert!(summary.contains("- crew: #crew (\"Crew\")\n+ crew: #hands (\"Crew\")\n"), "{summary}");
    scene.assert_healed(&summary);

    scene.site.accept_if(|body| matches!(body["crew=".len()..].parse(), Ok(1..=10)));
    let summary = scene.run_on(&page("people", "<button>Save</button>")).exits(1).stdout;
    assert!(summary.contains("1 failed") && summary.contains("Still failing"), "{summary}");
    scene.assert_healed(&summary);
    assert!(scene.project.path(&format!("{}.2.orig", scene.file)).exists());

    // Healing is no edit, so the file can be written anew.
    finish(&mut web(&scene.project, &format!("write {}", scene.site.url))).exits(0);
}

#[test]
fn a_removed_element_is_not_replaced_by_what_is_there() {
    let work = "<label>Work email <input type=email name=work></label>";
    let scene = Scene::planned(
        &form(&format!(
            "<label>Email <input type=email name=email></label>{work}
             <label>Nickname <input id=extra name=nickname></label><label>Cargo <input name=cargo></label>
             <label>Port <input name=port></label><input type=button id=out value='Log out'><button id=main>Save</button>"
        )),
        "fill email a@b.no; fill nickname Bo; fill cargo fish; fill port Oslo; expect_visible log_out; \
         click save; expect_text - Thank you",
    );
    let run = scene.run_on(&form(&format!(
        "{work}<label>Company <input id=extra name=company></label><label>Captain <input name=captain></label>
         <label hidden>Port <input name=port></label><input type=button id=out value='Sign out'><button id=main>Delete</button>"
    )));
    let reasons = [
        "(\"Email\"), is no longer on the page",
        "(\"Nickname\"), is ambiguous",
        "(\"Cargo\"), is ambiguous",
        "(\"Port\"), is now hidden",
        "an assertion is about it",
        "(\"Save\"), is no longer on the page",
    ];
    scene.assert_not_healed(run, &reasons);
}

#[test]
fn a_model_settles_only_what_is_ambiguous() {
    let page = |fields| form(&format!("{fields}<button id=send>Send</button>"));
    let scene = Scene::planned(
        &page("<label>Cargo <input name=cargo></label><label>Port <input id=port></label>"),
        "fill cargo fish; fill port Oslo; click send; expect_text - Thank you",
    );
    let run = scene
        .run_on(&page("<label>Port <input id=p></label><label>Load <input name=load></label>"));
    let reasons = [
        "the locator of `cargo` finds 0 elements on http://",
        "; also lost: `port`",
        "or is input[name=\"load\"] (\"Load\")",
        "until all are found: `port`",
        "GROQ_API_KEY",
    ];
    scene.assert_not_healed(run, &reasons);

    let model = Groq::start([says(json!({ "lost_1": "new_2" }))]);
    let summary = finish(&mut web_with(&model, &scene.project, "run")).exits(0).stdout;
    assert!(summary.contains("(\"Load\"), as the model chose\n- port"), "{summary}");
    assert_eq!(scene.site.posts(), ["load=fish"]);
    scene.assert_healed(&summary);

    let request = &model.requests()[0];
    let choices = &request["response_format"]["json_schema"]["schema"]["properties"];
    assert_eq!(*choices, json!({ "lost_1": { "type": "string", "enum": ["new_2", "none"] } }));
    assert_eq!(request["temperature"], 0.1);
}
