//! Serves the board's page on this machine, and answers its requests.
//!
//! The page posts a request to `ask`, and its id to `more` until it has the last message.

use std::collections::HashMap;
use std::io::Read;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::Context;
use base64::prelude::{BASE64_STANDARD, Engine};
use oxhttp::model::header::{CONTENT_TYPE, HOST, HeaderName, ORIGIN};
use oxhttp::model::{Body, HeaderValue, Method, Request, Response, StatusCode};
use oxhttp::{ListeningServer, Server};
use serde_json::json;
use serde_json::value::{RawValue, to_raw_value};

use crate::api::{MAX_REQUEST_BYTES, Message};
use crate::jobs::lock;
use crate::service::Service;

/// A browser keeps the page's game under its address, so that had best not change.
const USUAL_PORT: u16 = 5715;
const MAX_CONNECTIONS: usize = 256;
/// The longest that a post waits for a message.
const POLL: Duration = Duration::from_secs(1);
/// A search whose messages nobody has asked for in this time has lost its page.
const ABANDONED: Duration = Duration::from_secs(10);
const JSON: &str = "application/json";
const POLICY: &str = "default-src 'self'; img-src 'self' blob: data:; frame-ancestors 'none'; base-uri 'none'; form-action 'none'";

macro_rules! files {
    ($($name:literal)*) => { [$(($name, include_str!(concat!("board/", $name)))),*] };
}

const FILES: &[(&str, &str)] = &files!(
    "index.html" "page.css" "icon.svg" "main.js" "analyse.js" "dom.js" "engine.js" "files.js" "lesson.js" "play.js" "puzzles.js"
    "review.js" "setup.js" "stage.js" "study.js" "texts.js" "tools.js" "tree.js" "variations.js"
    "texts/en.json" "texts/tr.json" "texts/cs.json" "texts/zh.json"
);

/// The only file that the page can read: the one that the command was given.
pub(crate) struct Opened {
    pub name: String,
    pub bytes: Vec<u8>,
}

/// A request that has more to say.
struct Running {
    messages: Receiver<(Box<RawValue>, bool)>,
    stop: Arc<AtomicBool>,
    asked: Instant,
}

/// The messages of a request so far.
#[derive(serde::Serialize)]
struct Batch {
    messages: Vec<Box<RawValue>>,
    /// The ticket for the next ones, unless the last is among these.
    more: Option<u64>,
}

struct Site {
    /// How this server is named in an address.
    hosts: [String; 2],
    service: Service,
    /// What the page starts with.
    settings: String,
    running: Mutex<HashMap<u64, Running>>,
    tickets: std::sync::atomic::AtomicU64,
}

fn reply(status: StatusCode, kind: &str, body: String) -> Response<Body> {
    let mut response = Response::new(Body::from(body));
    *response.status_mut() = status;
    let headers = [
        ("content-type", &*format!("{kind}; charset=utf-8")),
        ("content-security-policy", POLICY),
        ("cross-origin-resource-policy", "same-origin"),
        ("x-content-type-options", "nosniff"),
        ("cache-control", "no-store"),
    ];
    for (name, value) in headers {
        response
            .headers_mut()
            .insert(HeaderName::from_static(name), HeaderValue::from_str(value).expect("it is plain ASCII"));
    }
    response
}

fn refuse(status: StatusCode, cause: &str) -> Response<Body> {
    reply(status, "text/plain", format!("{cause}\n"))
}

fn file(path: &str) -> Response<Body> {
    let name = if path.is_empty() { "index.html" } else { path };
    let text = FILES
        .iter()
        .find(|file| file.0 == name)
        .map(|file| file.1)
        .or((name == "board.js").then_some(super::BOARD));
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html",
        Some("css") => "text/css",
        Some("svg") => "image/svg+xml",
        Some("js") => "text/javascript",
        _ => JSON,
    };
    text.map_or_else(
        || refuse(StatusCode::NOT_FOUND, "there is no such page"),
        |text| reply(StatusCode::OK, kind, text.into()),
    )
}

