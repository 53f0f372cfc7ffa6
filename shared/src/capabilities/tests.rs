use super::{Source::*, *};
use crate::{
    schema::to_object,
    testing::{any_json, seeded},
};
use proptest::prelude::*;
use serde_json::json;

const CHROME: &str = "goog:chromeOptions";
const FIREFOX: &str = "moz:firefoxOptions";

fn chrome() -> Options {
    Options::default()
}

fn firefox() -> Options {
    Options { browser: BrowserKind::Firefox, ..chrome() }
}

fn local(root: bool) -> Options {
    Options { host: Host::Local { root, binary: None }, ..chrome() }
}

fn built(options: Options, config: Value, raw: Value) -> Built {
    build(&options, &to_object(config), &to_object(raw)).unwrap()
}

fn refusal(options: Options, raw: Value) -> String {
    build(&options, &Object::new(), &to_object(raw)).unwrap_err().to_string()
}

fn keys(built: &Built) -> Vec<&str> {
    built.sent.iter().map(|sent| sent.key.as_str()).collect()
}

fn sources(built: &Built, key: &str) -> Vec<Source> {
    built.sent.iter().find(|sent| sent.key == key).unwrap().sources.clone()
}

#[test]
fn a_plain_chrome_sends_exactly_this() {
    let expected = json!({
        "browserName": "chrome",
        "acceptInsecureCerts": false,
        CHROME: {
            "args": ["--no-sandbox", "--disable-dev-shm-usage"],
            "prefs": {
                "profile.default_content_setting_values.automatic_downloads": 1,
                "credentials_enable_service": false,
                "profile.password_manager_enabled": false,
                "profile.password_manager_leak_detection": false,
            },
        },
        "unhandledPromptBehavior": "ignore",
        "se:downloadsEnabled": true,
        "webSocketUrl": true,
    });
    assert_eq!(json!(built(chrome(), json!({}), json!({})).send()).to_string(), expected.to_string());
}

#[test]
fn firefox_sends_options_then_config_then_its_block_then_our_needs() {
    let built =
        built(Options { version: Some("142".into()), ..firefox() }, json!({"team:pool": "a"}), json!({}));
    let expected = json!({
        "browserName": "firefox",
        "browserVersion": "142",
        "acceptInsecureCerts": false,
        "team:pool": "a",
        FIREFOX: {"prefs": {
            "browser.download.folderList": 2,
            "browser.download.useDownloadDir": true,
            "browser.helperApps.neverAsk.saveToDisk": "application/pdf,image/png,application/octet-stream",
            "pdfjs.disabled": true,
            "signon.rememberSignons": false,
        }},
        "unhandledPromptBehavior": "ignore",
        "se:downloadsEnabled": true,
        "webSocketUrl": true,
    });
    assert_eq!(json!(built.send()).to_string(), expected.to_string());
    assert_eq!(built.version.as_deref(), Some("142"));
}

#[test]
fn options_add_their_keys() {
    let recorded =
        built(Options { record: Some("shop".into()), insecure: true, ..chrome() }, json!({}), json!({}));
    let send = recorded.send();
    assert_eq!([&send["acceptInsecureCerts"], &send["se:recordVideo"]], [true, true]);
    assert_eq!(send["se:videoName"], "shop");
    assert_eq!(sources(&recorded, "se:videoName"), [Option]);

    let headless = built(Options { headless: true, ..firefox() }, json!({}), json!({}));
    assert_eq!(headless.send()[FIREFOX]["args"], json!(["-headless"]));
    assert_eq!(sources(&headless, FIREFOX), [Flow, Option]);
}

#[test]
fn raw_replaces_config_in_its_place() {
    let built = built(chrome(), json!({"a:1": 1, "a:2": 2}), json!({"a:3": 3, "a:1": 9}));
    assert_eq!(keys(&built)[2..5], ["a:1", "a:2", "a:3"]);
    assert_eq!(built.send()["a:1"], 9);
    assert_eq!((sources(&built, "a:1"), sources(&built, "a:2")), (vec![Raw], vec![Config]));
    assert_eq!(built.raw_keys, ["a:3", "a:1"]);
}

