//! Who may ask what, and the response to each request.

use std::sync::Arc;
use std::time::Duration;

use http_body_util::{BodyExt, Either, Full};
use hyper::body::{Body, Bytes, Incoming};
use hyper::header::{ALLOW, AUTHORIZATION, HOST, HeaderValue, ORIGIN, WWW_AUTHENTICATE};
use hyper::{Method, Request, StatusCode};

use super::answer::Answer;
use super::files;
use super::key::{Key, random_token};
use super::settings::{Opened, Settings};
use crate::api::MAX_REQUEST_BYTES;
use crate::service::Service;

/// How long a client may keep the server waiting. The time that a search takes does not count.
pub(super) const TIMEOUT: Duration = Duration::from_secs(10);
const POLICY: &str = "default-src 'self'; img-src 'self' blob: data:; frame-ancestors 'none'; base-uri 'none'; form-action 'none'";

type Content = Either<Full<Bytes>, Answer>;
type Response = hyper::Response<Content>;

pub(super) struct Site {
    /// How this server is named in an address.
    hosts: [String; 2],
    key: Key,
    service: Service,
    settings: Bytes,
}

impl Site {
    pub fn new(port: u16, service: Service, file: Option<Opened>) -> anyhow::Result<Self> {
        let host = |name: &str| if port == 80 { name.to_owned() } else { format!("{name}:{port}") };
        let settings = serde_json::to_vec(&Settings { run: random_token()?, file })?.into();
        Ok(Self { hosts: ["127.0.0.1", "localhost"].map(host), key: Key::new()?, service, settings })
    }

    pub fn address(&self) -> String {
        format!("http://{}/?key={}", self.hosts[0], self.key)
    }

    pub async fn respond(self: Arc<Self>, request: Request<Incoming>) -> Response {
        let header =
            |name| request.headers().get(name).map(|value: &HeaderValue| value.to_str().unwrap_or_default());
        let is_own = |host: &str| self.hosts.iter().any(|own| own == host);
        // Another name that leads here is another site's, and so is any other origin.
        let is_from_here =
            header(ORIGIN).is_none_or(|origin| origin.strip_prefix("http://").is_some_and(is_own));
        if !header(HOST).is_some_and(is_own) || !is_from_here {
            return refuse(StatusCode::FORBIDDEN, "only the board's own page may use this server");
        }
        let has_key = header(AUTHORIZATION).is_some_and(|value| self.key.admits(value));
        match *request.method() {
            Method::GET | Method::HEAD => match files::find(request.uri().path()) {
                Some((media_type, content)) => {
                    reply(StatusCode::OK, media_type, Either::Left(content.into()))
                }
                None => refuse(StatusCode::NOT_FOUND, "there is no such page"),
            },
            Method::POST if has_key => self.post(request).await,
            Method::POST => {
                let mut response =
                    refuse(StatusCode::UNAUTHORIZED, "open the address that `stoneline board` printed");
                response.headers_mut().insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
                response
            }
            _ => {
                let mut response = refuse(StatusCode::METHOD_NOT_ALLOWED, "use GET or POST");
                response.headers_mut().insert(ALLOW, HeaderValue::from_static("GET, HEAD, POST"));
                response
            }
        }
    }

    async fn post(self: Arc<Self>, request: Request<Incoming>) -> Response {
        let (head, body) = request.into_parts();
        let body = match read_body(body).await {
            Ok(body) => body,
            Err((status, cause)) => return refuse(status, &cause),
        };
        match head.uri.path() {
            "/settings" => {
                reply(StatusCode::OK, "application/json", Either::Left(self.settings.clone().into()))
            }
            "/ask" => match tokio::task::spawn_blocking(move || Answer::submit(&self.service, &body)).await {
                Ok(answer) => reply(StatusCode::OK, "application/x-ndjson", Either::Right(answer)),
                Err(error) => refuse(StatusCode::INTERNAL_SERVER_ERROR, &error.to_string()),
            },
            _ => refuse(StatusCode::NOT_FOUND, "there is no such request"),
        }
    }
}

async fn read_body(mut body: Incoming) -> Result<Vec<u8>, (StatusCode, String)> {
    let mut bytes = Vec::new();
    loop {
        // The length that is announced counts too, so that the refusal comes at once.
        if body.size_hint().lower().saturating_add(bytes.len() as u64) > MAX_REQUEST_BYTES as u64 {
            let cause = format!("a request may have at most {} MiB", MAX_REQUEST_BYTES >> 20);
            return Err((StatusCode::PAYLOAD_TOO_LARGE, cause));
        }
        match tokio::time::timeout(TIMEOUT, body.frame()).await {
            Ok(None) => return Ok(bytes),
            Ok(Some(Ok(frame))) => bytes.extend_from_slice(&frame.into_data().unwrap_or_default()),
            Ok(Some(Err(_))) => return Err((StatusCode::BAD_REQUEST, "the request is cut short".into())),
            Err(_) => {
                return Err((StatusCode::REQUEST_TIMEOUT, "the rest of the request did not come".into()));
            }
        }
    }
}

fn reply(status: StatusCode, media_type: &'static str, content: Content) -> Response {
    let mut response = Response::new(content);
    *response.status_mut() = status;
    let headers = [
        ("content-type", media_type),
        ("content-security-policy", POLICY),
        ("cross-origin-resource-policy", "same-origin"),
        // The page's address holds the key.
        ("referrer-policy", "same-origin"),
        ("x-content-type-options", "nosniff"),
        ("cache-control", "no-store"),
    ];
    for (name, value) in headers {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

fn refuse(status: StatusCode, cause: &str) -> Response {
    reply(status, "text/plain; charset=utf-8", Either::Left(format!("{cause}\n").into()))
}