impl Site {
    fn respond(&self, request: &mut Request<Body>) -> Response<Body> {
        let header =
            |name| request.headers().get(name).map(|value: &HeaderValue| value.to_str().unwrap_or_default());
        let is_own = |host: &str| self.hosts.iter().any(|own| own == host);
        // Another name that leads here is another site's, and so is any other origin.
        let is_from_here =
            header(ORIGIN).is_none_or(|origin| origin.strip_prefix("http://").is_some_and(is_own));
        if !header(HOST).is_some_and(is_own) || !is_from_here {
            return refuse(StatusCode::FORBIDDEN, "only the board's own page may use this server");
        }
        let path = request.uri().path().trim_start_matches('/').to_owned();
        if request.method() == Method::GET {
            return file(&path);
        }
        // A browser sends this type to another site only after asking, which is refused here.
        if request.method() != Method::POST || header(CONTENT_TYPE) != Some(JSON) {
            return refuse(StatusCode::UNSUPPORTED_MEDIA_TYPE, "post application/json");
        }
        let mut body = Vec::new();
        if request.body_mut().take(MAX_REQUEST_BYTES as u64 + 1).read_to_end(&mut body).is_err() {
            return refuse(StatusCode::BAD_REQUEST, "the request is cut short");
        }
        let running = match path.as_str() {
            "settings" => return reply(StatusCode::OK, JSON, self.settings.clone()),
            "ask" => Some(self.ask(&body)),
            "more" => {
                serde_json::from_slice(&body).ok().and_then(|ticket: u64| lock(&self.running).remove(&ticket))
            }
            _ => None,
        };
        running.map_or_else(
            || refuse(StatusCode::NOT_FOUND, "there is no such request"),
            |running| self.collect(running),
        )
    }

    fn ask(&self, line: &[u8]) -> Running {
        let (sender, messages) = channel();
        let stop = self.service.submit(
            line,
            Arc::new(move |message: &Message| {
                drop(sender.send((to_raw_value(message).expect("its keys are strings"), message.is_last())))
            }),
        );
        Running { messages, stop, asked: Instant::now() }
    }

    /// The messages so far, and a ticket for more unless the last is among them.
    fn collect(&self, running: Running) -> Response<Body> {
        let first = running.messages.recv_timeout(POLL);
        let messages: Vec<(Box<RawValue>, bool)> =
            first.into_iter().chain(running.messages.try_iter()).collect();
        let ticket = messages.last().is_none_or(|last| !last.1).then(|| self.tickets.fetch_add(1, Relaxed));
        if let Some(ticket) = ticket {
            lock(&self.running).insert(ticket, Running { asked: Instant::now(), ..running });
        }
        let batch = Batch { messages: messages.into_iter().map(|message| message.0).collect(), more: ticket };
        reply(StatusCode::OK, JSON, serde_json::to_string(&batch).expect("its keys are strings"))
    }

    fn stop_the_abandoned(&self) {
        for (_, running) in lock(&self.running).extract_if(|_, running| running.asked.elapsed() > ABANDONED) {
            running.stop.store(true, Relaxed);
        }
    }
}

/// Returns the page's address.
pub(crate) fn start(
    port: Option<u16>,
    service: Service,
    opened: Option<Opened>,
) -> anyhow::Result<(String, ListeningServer)> {
    let free = |port: u16| anyhow::Ok(TcpListener::bind((Ipv4Addr::LOCALHOST, port))?.local_addr()?.port());
    let port = match port {
        Some(port) => free(port).with_context(|| format!("cannot listen on port {port}"))?,
        None => free(USUAL_PORT).or_else(|_| free(0))?,
    };
    let file = opened.map(|file| json!({ "name": file.name, "bytes": BASE64_STANDARD.encode(file.bytes) }));
    let site = Arc::new(Site {
        hosts: ["127.0.0.1", "localhost"]
            .map(|host| if port == 80 { host.into() } else { format!("{host}:{port}") }),
        service,
        // By the run's number, a reload does not open the file over the work on it.
        settings: json!({ "file": file, "run": crate::engine::lot().to_string() }).to_string(),
        running: Mutex::default(),
        tickets: 0.into(),
    });
    let address = format!("http://{}/", site.hosts[0]);
    let watched = site.clone();
    std::thread::Builder::new().spawn(move || {
        loop {
            std::thread::sleep(POLL);
            watched.stop_the_abandoned();
        }
    })?;
    let server = Server::new(move |request| site.respond(request)).bind((Ipv4Addr::LOCALHOST, port));
    Ok((address, server.with_max_concurrent_connections(MAX_CONNECTIONS).spawn()?))
}
