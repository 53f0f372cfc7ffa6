use super::{Effects, PageTool, Route, Tool};
use crate::{
    error::{Error, Result},
    page::{Page, Sought, Writing},
    secrets::SecretRef,
    text::head,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const MAX_VALUE_CHARS: usize = 2_000;

pub struct Write;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    #[serde(flatten)]
    sought: Sought,
    text: Option<String>,
    secret: Option<SecretRef>,
    clear: Option<bool>,
    submit: Option<bool>,
    keys: Option<bool>,
}

#[derive(Serialize, JsonSchema)]
pub struct Output {
    /// As read back from the field. Null for a password or a secret.
    value: Option<String>,
    /// The value's whole length in characters, when it was cut.
    #[serde(skip_serializing_if = "Option::is_none")]
    length: Option<usize>,
}

impl Tool for Write {
    const NAME: &'static str = "write";
    const DESCRIPTION: &'static str = "Put text in a field, replacing what it holds unless clear=false. Also picks a select's option, and sets dates \
        (2027-03-04), times, ranges and colours. submit presses Enter after. keys forces a key event for each character. \
        For a password or one-time code, pass secret (see secret://secrets) in place of text.";
    const EFFECTS: Effects = Effects::Inputs;
    type Args = Args;
    type Output = Output;

    fn routes() -> Vec<Route> {
        vec![Route::post("/browser/write")]
    }

    fn check(args: &Args) -> Result<()> {
        match (args.text.as_deref(), &args.secret) {
            (None, None) => Err(Error::invalid("text is required, or else secret")),
            (Some(text), Some(_)) if !text.is_empty() => Err(Error::invalid("pass text or secret, not both")),
            (_, Some(_)) if args.keys == Some(true) => Err(Error::invalid(
                "a secret is inserted whole, since a key could land in another frame: leave keys out",
            )),
            _ => Ok(()),
        }
    }
}

impl PageTool for Write {
    async fn run(page: &mut Page, args: Args) -> Result<Output> {
        let writing = Writing {
            text: args.text.as_deref().unwrap_or_default(),
            clear: args.clear != Some(false),
            keys: args.keys == Some(true),
            submit: args.submit == Some(true),
        };
        if let Some(secret) = &args.secret {
            page.write_secret(&args.sought, secret, writing.clear, writing.submit).await?;
            return Ok(Output { value: None, length: None });
        }
        let value =
            page.write(&args.sought, &writing).await?.map(|value| page.link.call.scrubber.text(value));
        let length =
            value.as_ref().map(|value| value.chars().count()).filter(|length| *length > MAX_VALUE_CHARS);
        Ok(Output { value: value.map(|value| head(&value, MAX_VALUE_CHARS).into()), length })
    }
}
