//! Every route, with every kind of credential, through the real router.

use super::{Access, Grants, keys, oidc};
use crate::{
    App, clock,
    config::{Layers, Source},
    http, local,
    webdriver::{self, Connections},
};
use axum::{Json, Router, routing::get};
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD as BASE64};
use jsonwebtoken::{Algorithm, EncodingKey, Header};
use ring::signature::{ECDSA_P256_SHA256_FIXED_SIGNING as P256, EcdsaKeyPair, KeyPair};
use serde_json::{Value, json};
use std::{
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::Duration,
};
use tokio::net::TcpListener;

/// Written out by hand, so that nobody adds a route without deciding who may use it.
const ROUTES: &str = include_str!("routes.txt");
const AUDIENCE: &str = "https://gridwright.example/mcp";
/// For a request that got past the guard, whatever the route then made of it.
const IN: u16 = 0;

async fn serve(router: impl FnOnce(&str) -> Router) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, router(&url)).into_future());
    url
}

fn new_signing_key() -> (EncodingKey, Value) {
    let random = ring::rand::SystemRandom::new();
    let private = EcdsaKeyPair::generate_pkcs8(&P256, &random).unwrap();
    let pair = EcdsaKeyPair::from_pkcs8(&P256, private.as_ref(), &random).unwrap();
    let (x, y) = pair.public_key().as_ref()[1..].split_at(32);
    let public = json!({"kty": "EC", "crv": "P-256", "x": BASE64.encode(x), "y": BASE64.encode(y)});
    (EncodingKey::from_ec_der(private.as_ref()), public)
}

async fn key(app: &App, pattern: &str) -> keys::Minted {
    let grants = Grants { workspaces: vec![pattern.into()], ..Grants::default() };
    keys::mint(app, keys::Draft { name: pattern.into(), grants }).await.unwrap()
}

fn app_with(settings: &[(&str, &str)]) -> (Arc<App>, tempfile::TempDir) {
    let (folder, mut layers) = (tempfile::tempdir().unwrap(), Layers::default());
    layers.set("data_dir", folder.path().to_str().unwrap().into(), Source::Flag);
    for (key, value) in settings {
        layers.set(key, value.to_string(), Source::Flag);
    }
    let (data_dir, config) = local::DataDir::open(layers).unwrap();
    (local::app(config, &data_dir, None).unwrap(), folder)
}

#[tokio::test]
async fn callers_who_wait_for_a_failing_provider_share_one_attempt() {
    static ASKED: AtomicUsize = AtomicUsize::new(0);
    let issuer = serve(|_| {
        Router::new().fallback(async || {
            ASKED.fetch_add(1, Relaxed);
            tokio::time::sleep(Duration::from_millis(50)).await;
            "down for repairs"
        })
    })
    .await;
    let (app, _folder) =
        app_with(&[("grid.url", &issuer), ("oidc.issuer", &issuer), ("oidc.audience", AUDIENCE)]);
    let fails = async || {
        assert!(oidc::provider(&app, 0).await.is_err_and(|error| error.code() == "issuer_unavailable"));
    };
    tokio::join!(fails(), fails(), fails());
    assert_eq!(ASKED.load(Relaxed), 1);
    fails().await;
    assert_eq!(ASKED.load(Relaxed), 2);
}

#[test]
fn each_route_has_its_row() {
    let row =
        |endpoint: http::Endpoint| format!("{:?} {} {}", endpoint.access, endpoint.method, endpoint.path);
    let mut real: Vec<String> = http::endpoints().into_iter().map(row).collect();
    let mut listed: Vec<&str> = ROUTES.lines().collect();
    real.sort();
    listed.sort_unstable();
    let missing: Vec<&String> = real.iter().filter(|route| !listed.contains(&route.as_str())).collect();
    assert!(
        missing.is_empty(),
        "add these to access/routes.txt, once sure of who may use them: {missing:#?}"
    );
    assert_eq!(listed, real);
}