#[test]
fn the_own_block_merges_and_the_other_goes_untouched() {
    let config = json!({CHROME: {"args": ["--a", "--no-sandbox"], "binary": "c", "x": 1,
                                 "prefs": {"p": "config", "q": "config", "profile.password_manager_enabled": true}}});
    let raw = json!({
        CHROME: {"args": ["--b", "--a"], "binary": "r",
                 "prefs": {"p": "raw", "credentials_enable_service": true, "profile.password_manager_leak_detection": false}},
        FIREFOX: {"args": ["-x"]},
    });
    let built = built(Options { headless: true, ..chrome() }, config, raw);
    let block = &built.send()[CHROME];
    assert_eq!(
        block["args"],
        json!(["--no-sandbox", "--disable-dev-shm-usage", "--headless=new", "--a", "--b"])
    );
    assert_eq!([&block["prefs"]["p"], &block["prefs"]["q"], &block["binary"]], ["raw", "config", "r"]);
    assert_eq!(
        [&block["prefs"]["credentials_enable_service"], &block["prefs"]["profile.password_manager_enabled"]],
        [false; 2]
    );
    assert_eq!(block["x"], 1);
    assert_eq!(built.ignored, ["goog:chromeOptions.prefs.credentials_enable_service"]);
    assert_eq!(sources(&built, CHROME), [Flow, Option, Config, Raw]);
    assert_eq!((&built.send()[FIREFOX], sources(&built, FIREFOX)), (&json!({"args": ["-x"]}), vec![Raw]));
}

#[test]
fn an_empty_block_is_no_source() {
    assert_eq!(sources(&built(chrome(), json!({CHROME: {}}), json!({CHROME: {"args": []}})), CHROME), [Flow]);
}

#[test]
fn refusals_name_the_key_the_place_and_the_remedy() {
    let headless = "use headless=true or headless=false instead";
    for (raw, key, remedy) in [
        (json!({"browserName": "x"}), "browserName", "use browser= instead"),
        (json!({"browserVersion": "1"}), "browserVersion", "use version= instead"),
        (
            json!({"acceptInsecureCerts": false}),
            "acceptInsecureCerts",
            "use insecure=true or insecure=false instead",
        ),
        (json!({"se:recordVideo": true}), "se:recordVideo", "use record=true instead"),
        (json!({"se:videoName": "v"}), "se:videoName", "use record=true instead"),
        (json!({"timeouts": {}}), "timeouts", "use page_load_timeout= and script_timeout= instead"),
        (
            json!({"unhandledPromptBehavior": "accept"}),
            "unhandledPromptBehavior",
            "the dialog tool needs dialogs left open",
        ),
        (json!({"se:downloadsEnabled": true}), "se:downloadsEnabled", "downloads need it to be true"),
        (json!({"webSocketUrl": true}), "webSocketUrl", "every action needs it to be true"),
        (json!({CHROME: {"args": ["--HeadLess=old"]}}), "goog:chromeOptions.args --HeadLess=old", headless),
        (json!({FIREFOX: {"args": ["headless"]}}), "moz:firefoxOptions.args headless", headless),
        (json!({FIREFOX: {"env": {"MOZ_HEADLESS": "0"}}}), "moz:firefoxOptions.env.MOZ_HEADLESS", headless),
    ] {
        assert_eq!(refusal(chrome(), raw.clone()), format!("{key} cannot be sent in capabilities: {remedy}"));
        let in_config = check_config(&to_object(raw)).unwrap_err().to_string();
        assert_eq!(in_config, format!("{key} cannot be sent in session.capabilities: {remedy}"));
    }
    assert!(check_config(&to_object(json!({CHROME: {"args": ["--headless-x", "--not-headless"]}}))).is_ok());
}

#[test]
fn wrong_shapes_are_refused_in_either_block() {
    for (raw, message) in [
        (
            json!({CHROME: {"args": "--a"}}),
            "goog:chromeOptions.args in capabilities must be a list of strings",
        ),
        (json!({CHROME: {"args": [1]}}), "goog:chromeOptions.args in capabilities must be a list of strings"),
        (json!({CHROME: {"prefs": []}}), "goog:chromeOptions.prefs in capabilities must be an object"),
        (json!({FIREFOX: null}), "moz:firefoxOptions in capabilities must be an object"),
    ] {
        assert_eq!(refusal(firefox(), raw), message);
    }
}

