//! What each assertion makes of each kind of reply.

use serde_json::{Value, json};

use super::{call, cases, edit, is_error, refusal, replying, run, text, verdicts, with_cases};
use crate::project::Project;

fn report(project: &Project) -> Value {
    run(project, "test s.json --json", "puppet").json()
}

fn body(schema: Value) -> Value {
    json!({ "type": "bodyMatchesSchema", "schema": schema })
}

fn rpc(code: i64, assertion: &Value) -> Value {
    call("fail", json!({ "code": code }), assertion.clone())
}

#[test]
fn violations_have_their_codes_paths_and_values_in_order() {
    let schema = json!({
        "type": "object", "required": ["gone"], "additionalProperties": false,
        "properties": {
            "text": { "type": "string", "minLength": 3, "stringContains": "x" },
            "list": { "type": "array", "minItems": 3, "items": { "type": "integer", "maximum": 1 } },
            "token": { "const": 1 },
            "same": { "enum": [2] },
        },
    });
    let reply = r#"{"z": {"a": 1}, "list": [1.5, 2], "text": "😀😀", "token": "t", "same": 2.0}"#;
    let many = body(json!({ "type": "array", "items": { "type": "null" } }));
    let zeros = json!(vec![0; 12]).to_string();
    let report =
        report(&with_cases([replying(text(reply), body(schema)), replying(text(&zeros), many)]));
    let diagnostic = |case: usize| &report["cases"][case]["assertions"][0]["diagnostic"];
    let violations = diagnostic(0)["violations"].as_array().unwrap().iter();
    let found: Value = violations
        .map(|it| json!([it["code"], it["path"], it["expected"], it["actual"]]))
        .collect();
    let expected = json!([
        ["REQUIRED_MISSING", "$.gone", "gone", null],
        ["MIN_LENGTH", "$.text", 3, 2],
        ["STRING_CONTAINS", "$.text", "x", "😀😀"],
        ["MIN_ITEMS", "$.list", 3, 2],
        ["TYPE_MISMATCH", "$.list[0]", "integer", 1.5],
        ["MAXIMUM", "$.list[1]", 1, 2],
        ["CONST_MISMATCH", "$.token", 1, "[REDACTED]"],
        ["ADDITIONAL_PROPERTY", "$.z", null, { "kind": "object", "keys": 1 }],
    ]);
    assert_eq!(found, expected);
    assert_eq!(diagnostic(1)["violations"].as_array().unwrap().len(), 10);
    assert_eq!(diagnostic(1)["totalViolations"], 12);
}

#[test]
fn each_assertion_of_mcpeak_fails_under_its_code() {
    let structured =
        json!({ "type": "structuredContentMatchesSchema", "schema": { "const": { "a": 1 } } });
    let with = |content: Value| json!({ "content": [], "structuredContent": content });
    let listing = |tool| json!({ "operation": { "type": "listTools" }, "assertions": [{ "type": "toolExists", "tool": tool }] });
    let table = [
        (replying(text("42"), body(json!({ "const": "42" }))), "passed"),
        (
            replying(json!({ "content": [] }), body(json!({ "type": "string" }))),
            "BODY_EXTRACTION_FAILED",
        ),
        (replying(with(json!({ "a": 1 })), structured.clone()), "passed"),
        (
            replying(with(json!({ "a": 2 })), structured.clone()),
            "STRUCTURED_CONTENT_SCHEMA_MISMATCH",
        ),
        (replying(text("{}"), structured), "STRUCTURED_CONTENT_EXTRACTION_FAILED"),
        (replying(text("fine"), is_error(true)), "IS_ERROR_MISMATCH"),
        (rpc(-32602, &is_error(true)), "OPERATION_FAILED"),
        (replying(json!({ "content": "no list" }), is_error(false)), "OPERATION_FAILED"),
        (listing("reply"), "passed"),
        (listing("replay"), "TOOL_NOT_FOUND"),
    ];
    let report = report(&with_cases(table.iter().map(|(case, _)| case.clone())));
    assert_eq!(verdicts(&report), table.map(|(_, verdict)| verdict));
    assert_eq!(report["cases"][6]["assertions"][0]["status"], "skipped");
    assert_eq!(report["cases"][6]["rejectionBasis"], "unverified");
}

#[test]
fn a_rejection_is_verified_by_the_words_of_an_sdk() {
    let table = [
        (" MCP error -32602: x", "verified"),
        ("Input validation error: x", "verified"),
        ("Error executing tool reply: 12 validation errors for replyArguments\nx", "verified"),
        ("Error executing tool reply: 1 validation error for Order", "unverified"),
        ("no", "unverified"),
    ];
    let report =
        report(&with_cases(table.map(|(words, _)| replying(refusal(words), is_error(true)))));
    let bases: Vec<_> = cases(&report).iter().map(|case| &case["rejectionBasis"]).collect();
    assert_eq!(bases, table.map(|(_, basis)| basis));
    assert_eq!(
        (&report["status"], &report["cases"][4]["rejectionBody"]),
        (&json!("passed"), &json!("no"))
    );
}

