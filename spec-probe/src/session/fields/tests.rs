//! Blanking by name, and scrubbing by value after it.

use super::*;
use crate::session::call::{LiveRequest, Request};
use crate::session::scrubber::Scrubber;
use crate::session::template;
use crate::session::variables::Variables;

fn blank(text: &str) -> String {
    Fields::default().string(text).replace(REDACTED, "…")
}

fn request(url: &str, content_type: &str, body: &str) -> Request {
    let headers = vec![("Content-Type".to_owned(), content_type.to_owned())];
    let (method, url, body) = ("post".to_owned(), url.to_owned(), body.into());
    Fields::default().request(&LiveRequest { method, url, headers, body, ..LiveRequest::default() })
}

fn variables(value: &str) -> Variables {
    Variables::new([("KEY", value)])
}

#[test]
fn secret_fields_are_blanked_in_place() {
    for (text, expected) in [
        (r#"{ "apiKey" : "a\"b", "n": 1.50 }"#, r#"{ "apiKey" : "…", "n": 1.50 }"#),
        (r#"[{"pass\u0077ord":1234,"user":"x"}]"#, r#"[{"pass\u0077ord":0,"user":"x"}]"#),
        (
            r#"{"credentials":{"id":["a"],"ttl":5},"b":"c"}"#,
            r#"{"credentials":{"id":["…"],"ttl":5},"b":"c"}"#,
        ),
        (r#"{"body":"{\"secret\":\"a\"}"}"#, r#"{"body":"{\"secret\":\"…\"}"}"#),
        ("6\" nail\ndata: {\"id_token\":\"a\"}\n", "6\" nail\ndata: {\"id_token\":\"…\"}\n"),
        ("access_token=a&scope=repo", "access_token=…&scope=repo"),
        (
            r#""https://u:p@h/?a=1\u0026sig=b\/c\u0026d=2""#,
            r#""https://h/?a=1\u0026sig=…\u0026d=2""#,
        ),
        ("<https://h/?p=2&amp;key=a>; rel=next", "<https://h/?p=2&amp;key=…>; rel=next"),
    ] {
        assert_eq!(blank(text), expected);
    }
}

#[test]
fn data_that_only_sounds_secret_stays() {
    for text in [
        r#"{"max_tokens":100,"nextPageToken":"abc","key":"PROJ-1","token_type":"bearer"}"#,
        r#"{"has_password":true,"token":null,"author":"x","secretary":"y","words":["token","z"]}"#,
        "ssh://git@host/a?max_tokens=5&monkey=1 me@example.test",
    ] {
        assert_eq!(blank(text), text);
    }
}

#[test]
fn a_request_has_one_spelling() {
    let one = request("HTTP://u:p@Api.test:80/a?q=x+y&key=1&b=%7e#top", "", r#"{"b": 1, "a": 2}"#);
    assert_eq!(one, request("http://api.test/a?b=~&key=2&q=x%20y", "", r#"{"a":2,"b":1}"#));
    assert_eq!(one.url, "http://api.test/a?b=%7E&key=[redacted]&q=x%20y");
    assert_ne!(request("http://h/?q=%FE", "", ""), request("http://h/?q=%FF", "", ""));

    let upload = |boundary: &str, token: &str| {
        let head = "Content-Disposition: form-data; name=\"token\"";
        let body = format!("--{boundary}\r\n{head}\r\n\r\n{token}\r\n--{boundary}--\r\n");
        request("http://h/", &format!("multipart/form-data; boundary={boundary}"), &body)
    };
    assert_eq!(upload("x1x", "one"), upload("y2y", "two"));
}

#[test]
fn a_variable_is_found_however_it_is_escaped() {
    let scrubber = Scrubber::new(&variables("s3/cr+et é\"😀"), &Default::default()).unwrap();
    for spelling in [
        "s3/cr+et é\"😀",
        "s3%2Fcr%2bet+%C3%A9%22%F0%9F%98%80",
        r#"s3\/cr+et \u00e9\"\ud83d\ude00"#,
    ] {
        assert_eq!(scrubber.text(&format!("%20<{spelling}>\\n")), "%20<[env:KEY]>\\n");
    }
    let scrubber = Scrubber::new(&variables("test"), &Default::default()).unwrap();
    assert_eq!(scrubber.text("/latest/test"), "/latest/[env:KEY]");
    let scrubber = Scrubber::new(&variables("MyTenant"), &Default::default()).unwrap();
    assert_eq!(scrubber.url("https://mytenant.test/mytenant"), "https://[env:KEY].test/mytenant");
}

#[test]
fn a_variable_is_found_inside_base64() {
    let key = "Zq8vLk2Wm5Xt7Rb3Hn9";
    let scrubber = Scrubber::new(&variables(key), &Default::default()).unwrap();
    assert_eq!(scrubber.text(&STANDARD.encode(key)), "[redacted]==");
    for user in ["", "a:", "ab:", "abc:"] {
        let left = scrubber.text(&STANDARD.encode(format!("{user}{key}:"))).replace(REDACTED, "");
        assert!(left.len() <= user.len() * 2 + 5, "{left}");
    }
}

#[test]
fn a_whole_url_in_a_variable_is_hidden_and_still_matches() {
    for (real, dummy, path) in [
        ("https://u:p@Hooks.test:443/T0/hidden?z=hidden&a=1", "https://h.test/x", ""),
        ("https://hooks.test/hidden?key=hidden", "https://h.test/x?b=1&a=2", ""),
        ("https://hidden.test", "http://localhost:1", "/v1?q=1"),
        ("https://h.test/hidden?z=hidden-too", "https://h.test/x?z=1", "&a=1"),
    ] {
        let mut stored = request(&format!("{real}{path}"), "", "");
        Scrubber::new(&variables(real), &Default::default()).unwrap().request(&mut stored);
        assert!(!stored.url.contains("hidden"), "{}", stored.url);
        let live = request(&format!("{dummy}{path}"), "", "").url;
        let fits = template::fits(stored.url.as_bytes(), live.as_bytes(), b"/&", &variables(dummy));
        assert!(fits, "{} and {live}", stored.url);
    }
}