#[test]
fn a_local_browser_keeps_its_sandbox_and_gets_no_grid_keys() {
    let has_no_sandbox =
        |root| built(local(root), json!({}), json!({})).send()[CHROME]["args"][0] == "--no-sandbox";
    assert_eq!((has_no_sandbox(false), has_no_sandbox(true)), (false, true));
    let built = built(local(false), json!({"se:a": 1}), json!({"se:name": "x"}));
    assert!(keys(&built).iter().all(|key| !key.starts_with("se:")));
    assert_eq!(built.ignored, ["se:name"]);
}

#[test]
fn a_local_caller_cannot_start_a_program_or_reach_a_file_but_config_can() {
    for (raw, key) in [
        (json!({CHROME: {"binary": "/bin/sh"}}), "goog:chromeOptions.binary"),
        (json!({CHROME: {"debuggerAddress": "x"}}), "goog:chromeOptions.debuggerAddress"),
        (json!({CHROME: {"args": ["--user-data-dir=/secret"]}}), "goog:chromeOptions.args --user-data-dir"),
        (
            json!({CHROME: {"args": ["--lang=de", "--renderer-cmd-prefix=x"]}}),
            "goog:chromeOptions.args --renderer-cmd-prefix",
        ),
        (
            json!({CHROME: {"prefs": {"download.default_directory": "/"}}}),
            "goog:chromeOptions.prefs.download.default_directory",
        ),
        (json!({FIREFOX: {"env": {"LD_PRELOAD": "x"}}}), "moz:firefoxOptions.env"),
        (json!({FIREFOX: {"args": ["width"]}}), "moz:firefoxOptions.args without a leading dash"),
        (json!({"chromeOptions": {}}), "chromeOptions"),
        (json!({"moz:debuggerAddress": true}), "moz:debuggerAddress"),
        (json!({"proxy": {"proxyAutoconfigUrl": "file:///x"}}), "proxy.proxyAutoconfigUrl"),
    ] {
        let message = refusal(local(false), raw.clone());
        assert!(
            message.starts_with(&format!("{key} cannot be sent in capabilities: with local drivers")),
            "{message}"
        );
        assert!(build(&local(false), &to_object(raw), &Object::new()).is_ok());
    }
    let allowed = built(local(false), json!({}), json!({CHROME: {"args": ["--lang=de"]}, "team:pool": "a"}));
    assert!(allowed.send()[CHROME]["args"].as_array().unwrap().contains(&json!("--lang=de")));
}

fn any_layer() -> impl Strategy<Value = Object> {
    let block = (
        prop::collection::vec("--[a-c]", 0..4),
        prop::collection::vec(("(p|q|pdfjs.disabled)", any_json()), 0..3),
    )
        .prop_map(|(args, prefs)| json!({"args": args, "prefs": Value::from_iter(prefs)}));
    let entry = prop_oneof![("[ab]:[xy]", any_json()), ("(goog:chromeOptions|moz:firefoxOptions)", block)];
    prop::collection::vec(entry, 0..5).prop_map(Object::from_iter)
}

proptest! {
    #![proptest_config(seeded())]
    #[test]
    fn nothing_given_is_lost_and_our_needs_always_hold(config in any_layer(), raw in any_layer()) {
        let built = build(&firefox(), &config, &raw).unwrap();
        let send = built.send();
        prop_assert_eq!(send.len(), built.sent.len());
        prop_assert_eq!(&keys(&built)[send.len() - 4..], [FIREFOX, "unhandledPromptBehavior", "se:downloadsEnabled", "webSocketUrl"]);
        prop_assert_eq!(&send[FIREFOX]["prefs"]["pdfjs.disabled"], true);
        prop_assert!(built.sent.iter().all(|sent| sent.sources.is_sorted() && !sent.sources.is_empty()));
        for (key, value) in config.iter().chain(&raw).filter(|(key, _)| *key != FIREFOX) {
            prop_assert_eq!(&send[key], raw.get(key).unwrap_or(value));
        }
        for arg in [&config, &raw].iter().filter_map(|layer| layer.get(FIREFOX)?["args"].as_array()).flatten() {
            prop_assert_eq!(send[FIREFOX]["args"].as_array().unwrap().iter().filter(|sent| *sent == arg).count(), 1);
        }
    }
}
