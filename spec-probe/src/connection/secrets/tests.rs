//! What is hidden, and what is left alone.

use serde_json::json;

use super::*;

const TOKEN: &str = "sk-Zq8vLk2Wm5Xt7Rb3Hn9";

fn holding(name: &str, value: &str) -> Secrets {
    let mut secrets = Secrets::default();
    secrets.add(name, value);
    secrets
}

#[test]
fn settings_leave_the_output_alone() {
    let text = "1 of 10 is true on port 8080 in production";
    for value in ["", "1", "true", "8080", "production"] {
        assert_eq!(holding("DEBUG", value).redact(text), text);
    }
    assert_eq!(holding("USE_AUTH", "true").redact(text), text);
}

fn in_command(words: &[&str]) -> Vec<String> {
    let mut secrets = Secrets::default();
    secrets.add_command(words);
    secrets.values()
}

#[test]
fn a_command_line_gives_up_its_secrets() {
    for words in [
        &["--password", "4711"][..],
        &["--passphrase", "4711"],
        &["--jwt=4711"],
        &["--env=API_KEY=4711"],
        &["--header=Authorization: Bearer 4711"],
        &["--config", r#"{"db": {"apiKey": "4711"}}"#],
        &["--db=postgres://me:4711@db/app"],
        &["sh", "-c", "node server.js --token '4711'"],
    ] {
        assert!(in_command(words).contains(&"4711".to_owned()), "{words:?}");
    }
}

#[test]
fn other_arguments_stay() {
    for words in [
        &["--max-tokens", "4096"][..],
        &["--no-token", "server.js"],
        &["--auth", "none"],
        &["--key-file", "keys.json"],
        &["--token", "--verbose"],
        &["--author=someone"],
    ] {
        assert_eq!(in_command(words), [""; 0], "{words:?}");
    }
}

#[test]
fn a_short_secret_goes_only_as_a_whole_word() {
    let secrets = holding("PASSWORD", "test");
    assert_eq!(secrets.redact(r"test tests latest\ntest"), r"[REDACTED] tests latest\n[REDACTED]");
}

#[test]
fn escaped_and_encoded_forms_go() {
    let secrets = holding("KEY", "pä\"ss /wörd");
    for form in [
        r#"pä\"ss /wörd"#,
        r#"pä\\\"ss /wörd"#,
        r#"p\u00e4\"ss /w\u00f6rd"#,
        "p%C3%A4%22ss%20%2Fw%C3%B6rd",
        "p%C3%A4%22ss+%2Fw%C3%B6rd",
    ] {
        assert_eq!(secrets.redact(&format!("<{form}>")), "<[REDACTED]>");
    }
    for user in ["", "a:", "ab:", "abc:"] {
        let encoded = BASE64_STANDARD.encode(format!("{user}{TOKEN}!"));
        let left = holding("KEY", TOKEN).redact(&encoded).replace(REDACTED, "");
        assert!(left.len() <= user.len() * 2 + 5, "{left}");
    }
}

#[test]
fn a_secret_that_is_cut_anywhere_goes() {
    let secrets = holding("KEY", TOKEN);
    for at in SHORTEST..TOKEN.len() {
        let (head, tail) = (&TOKEN[..at], &TOKEN[TOKEN.len() - at..]);
        assert_eq!(secrets.redact(&format!("a {head}…")), "a [REDACTED]…");
        assert_eq!(secrets.redact(&format!("...{tail} b")), "...[REDACTED] b");
    }
    assert_eq!(secrets.redact(&TOKEN[3..17]), REDACTED);
}

#[test]
fn the_parts_of_a_value_go_too() {
    assert_eq!(holding("AUTH", &format!("Bearer {TOKEN}")).redact(TOKEN), REDACTED);
    let basic = format!("Basic {}", BASE64_STANDARD.encode("me:hunter22"));
    assert_eq!(holding("AUTH", &basic).redact("hunter22"), REDACTED);
    let url = holding("DB", "postgres://me:p%40ssword@db/app?sslkey=abcd1234");
    assert_eq!(
        url.redact("postgres://db p@ssword abcd1234"),
        "postgres://db [REDACTED] [REDACTED]"
    );
    assert_eq!(holding("PEM", "first line\nsecond line").redact("> second line"), "> [REDACTED]");
}

#[test]
fn secrets_that_overlap_become_one_mark() {
    let mut secrets = holding("A", "abcdefgh12");
    secrets.add("B", "gh12345678");
    assert_eq!(secrets.redact("名abcdefgh12345678名"), "名[REDACTED]名");
}

#[test]
fn a_second_pass_changes_nothing() {
    let mut secrets = holding("A", TOKEN);
    secrets.add("B", "REDACTED");
    let once = secrets.redact(TOKEN);
    assert_eq!(secrets.redact(&once), once);
}

#[test]
fn json_keeps_its_shape() {
    let mut secrets = holding("KEY", TOKEN);
    secrets.add("PIN_SECRET", "4711");
    secrets.add("PASSWORD", "name");
    let mut value = json!({ "name": [TOKEN, 4711, 47110], TOKEN: null });
    secrets.redact_json(&mut value);
    assert_eq!(value, json!({ "name": [REDACTED, REDACTED, 47110], REDACTED: null }));
}
