//! One-time codes (RFC 6238) from the `otpauth://` URI that a site's QR code holds.

use data_encoding::Specification;
use ring::hmac;
use url::Url;

/// None for a value that is no such URI.
pub fn code(value: &str, now_secs: u64) -> Option<Result<String, &'static str>> {
    let scheme = value.trim_start().split_once("://")?.0.to_lowercase();
    // An export from an authenticator app (`otpauth-migration`) holds seeds too, and must not be typed as it stands.
    scheme.starts_with("otpauth").then(|| totp(value.trim(), now_secs))
}

fn totp(uri: &str, now_secs: u64) -> Result<String, &'static str> {
    let uri = Url::parse(uri)
        .ok()
        .filter(|uri| uri.host_str().is_some_and(|kind| kind.eq_ignore_ascii_case("totp")));
    let uri = uri.ok_or("must start with otpauth://totp/, since only time-based codes can be typed")?;
    let parameter = |name: &str, default: &str| {
        let given = uri.query_pairs().find(|(key, _)| key.eq_ignore_ascii_case(name));
        given.map_or(default.to_owned(), |(_, value)| value.to_uppercase())
    };
    let seed = base32(&parameter("secret", "")).ok_or("has no secret in base32")?;
    let algorithm = match parameter("algorithm", "SHA1").replace('-', "").as_str() {
        "SHA1" => hmac::HMAC_SHA1_FOR_LEGACY_USE_ONLY,
        "SHA256" => hmac::HMAC_SHA256,
        "SHA512" => hmac::HMAC_SHA512,
        _ => return Err("has an algorithm other than SHA1, SHA256 and SHA512"),
    };
    let digits = parameter("digits", "6").parse().ok().filter(|digits| (6..=10).contains(digits));
    let digits: usize = digits.ok_or("must ask for 6 to 10 digits")?;
    let step = parameter("period", "30").parse().ok().and_then(|period| now_secs.checked_div(period));
    let step = step.ok_or("has a period that is not a number of seconds")?;

    let tag = hmac::sign(&hmac::Key::new(algorithm, &seed), &step.to_be_bytes());
    let offset = tag.as_ref().last().map_or(0, |last| usize::from(last & 15));
    let word = tag.as_ref()[offset..offset + 4].iter().fold(0, |word, byte| word << 8 | u64::from(*byte));
    Ok(format!("{:0digits$}", (word & 0x7fff_ffff) % 10_u64.pow(digits as u32)))
}

/// Sites show seeds in groups, with or without padding, and some draw the letters at random, spare bits included.
fn base32(text: &str) -> Option<Vec<u8>> {
    let mut format = Specification::new();
    format.symbols.push_str("ABCDEFGHIJKLMNOPQRSTUVWXYZ234567");
    format.ignore.push_str(" -=");
    format.check_trailing_bits = false;
    format.encoding().ok()?.decode(text.as_bytes()).ok().filter(|seed| !seed.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gives_the_codes_of_rfc_6238() {
        for (algorithm, length, at, expected) in [
            ("SHA1", 20, 59, "94287082"),
            ("SHA1", 20, 1_111_111_109, "07081804"),
            ("SHA256", 32, 59, "46119246"),
            ("SHA512", 64, 59, "90693936"),
        ] {
            let seed = data_encoding::BASE32.encode(&b"1234567890".repeat(7)[..length]);
            let uri = format!("otpauth://totp/a?secret={seed}&digits=8&algorithm={algorithm}");
            assert_eq!(code(&uri, at), Some(Ok(expected.into())));
        }
    }

    #[test]
    fn takes_a_uri_as_people_paste_it() {
        let uri = " OTPAUTH://TOTP/Shop:ann@example.org?issuer=A Shop&Secret=gezd gnbv gy3t qojq gezd gnbv gy3t qojq\r\n\n";
        assert_eq!(code(uri, 59), Some(Ok("287082".into())));
        assert_eq!(code("https://example.org", 59), None);
    }

    #[test]
    fn never_passes_a_broken_uri_on_as_a_value() {
        for rest in [
            "://hotp/a?secret=GEZA",
            "://totp/a",
            "://totp/a?secret=GEZA&period=0",
            "-migration://offline?data=x",
        ] {
            assert!(matches!(code(&format!("otpauth{rest}"), 59), Some(Err(_))), "{rest}");
        }
    }
}
