use super::*;
use crate::{schema::to_object, testing::any_json};
use proptest::prelude::*;
use serde_json::{Value, json};

fn load(yaml: &str) -> Result<Flow, Vec<String>> {
    Flow::from_yaml(yaml).unwrap().map_err(|problems| problems.0.iter().map(Problem::to_string).collect())
}

fn problems(yaml: &str) -> Vec<String> {
    load(yaml).err().unwrap_or_default()
}

fn bind(properties: Value, given: Value) -> Result<Value, Vec<String>> {
    let mut problems = Problems::default();
    let parameters = Parameters::read(to_object(json!({"properties": properties})), &mut problems);
    let bound = parameters.bind(to_object(given), &mut problems);
    problems.or(bound.into()).map_err(|problems| problems.0.iter().map(Problem::to_string).collect())
}

#[test]
fn lists_every_problem_with_its_line_and_step() {
    let yaml = r##"descripton: Broken
timeout: 900
sites: [a.org/x]
parameters: {required: [gone], properties: {loan: {type: text}, n: {type: integer, default: x}, m: {oneOf: []}}}
steps:
- {tool: navigat, args: {url: a.org}}
- {tool: open_session}
- tool: write
  args:
    selector: e12
    txt: "${lone}"
    secret: {name: "${loan}", key: pin}
- {tool: assert, onError: continue, args: {script: "return `${loan}` == `${other}`"}}
- {tool: navigate, id: a, args: {url: "file:///x"}}
- {tool: interact, id: a, args: {selector: "${a b}"}}
- tool: write
  args:
    selector: #pin
    text: x
- click the button
"##;
    insta::assert_snapshot!(problems(yaml).join("\n"));
}

#[test]
fn a_ref_is_refused_however_it_is_spelt() {
    for (selector, is_ref) in [("e12", true), ("@e12", true), ("ref=e12", true), ("em", false)] {
        let said =
            problems(&json!({"steps": [{"tool": "extract", "args": {"selector": selector}}]}).to_string());
        assert_eq!(said.iter().any(|problem| problem.contains("is a ref")), is_ref, "{selector}");
    }
}

#[test]
fn yaml_as_people_save_it_gives_the_same_flow() {
    let clean = "description: Go\nsteps:\n- tool: execute_script\n  args:\n    script: |\n      const a = 1;\n      return a;\n";
    let document = load(clean).unwrap().document;
    for saved in [
        format!("\u{feff}{clean}"),
        clean.replace('\n', "\r\n"),
        format!("\n\n# A comment\n---\n{clean}\n\n"),
        format!("{clean}...\n"),
        Value::from(document.clone()).to_string(),
    ] {
        assert_eq!(load(&saved).unwrap().document, document, "{saved:?}");
    }
}

#[test]
fn text_keeps_its_spelling() {
    for typed in
        ["007", "1.50", "+4930123", "1e3", "0x1F", "1_000", "True", "no", "2027-01-02", "12:30", ".inf"]
    {
        let yaml = format!(
            "\u{feff}description: é\nsteps:\n- {{tool: write, id: &t a, args: {{selector: a, text: {typed} }}}}"
        );
        assert_eq!(load(&yaml).unwrap().steps[0].args["text"], typed);
    }
}

#[test]
fn syntax_errors_name_their_line() {
    let unquoted = problems("steps:\n- {tool: navigate, args: {url: ${base}/x}}");
    assert!(unquoted[0].starts_with("line 2: ") && unquoted[0].contains("Put quotes"), "{unquoted:?}");
    assert!(problems("description:\u{a0}x\nsteps: []")[0].contains("no-break space"));
    assert!(problems("steps: []\nsteps: []")[0].starts_with("line 2: "));
    assert_eq!(problems(""), ["line 1: a flow is a mapping with a list under steps"]);
}

#[test]
fn what_expands_past_the_limits_is_refused() {
    let level = |n: usize| format!("a{n}: &a{n} [{}]\n", format!("*a{}, ", n - 1).repeat(9));
    let deep = format!("a0: &a0 [x]\n{}", (1..12).map(level).collect::<String>());
    let wide = format!("a: &a {}\nb: [{}]", "x".repeat(100_000), "*a, ".repeat(30_000));
    for bomb in [deep, wide, format!("a: {}{}", "[".repeat(100), "]".repeat(100))] {
        let said = problems(&bomb);
        assert!(said.len() == 1 && said[0].contains("with its aliases expanded"), "{said:?}");
    }
    assert_eq!(Flow::from_yaml(&" ".repeat(2 << 20)).err().unwrap().status(), 413);
    assert!(
        load("steps:\n- &go {tool: navigate, args: {url: a.org}}\n- *go\n- {<<: *go, id: third}").is_ok()
    );
}

#[test]
fn parameters_take_loose_values_and_keep_to_their_rules() {
    let properties = json!({
        "n": {"type": "integer", "minimum": 1}, "flag": {"type": "boolean", "default": false},
        "code": {"type": "string", "pattern": "^[0-9]*$"}, "size": {"type": "string", "enum": ["s", 2]},
        "list": {"type": "array", "items": {"type": "number"}, "maxItems": 2},
    });
    assert_eq!(
        bind(properties.clone(), json!({"n": "5", "code": "", "size": 2, "list": "[\"1.5\"]"})),
        Ok(json!({"n": 5, "flag": false, "code": "", "size": "2", "list": [1.5]}))
    );
    assert_eq!(
        bind(
            properties,
            json!({"n": 0, "flag": "hunter2", "code": "hunter2", "size": "l", "list": [1, 2, 3], "cod": 1})
        )
        .unwrap_err(),
        [
            "params.n must be at least 1",
            "params.flag must be of type boolean",
            "params.code must be text that matches ^[0-9]*$",
            r#"params.size must be one of ["s",2]"#,
            "params.list must be at most 2 items",
            "params.cod is unknown: did you mean params.code?",
        ]
    );
}

#[test]
fn the_schema_has_a_case_for_each_page_tool_and_no_other() {
    let step = &json_schema::document()["properties"]["steps"]["items"];
    let names = step["properties"]["tool"]["enum"].as_array().unwrap();
    assert!(names.contains(&json!("write")) && !names.contains(&json!("run_flow")));
    assert_eq!(step["allOf"].as_array().unwrap().len(), names.len());
}

proptest! {
    #![proptest_config(crate::testing::seeded())]
    #[test]
    fn a_saved_flow_reads_back_the_same(
        text in "(007|1\\.50|true|null|~|no|- |: | #|\n|\r|\t|  |'|\"|\\\\|\u{feff}|\u{85}|\u{2028}|word word word word word |\\PC){0,14}",
    ) {
        let step = json!({"tool": "write", "args": {"selector": "#a", "text": template::escape(&text.into())}});
        let document = to_object(json!({"steps": [step]}));
        prop_assert_eq!(load(&to_yaml(&document).unwrap()).unwrap().document, document);
    }

    #[test]
    fn no_document_makes_the_check_panic(
        args in any_json(), selector in any_json(), rule in any_json(), step in any_json(),
    ) {
        let document = json!({
            "sites": args, "parameters": {"properties": {"a": rule, "b": {"type": rule, "items": rule}}},
            "steps": [step, {"tool": "write", "args": args}, {"tool": "drag", "args": {"selector": selector, "to": "${a}"}}],
            "surplus": 1,
        });
        prop_assert!(!problems(&document.to_string()).is_empty());
    }
}
