//! Holds template.yaml's routes to the code's own table. The end-to-end suite holds the translated template to them.

use crate::http::{Function, endpoints};
use axum::{Router, body::Body, http::Request, routing::on};
use lambda_http::tower::ServiceExt;
use serde_json::Value;

/// Answers each request with the logical id of the function that API Gateway would invoke. Both take the most
/// specific path.
fn gateway() -> Router {
    let template = crate::yaml::parse(include_bytes!("../../../template.yaml")).unwrap();
    let mut gateway = Router::new();
    for (id, resource) in template["Resources"].as_object().unwrap() {
        let events =
            resource["Properties"]["Events"].as_object().into_iter().flat_map(|events| events.values());
        for event in events.filter(|event| event["Type"] == "Api") {
            let text = |name: &str| Value::as_str(&event["Properties"][name]).unwrap();
            let method: axum::http::Method = text("Method").parse().unwrap();
            let path = text("Path").replace("{proxy+}", "{*proxy}");
            gateway = gateway.route(&path, on(method.try_into().unwrap(), id.clone()));
        }
    }
    gateway
}

#[tokio::test]
async fn the_gateway_sends_each_route_to_the_function_that_serves_it() {
    let gateway = gateway();
    let endpoints = endpoints();
    assert!(endpoints.iter().any(|endpoint| endpoint.function == Function::OpenSession));
    for endpoint in endpoints {
        let path = endpoint.path.replace(['{', '}', '*'], "");
        let request = Request::builder().method(&endpoint.method).uri(path).body(Body::empty()).unwrap();
        let reply = gateway.clone().oneshot(request).await.unwrap();
        let reached = axum::body::to_bytes(reply.into_body(), 100).await.unwrap();
        assert_eq!(
            reached,
            format!("{:?}Function", endpoint.function),
            "{} {}",
            endpoint.method,
            endpoint.path
        );
    }
}