#[test]
fn findings_and_the_servers_output_schema_come_from_its_list_of_tools() {
    let input = json!({ "n": 0, "s": 1, "x": 1 });
    let project = with_cases([
        call("t", input, is_error(false)),
        call("u", json!({}), body(json!({ "type": "string", "minLength": 0, "const": "yes" }))),
        replying(text("no structure"), is_error(false)),
    ]);
    let properties = json!({ "n": { "minimum": 1 }, "s": { "type": "string" }, "r": {} });
    let schema = json!({ "type": "object", "properties": properties, "required": ["r"], "additionalProperties": false });
    let object = json!({ "type": "object" });
    let tools = json!([{ "name": "t", "inputSchema": schema }, { "name": "reply", "inputSchema": object, "outputSchema": object }]);
    project.write("tools.json", tools.to_string());
    let report = report(&project);
    let findings = report["spec"]["findings"].as_array().unwrap().iter();
    let found: Value =
        findings.map(|it| json!([it["caseId"], it["code"], it["severity"], it["path"]])).collect();
    let expected = json!([
        ["c0", "REQUIRED_MISSING", "blocking", "input.r"],
        ["c0", "UNDECLARED_FIELD", "blocking", "input.x"],
        ["c0", "TYPE_MISMATCH", "blocking", "input.s"],
        ["c0", "RANGE_MISMATCH", "advisory", "input.n"],
        ["c1", "TOOL_NOT_DECLARED", "blocking", "operation.tool"],
        ["c1", "VACUOUS_MIN_LENGTH", "advisory", "assertions[0].schema.minLength"],
        ["c2", "SCHEMA_NOT_ANALYZABLE", "advisory", "operation.tool"],
    ]);
    assert_eq!(found, expected);
    assert_eq!(verdicts(&report)[2], "OPERATION_FAILED");
}

#[test]
fn only_a_tool_error_or_invalid_params_is_a_rejection() {
    let rejected = json!({ "type": "rejected" });
    let report = report(&with_cases([
        replying(refusal("no"), rejected.clone()),
        rpc(-32602, &rejected),
        rpc(-32603, &rejected),
        replying(text("fine"), rejected.clone()),
        replying(refusal("MCP error -32602: Output validation error: x"), rejected.clone()),
        call("die", json!({}), rejected),
    ]));
    let accepted = "INVALID_INPUT_ACCEPTED";
    assert_eq!(
        verdicts(&report),
        ["passed", "passed", "NOT_A_REJECTION", accepted, accepted, "OPERATION_FAILED"]
    );
}

#[test]
fn an_error_for_valid_input_fails_as_the_nearest_rule_says() {
    let accepted = json!({ "type": "accepted" });
    let errors = [
        "ENOENT: no such file",
        "MCP error -32602: Input validation error: too big",
        "Cannot read properties of undefined (reading 'x')",
        "Error executing tool reply",
    ];
    let mut list = errors.map(|words| replying(refusal(words), accepted.clone())).to_vec();
    list.push(rpc(-32603, &accepted));
    list.push(replying(refusal("no"), json!({ "type": "accepted", "errors": "forbidden" })));
    let project = with_cases(list);
    let (refused, threw) = ("VALID_INPUT_REFUSED", "SERVER_EXCEPTION");
    let judged = report(&project);
    assert_eq!(verdicts(&judged), ["INCONCLUSIVE", refused, threw, threw, threw, refused]);
    assert_eq!(judged["cases"][0]["excusedError"], "tool error: ENOENT: no such file");

    let hint = &judged["cases"][1]["assertions"][0]["diagnostic"]["hint"];
    assert!(hint.as_str().unwrap().ends_with(r#"{"tools": {"reply": {"errors": "deliberate"}}}"#));

    let settings = json!({ "version": 1, "tools": { "reply": { "errors": "deliberate" } } });
    edit(&project, |suite| suite["casewise"] = settings);
    assert_eq!(verdicts(&report(&project)), ["passed", "passed", threw, threw, threw, refused]);

    let settings = json!({ "version": 1, "errors": "forbidden", "tools": { "reply": { "errors": "allowed" } } });
    edit(&project, |suite| suite["casewise"] = settings);
    assert_eq!(
        verdicts(&report(&project)),
        ["passed", "passed", "passed", "passed", threw, refused]
    );
}

#[test]
fn without_controls_a_refusal_counts_once_the_tool_has_accepted_something() {
    let case = |result, assertion| replying(result, json!({ "type": assertion }));
    let refused = [case(refusal("404"), "accepted"), case(refusal("400"), "rejected")];
    assert_eq!(
        verdicts(&report(&with_cases(refused.clone()))),
        ["NOTHING_ACCEPTED", "INCONCLUSIVE"]
    );
    let project = with_cases(refused.into_iter().chain([case(text("fine"), "accepted")]));
    assert_eq!(verdicts(&report(&project)), ["INCONCLUSIVE", "passed", "passed"]);
}
