//! What a crawl finds.

use serde_json::{Value, json};

use super::{Site, web};
use crate::project::Project;

#[test]
fn a_tangled_page_gives_unique_selectors_and_no_secrets() {
    let (project, site) = (Project::new(), Site::start());
    let run = web(&project, &format!("crawl {}", site.url("tangle"))).exits(0);
    let page = run.json();
    let each = |list: &str, key: &str| -> Value {
        page[list].as_array().unwrap().iter().map(|element| element[key].clone()).collect()
    };

    let selectors = json!([
        r#"input[name="id"]"#,
        r#"#login input[name="email"]"#,
        r#"input[name="password"]"#,
        r#"input[name="plan"][value="free"]"#,
        r#"input[name="plan"][value="p\"ro"]"#,
        r#"input[placeholder="News"]"#,
        r#"form[name="news"] > input:nth-of-type(2)"#,
        r#"form[name="news"] > input:nth-of-type(3)"#,
        "#host > input:nth-of-type(1)",
        "#host > input:nth-of-type(2)",
        "#late",
    ]);
    assert_eq!(each("inputs", "css"), selectors);
    assert_eq!(each("inputs", "form"), json!([0, 0, 0, 0, 0, 1, 1, 1, 2, 2, 3]));
    assert_eq!(each("buttons", "roleSelector"), json!([null, r#"role=button[name="Find"s]"#]));
    assert_eq!(each("links", "href"), json!([site.url("out?t=REDACTED")]));

    let (email, plan) = (&page["inputs"][1], &page["inputs"][3]);
    assert_eq!(
        json!([email["role"], email["label"], email["required"]]),
        json!(["textbox", "E-mail", true])
    );
    assert_eq!(email["xpath"], r#"//*[@id="login"]/input[2]"#);
    assert_eq!(
        json!([plan["label"], plan["context"], plan["checked"]]),
        json!(["Free", "Plan", true])
    );
    assert_eq!(page["inputs"][10]["maxLength"], 5);

    assert!(!run.stdout.contains("hunter2") && !run.stdout.contains("hidden-token"));
    assert!(run.stderr.contains("/next is not crawled"), "{}", run.stderr);
    assert!(run.stderr.contains("ignores the pattern [a-z"), "{}", run.stderr);
}
