//! The server of `stoneline board`: whom it lets in, and how it treats its connections.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, ChildStdout, Command};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::support::*;

struct Board {
    child: Child,
    /// The server ends if nobody takes its greeting.
    _greeting: BufReader<ChildStdout>,
    host: String,
    key: String,
}

/// A response whose head has been read.
struct Reply {
    head: String,
    stream: BufReader<TcpStream>,
}

impl Board {
    fn start(desk: &Desk, options: &str) -> Self {
        Self::spawn(&mut desk.command(&format!("board --no-open --port 0 {options}")))
    }

    fn spawn(command: &mut Command) -> Self {
        let mut child = command.spawn().unwrap();
        let mut greeting = BufReader::new(child.stdout.take().unwrap());
        let mut line = String::new();
        greeting.read_line(&mut line).unwrap();
        let (host, key) = line.trim().split_once("http://").unwrap().1.split_once("/?key=").unwrap();
        assert!(host.starts_with("127.0.0.1:"));
        Self { child, _greeting: greeting, host: host.into(), key: key.into() }
    }

    fn connect(&self, first_bytes: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.write_all(first_bytes.as_bytes()).unwrap();
        stream
    }

    /// The headers that the page sends.
    fn headers(&self) -> String {
        format!("host: {}\r\nauthorization: Bearer {}", self.host, self.key)
    }

    fn send(&self, start: &str, headers: &str, body: &str) -> Reply {
        let length = body.len();
        Reply::of(
            self.connect(&format!("{start} HTTP/1.1\r\n{headers}\r\ncontent-length: {length}\r\n\r\n{body}")),
        )
    }

    fn ask(&self, request: Value) -> Reply {
        self.send("POST /ask", &self.headers(), &request.to_string())
    }

    fn settings(&self) -> Value {
        self.send("POST /settings", &self.headers(), "").body().parse().unwrap()
    }

    /// Whether a request with this `id` is open.
    fn is_running(&self, id: &str) -> bool {
        self.ask(json!({ "op": "about", "id": id })).last()["error"].is_string()
    }
}

impl Drop for Board {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}

impl Reply {
    fn of(stream: TcpStream) -> Self {
        let mut stream = BufReader::new(stream);
        let mut head = String::new();
        while stream.read_line(&mut head).unwrap() > 2 {}
        Self { head, stream }
    }

    fn status(&self) -> u16 {
        self.head.split(' ').nth(1).unwrap().parse().unwrap()
    }

    fn take(&mut self, length: usize) -> String {
        let mut bytes = vec![0; length];
        self.stream.read_exact(&mut bytes).unwrap();
        String::from_utf8_lossy(&bytes).into_owned()
    }

    fn body(&mut self) -> String {
        let length = self.head.lines().find_map(|line| line.strip_prefix("content-length: "));
        self.take(length.unwrap().parse().unwrap())
    }

    /// Each message is a line, in a chunk of its own.
    fn message(&mut self) -> Option<Value> {
        let mut length = String::new();
        self.stream.read_line(&mut length).unwrap();
        let chunk = self.take(usize::from_str_radix(length.trim(), 16).unwrap() + 2);
        chunk.strip_suffix("\n\r\n").map(|line| line.parse().unwrap())
    }

    fn last(&mut self) -> Value {
        std::iter::from_fn(|| self.message()).last().unwrap()
    }
}

fn endless(id: &str) -> Value {
    json!({ "id": id, "op": "lines", "position": "h8 h9 h6", "time_ms": 1_000_000 })
}

