use super::*;
use base64::{
    Engine,
    prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD},
};
use percent_encoding::{CONTROLS, NON_ALPHANUMERIC, utf8_percent_encode};
use proptest::prelude::*;

const MARK: &str = "[secret:shop/pin]";
/// Awkward throughout, but with plain ends, so that a match cannot take in a neighbour.
const VALUE: &str = "Q[a-f0-9%&+\\\\\"'<>/;#= é€😀]{4,20}Z";
/// Holds no value's first character.
const FILLER: &str = "[a-z0-9 .%&\\\\é😀]{0,300}";

fn redactor(value: &str) -> Redactor {
    Redactor::new([(value, MARK.to_owned())])
}

type Encoder = fn(&str) -> String;

fn each(text: &str, keep: fn(char) -> bool, escape: fn(char) -> String) -> String {
    text.chars().map(|at| if keep(at) { at.to_string() } else { escape(at) }).collect()
}

fn utf16_escapes(at: char) -> String {
    at.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect()
}

const ENCODERS: [Encoder; 10] = [
    |text| text.into(),
    |text| utf8_percent_encode(text, NON_ALPHANUMERIC).to_string(),
    // As in a URL's path or fragment, where a percent sign stays as it is.
    |text| utf8_percent_encode(text, &const { CONTROLS.add(b' ').add(b'"').add(b'<') }).to_string(),
    |text| url::form_urlencoded::byte_serialize(text.as_bytes()).collect(),
    |text| {
        let json = serde_json::Value::from(text).to_string();
        json[1..json.len() - 1].replace('/', "\\/")
    },
    |text| each(text, |at| at.is_ascii_alphanumeric(), utf16_escapes),
    |text| text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;").replace('é', "&eacute;"),
    |text| each(text, |at| at.is_ascii_alphanumeric(), |at| format!("&#{};", u32::from(at))),
    |text| each(text, |at| at.is_ascii_alphanumeric(), |at| format!("&#x{:X};", u32::from(at))),
    |text| {
        text.bytes()
            .map(|at| if at.is_ascii_alphanumeric() { char::from(at).into() } else { format!("%{at:02x}") })
            .collect()
    },
];

fn encoder() -> impl Strategy<Value = Encoder> {
    prop::sample::select(ENCODERS.to_vec())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, ..crate::testing::seeded() })]

    #[test]
    fn two_encodings_on_top_of_each_other_hide_nothing(value in VALUE, inner in encoder(), outer in encoder(), before in FILLER, after in FILLER) {
        let text = format!("{before} {} {after}", outer(&inner(&value)));
        prop_assert_eq!(redactor(&value).redact(&text), format!("{before} {MARK} {after}"));
    }

    #[test]
    fn base64_is_found_at_any_alignment(value in VALUE, before in "[a-z:]{0,8}", after in "[a-z]{0,8}", outer in encoder(), url_safe: bool) {
        let engine = if url_safe { BASE64_URL_SAFE_NO_PAD } else { BASE64_STANDARD };
        let redactor = redactor(&value);
        prop_assert_eq!(redactor.redact(&outer(&engine.encode(&value))).into_owned(), MARK);
        let scrubbed = redactor.redact(&engine.encode(format!("{before}{value}{after}"))).into_owned();
        let (head, tail) = scrubbed.split_once(MARK).unwrap();
        // What is left holds no more bits than the neighbours have.
        prop_assert!(head.len() * 6 <= before.len() * 8 && tail.trim_end_matches('=').len() * 6 <= after.len() * 8 + 5);
    }

    #[test]
    fn the_pages_of_a_long_text_join_up_to_its_scrubbed_whole(
        value in VALUE, encode in encoder(), fillers in prop::collection::vec(FILLER, 2..6), page_length in 5..200_usize,
    ) {
        let (redactor, text) = (redactor(&value), fillers.join(&format!(" {} ", encode(&value))));
        let cuts: Vec<usize> = text.char_indices().map(|(at, _)| at).step_by(page_length).chain([text.len()]).collect();
        let [open, close] = CUT_OFF;
        let page = |span: &[usize]| {
            let sent = format!("{open}{}{close}{}{open}{}{close}", &text[..span[0]], &text[span[0]..span[1]], &text[span[1]..]);
            Redactor::finish_cuts(Some(&redactor), &sent)
        };
        prop_assert_eq!(cuts.windows(2).map(page).collect::<String>(), fillers.join(&format!(" {MARK} ")));
    }

    #[test]
    fn lines_are_found_however_they_are_indented_or_quoted(lines in prop::collection::vec(">?[A-Z]{1,6}", 2..5), gap in "\n{1,2}(> | ){0,6}") {
        let text = format!("1. {} x", lines.join(&gap));
        prop_assert_eq!(redactor(&lines.join("\n")).redact(&text), format!("1. {MARK} x"));
    }

    #[test]
    fn a_near_miss_is_left_alone_so_that_it_confirms_no_guess(value in VALUE, encode in encoder()) {
        let guess = format!("{}…", encode(&value[..value.len() - 1]));
        prop_assert_eq!(redactor(&value).redact(&guess), guess.as_str());
    }

    #[test]
    fn any_text_can_be_scrubbed_twice(value in "[a-c%2&é]{1,4}|secret|pin", text in "([a-c%25&;#u\\\\+é ]|secret|pin|\\PC){0,60}") {
        let redactor = redactor(&value);
        let once = redactor.redact(&text).into_owned();
        prop_assert!(once.split(MARK).all(|between| !between.contains(&value)));
        prop_assert_eq!(redactor.redact(&once), once.as_str());
    }
}

#[test]
fn values_that_overlap_or_hold_each_other_leave_nothing() {
    let redactor = Redactor::new([("abcd", "[1]".into()), ("cdef", "[2]".into()), ("xabcdy", "[3]".into())]);
    assert_eq!(redactor.redact("abcdef, xabcdy"), "[1][2], [3]");
}

#[test]
fn finds_what_browsers_make_of_a_value() {
    let redactor = redactor("café  \"1\"");
    let in_json = BASE64_STANDARD.encode("café  \\\"1\\\"");
    for text in [
        "café \"1\"",
        "caf%E9++%221%22",
        "caf\u{ffe9}  \"1\"",
        "cafÃ©  \"1\"",
        "Y2Fm6SAgIjEi",
        "caf%25C3%25A9%2520%2520%255C%25221%255C%2522",
        &in_json,
    ] {
        assert_eq!(redactor.redact(text), MARK, "{text}");
    }
}

#[test]
fn finds_a_value_in_a_download_s_name() {
    let redactor = redactor("Qa?*b/c%Z");
    for name in ["Qa__b_c%Z.txt", "Qa b_c_Z.txt", "Qa_3F b_2Fc_25Z.txt"] {
        assert_eq!(redactor.redact_file_name(name), Some(format!("{MARK}.txt")), "{name}");
    }
    assert_eq!(redactor.redact_file_name("Qa_b_c.txt"), None);
}

#[test]
fn what_was_cut_off_goes_even_with_nothing_to_scrub() {
    assert_eq!(Redactor::finish_cuts(None, "a\u{fdd2}b\u{fdd3}… c\u{fdd2}d"), "a… c");
}