#[tokio::test(flavor = "multi_thread")]
async fn each_credential_opens_its_routes_and_no_others() {
    let (signing_key, public_key) = new_signing_key();
    // It also stands for a Grid that makes no browser.
    let issuer = serve(|url| {
        let discovery = Json(json!({"issuer": url, "jwks_uri": format!("{url}/keys")}));
        let keys = Json(json!({"keys": [{"kty": "unknown"}, public_key]}));
        Router::new().route("/.well-known/openid-configuration", get(discovery)).route("/keys", get(keys))
    })
    .await;
    let (app, _folder) = app_with(&[
        ("grid.url", &issuer),
        ("auth.token", "callers"),
        ("admin.token", "admins"),
        ("oidc.issuer", &issuer),
        ("oidc.audience", AUDIENCE),
        ("oidc.roles", "agent"),
        ("oidc.admin_roles", "operator"),
        ("oidc.roles_claim", "realm.roles"),
    ]);
    let server = serve(|_| http::router(&app, |_| true)).await;

    let claims = |changed: Value| {
        let mut claims = json!({"iss": issuer, "aud": AUDIENCE, "sub": "s", "exp": clock::now_secs() + 600,
                                "realm": {"roles": ["agent", "operator"]}});
        claims.as_object_mut().unwrap().extend(changed.as_object().unwrap().clone());
        claims
    };
    let sign = |algorithm, key: &EncodingKey, changed| {
        jsonwebtoken::encode(&Header::new(algorithm), &claims(changed), key).unwrap()
    };
    let jwt = |changed| sign(Algorithm::ES256, &signing_key, changed);
    let unsigned =
        format!("{}.{}.", BASE64.encode(r#"{"alg":"none"}"#), BASE64.encode(claims(json!({})).to_string()));
    let revoked = key(&app, "*").await;
    keys::authenticate(&app, &revoked.key).await.unwrap();
    keys::revoke(&app, &revoked.listed.id).await.unwrap();

    // The status on a caller's route, and on an admin's.
    let credentials = [
        ("none", String::new(), 401, 401),
        ("a wrong token", "caller".into(), 401, 401),
        ("an agent's JWT", jwt(json!({"realm": {"roles": ["agent"]}})), IN, 403),
        ("another subject's JWT", jwt(json!({"sub": "other", "realm": {"roles": ["agent"]}})), 403, 403),
        ("an operator's JWT", jwt(json!({"realm": {"roles": ["operator"]}})), 403, IN),
        ("the callers' token", "callers".into(), IN, 401),
        ("the admin's token", "admins".into(), 401, IN),
        ("a key inside its patterns", key(&app, "sh*").await.key, IN, 401),
        ("a key outside its patterns", key(&app, "shop-*").await.key, 403, 401),
        ("a revoked key", revoked.key, 401, 401),
        ("an expired JWT", jwt(json!({"exp": clock::now_secs() - 30})), 401, 401),
        ("a JWT that never expires", jwt(json!({"exp": null})), 401, 401),
        ("a JWT from the future", jwt(json!({"nbf": clock::now_secs() + 300})), 401, 401),
        ("a JWT for another audience", jwt(json!({"aud": "other"})), 401, 401),
        ("a JWT from another issuer", jwt(json!({"iss": "https://other.example"})), 401, 401),
        ("an unsigned JWT", unsigned, 401, 401),
        ("a JWT signed with another key", sign(Algorithm::ES256, &new_signing_key().0, json!({})), 401, 401),
        (
            "a JWT with a shared secret",
            sign(Algorithm::HS256, &EncodingKey::from_secret(&[7; 32]).unwrap(), json!({})),
            401,
            401,
        ),
    ];
    let client = webdriver::client(Connections::Kept, false).unwrap();
    for (credential, token, on_caller_route, on_admin_route) in credentials {
        for endpoint in http::endpoints() {
            let filled = |part: &'static str| match part {
                "{folder}" => "kept",
                _ if part.starts_with('{') => "x",
                _ => part,
            };
            let path: Vec<&str> = endpoint.path.split('/').map(filled).collect();
            let request =
                client.request(endpoint.method.clone(), format!("{server}{}?workspace=shop", path.join("/")));
            let status = request.bearer_auth(&token).send().await.unwrap().status().as_u16();
            let expected = match endpoint.access {
                Access::Caller => on_caller_route,
                Access::Admin => on_admin_route,
                // A signed link with no pass opens to nobody, whatever the credential.
                Access::Public if endpoint.path.ends_with("/live/stream") => 401,
                Access::Public if endpoint.path.starts_with("/links/") => 403,
                Access::Public | Access::Probe => IN,
            };
            let outcome = if [401, 403].contains(&status) { status } else { IN };
            assert_eq!(
                outcome, expected,
                "{credential} got {status} on {} {}",
                endpoint.method, endpoint.path
            );
        }
    }
}