#[test]
fn only_the_own_page_with_the_key_may_post() {
    let desk = Desk::new();
    let [board, other] = [(); 2].map(|()| Board::start(&desk, ""));
    assert!(board.key.len() == 32 && board.key != other.key);
    let host = format!("host: {}", board.host);
    let own = board.headers();
    let cases = [
        ("POST /ask", format!("{own}\r\norigin: http://{}", board.host), 200),
        ("POST /settings", format!("{own}\r\ncookie: other={}", "x".repeat(64 << 10)), 200),
        ("POST /ask", host.clone(), 401),
        ("POST /settings", host.clone(), 401),
        (&format!("POST /settings?key={}", board.key), host.clone(), 401),
        ("POST /settings", format!("{host}\r\nauthorization: Bearer {}", other.key), 401),
        ("POST /settings", format!("{host}\r\nauthorization: Bearer {}", &board.key[..31]), 401),
        ("POST /settings", format!("{host}\r\nauthorization: Bearer "), 401),
        ("POST /settings", format!("{own}\r\norigin: http://other.example"), 403),
        ("POST /ask", format!("{own}\r\norigin: null"), 403),
        ("POST /settings", own.replace(&board.host, "rebound.example"), 403),
        ("GET /", "host: rebound.example".into(), 403),
        ("OPTIONS /ask", host.clone(), 405),
        ("POST /more", own.clone(), 404),
        ("GET /settings", own.clone(), 404),
    ];
    for (start, headers, status) in cases {
        let reply = board.send(start, &headers, r#"{"op":"about"}"#);
        assert_eq!(reply.status(), status, "{start} {headers:.200}");
        assert_has(&reply.head, &["frame-ancestors 'none'", "nosniff", "no-store"]);
        assert!(!reply.head.contains("access-control-allow") && !reply.head.contains("set-cookie"));
    }
}

#[test]
fn the_page_s_files_are_served_and_no_others() {
    let desk = Desk::new();
    desk.write("game.txt", "h8 i9");
    let board = Board::start(&desk, "game.txt");
    let get = |path: &str| board.send(&format!("GET {path}"), &format!("host: {}", board.host), "");
    let source = |path: &str| String::from_utf8_lossy(&std::fs::read(path).unwrap()).into_owned();
    for entry in walkdir::WalkDir::new("src/web/board") {
        let path = entry.unwrap().into_path();
        let name = path.to_str().unwrap().replace('\\', "/");
        let mut reply = get(name.strip_prefix("src/web/board").unwrap());
        if path.is_file() && !name.ends_with(".d.ts") {
            assert_eq!(reply.body(), source(&name));
            assert!(!reply.head.contains("octet-stream"), "{name} has no media type");
        } else if name != "src/web/board" {
            assert_eq!(reply.status(), 404, "{name}");
        }
    }
    assert_eq!(get("/?key=any").body(), source("src/web/board/index.html"));
    assert_eq!(get("/board.js").body(), source("src/web/board.js"));
    for path in ["/game.txt", "/../game.txt", "/../viewer.js", "/texts/../../mod.rs", "/viewer.js"] {
        assert_eq!(get(path).status(), 404, "{path}");
    }
}

#[test]
fn the_settings_hold_the_file_and_how_to_read_it() {
    let desk = Desk::new();
    desk.write("game.txt", "h8 t20");
    desk.write("small.txt", "h8 i9");
    desk.run("board game.txt --no-open").fails(1, "t20");
    desk.run("board --rule exact --no-open").fails(2, "name one");

    let board =
        Board::start(&desk, "game.txt --rule freestyle --size 20 --opening-rule swap2 --encoding gbk");
    let settings = board.settings();
    let mut read = json!({
        "bytes": BASE64_STANDARD.encode("h8 t20"),
        "rule": "freestyle", "size": "20x20", "opening_rule": "swap2", "encoding": "GBK",
    });
    assert_eq!(settings["file"], json!({ "name": "game.txt", "read": read }));
    read["op"] = "read".into();
    assert_eq!(board.ask(read).last()["result"]["count"], 1);

    let plain = Board::start(&desk, "small.txt").settings();
    assert_eq!(plain["file"]["read"], json!({ "bytes": BASE64_STANDARD.encode("h8 i9") }));
    assert!(plain["run"].is_string() && plain["run"] != settings["run"] && settings["run"] != *board.key);
    assert_eq!(Board::start(&desk, "").settings().get("file"), Some(&Value::Null));
}

#[test]
fn a_search_streams_until_it_is_cancelled_or_its_client_goes() {
    let board = Board::start(&Desk::new(), "");
    let mut search = board.ask(endless("a"));
    assert!(search.message().unwrap()["progress"]["lines"][0]["move"].is_string());
    assert_eq!(board.ask(json!({ "op": "cancel", "target": "a" })).last()["result"]["found"], true);
    assert_eq!(search.last()["cancelled"], true);

    let search = board.ask(endless("b"));
    assert!(board.is_running("b"));
    drop(search);
    wait_for("the search to stop", || !board.is_running("b"));
    assert!(board.send("POST /ask", &board.headers(), "nonsense").last()["error"].is_string());
}

#[test]
fn a_body_beyond_the_limit_is_refused() {
    let board = Board::start(&Desk::new(), "");
    let start = format!("POST /ask HTTP/1.1\r\n{}\r\n", board.headers());
    let too_many = (96 << 20) + 1;
    let mut announced = Reply::of(board.connect(&format!("{start}content-length: {too_many}\r\n\r\n")));
    assert_eq!(announced.status(), 413);
    assert_has(&announced.body(), &["96 MiB"]);
    let mut chunked = board.connect(&format!("{start}transfer-encoding: chunked\r\n\r\n{too_many:x}\r\n"));
    chunked.write_all(&vec![b' '; too_many]).unwrap();
    assert_eq!(Reply::of(chunked).status(), 413);
}

#[test]
fn idle_and_slow_connections_are_closed_but_a_silent_search_is_not() {
    let board = Board::start(&Desk::new(), "");
    // So long a win is never found, and the search for it reports no progress.
    let mut silent = board.ask(json!({ "id": "a", "op": "puzzle", "game": "dosa", "least_moves": 12 }));
    let get = format!("GET /board.js HTTP/1.1\r\nhost: {}\r\n\r\n", board.host);
    let mut deaf = board.connect("");
    deaf.set_write_timeout(Some(PATIENCE)).unwrap();
    let half_body =
        board.connect(&format!("POST /ask HTTP/1.1\r\n{}\r\ncontent-length: 9\r\n\r\n{{", board.headers()));
    let mut waiting = vec![board.connect("GET / HTTP/1.1\r\nhos"), board.connect(&get)];
    waiting.extend((0..300).map(|_| board.connect("")));

    assert!(board.is_running("a"));
    let last = waiting.last_mut().unwrap();
    last.set_nonblocking(true).unwrap();
    assert!(last.read(&mut [0]).is_err(), "the answer waited for the idle connections to be closed");
    last.set_nonblocking(false).unwrap();

    // This client asks on and on, and reads nothing.
    let refusal = std::iter::repeat_with(|| deaf.write_all(get.as_bytes())).find_map(Result::err).unwrap();
    assert!(!matches!(refusal.kind(), std::io::ErrorKind::WouldBlock | std::io::ErrorKind::TimedOut));
    for mut stream in waiting {
        stream.read_to_end(&mut Vec::new()).unwrap();
    }
    assert_eq!(Reply::of(half_body).status(), 408);

    assert_eq!(board.ask(json!({ "op": "cancel", "target": "a" })).last()["result"]["found"], true);
    assert_eq!(silent.last()["cancelled"], true);
}

#[cfg(target_os = "linux")]
#[test]
fn the_browser_gets_the_key_through_a_private_file_that_goes_at_the_end() {
    use std::os::unix::fs::PermissionsExt;

    let desk = Desk::new();
    desk.write("draft", "#!/bin/sh\necho \"$@\" > partial && mv partial arguments\n");
    assert!(
        Command::new("install").args([desk.path("draft"), desk.path("xdg-open")]).status().unwrap().success()
    );
    let path = format!("{}:{}", desk.path("").display(), std::env::var("PATH").unwrap());
    let mut board =
        Board::spawn(desk.command("board --port 0").env("PATH", path).env("TMPDIR", desk.path("")));
    wait_for("the browser", || desk.path("arguments").exists());
    let arguments = desk.read("arguments");
    assert!(!arguments.contains(&board.key));
    let file = std::path::Path::new(arguments.trim());
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert_has(
        &std::fs::read_to_string(file).unwrap(),
        &[&format!("url=http://{}/?key={}", board.host, board.key)],
    );

    assert!(Command::new("kill").args(["-INT", &board.child.id().to_string()]).status().unwrap().success());
    board.child.wait().unwrap();
    assert!(!file.exists());
}
