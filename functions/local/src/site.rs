//! The admin site's own files, which are built into the binary. On AWS, CloudFront serves them.

use axum::{
    Router,
    http::{HeaderMap, header},
    response::{IntoResponse, Response},
    routing::get,
};

/// The live view's frames are `data:` images. Trusted Types leave the site no way to turn text into markup.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; media-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'; trusted-types svelte-trusted-html";

struct File {
    path: &'static str,
    plain: &'static [u8],
    gzip: &'static [u8],
}

static FILES: &[File] = include!(concat!(env!("OUT_DIR"), "/site.rs"));

pub fn router() -> Router {
    FILES.iter().fold(Router::new(), |router, file| {
        let route = if file.path == "/index.html" { "/" } else { file.path };
        router.route(route, get(async |request: HeaderMap| file.respond(&request)))
    })
}

impl File {
    fn respond(&self, request: &HeaderMap) -> Response {
        // An asset's name holds a hash of its content.
        let caching =
            if self.path.starts_with("/assets/") { "max-age=31536000, immutable" } else { "no-cache" };
        let content_type = mime_guess::from_path(self.path).first_raw().unwrap_or_default();
        let headers = [
            (header::CONTENT_TYPE, content_type),
            (header::CACHE_CONTROL, caching),
            (header::CONTENT_SECURITY_POLICY, POLICY),
            (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
            (header::VARY, "accept-encoding"),
        ];
        let accepted = request.get(header::ACCEPT_ENCODING).and_then(|value| value.to_str().ok());
        if accepted.is_some_and(|encodings| encodings.contains("gzip")) {
            (headers, [(header::CONTENT_ENCODING, "gzip")], self.gzip).into_response()
        } else {
            (headers, self.plain).into_response()
        }
    }
}
