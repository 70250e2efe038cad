//! The server's routes and guards, over a socket on the loopback address.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};

use serde_json::{Value, json};
use winward::{Ask, Database, Options, Rules, Setup};
use winward_web::{Limits, serve};

const TAKE: &str = "state n: nat = 10\nmove take(t in 1..3): n -= t";

struct Server(SocketAddr);

struct Reply {
    status: u16,
    /// The status line and the headers.
    head: String,
    body: String,
}

impl Server {
    fn new(limits: Limits) -> Self {
        Self::with(limits, None)
    }

    fn with(limits: Limits, database: Option<Database>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap();
        std::thread::spawn(move || serve(listener, limits, database));
        Self(address)
    }

    fn send(&self, request: &str, headers: &str, body: &str) -> Reply {
        let mut stream = TcpStream::connect(self.0).unwrap();
        let length = body.len();
        let more = format!("Connection: close\r\nContent-Type: application/json\r\nContent-Length: {length}");
        stream.write_all(format!("{request} HTTP/1.1\r\n{headers}\r\n{more}\r\n\r\n{body}").as_bytes()).unwrap();
        let mut text = String::new();
        stream.read_to_string(&mut text).unwrap();
        let (head, body) = text.split_once("\r\n\r\n").unwrap();
        Reply { status: head.split(' ').nth(1).unwrap().parse().unwrap(), head: head.into(), body: body.into() }
    }

    fn host(&self) -> String {
        format!("Host: {}", self.0)
    }

    fn ask(&self, question: &str, request: &Value) -> (u16, Value) {
        let reply = self.send(&format!("POST /api/{question}"), &self.host(), &request.to_string());
        (reply.status, serde_json::from_str(&reply.body).unwrap_or(Value::Null))
    }
}

fn server() -> Server {
    Server::new(Limits::new(None, None))
}

#[test]
fn the_page_is_served_with_its_policy_and_no_other_file_is() {
    let server = server();
    let get = |path: &str| server.send(&format!("GET {path}"), &server.host(), "");
    let page = get("/");
    assert!(page.status == 200 && page.body.contains("main.js") && page.head.contains("default-src 'self'"));
    assert!(get("/main.js").head.contains("text/javascript"));
    for path in ["/Cargo.toml", "/..%2FCargo.toml", "/page/main.js"] {
        assert_eq!(get(path).status, 404, "{path}");
    }
}

#[test]
fn only_the_servers_own_host_and_origin_are_answered() {
    let server = server();
    let host = server.host();
    let port = server.0.port();
    for (headers, status) in [
        (format!("Host: localhost:{port}"), 200),
        (format!("{host}\r\nOrigin: http://{}", server.0), 200),
        (format!("Host: elsewhere.example:{port}"), 403),
        (format!("Host: localhost.elsewhere.example:{port}"), 403),
        (format!("Host: elsewhere.example@localhost:{port}"), 403),
        (format!("{host}\r\nOrigin: http://elsewhere.example"), 403),
        (format!("{host}\r\nOrigin: null"), 403),
    ] {
        assert_eq!(server.send("GET /", &headers, "").status, status, "{headers}");
    }
}

#[test]
fn questions_are_answered_for_the_rules_the_settings_and_the_moves() {
    let server = server();
    let outcome = |request: Value| server.ask("solve", &request).1["outcome"].clone();
    assert_eq!(outcome(json!({"rules": TAKE})), "win");
    assert_eq!(outcome(json!({"rules": TAKE, "moves": ["take(2)"]})), "lose");
    assert_eq!(outcome(json!({"rules": TAKE, "settings": [["n", "9"]], "misere": true})), "lose");
    assert_eq!(server.ask("position", &json!({"rules": TAKE})).1["moves"].as_array().unwrap().len(), 3);
    assert_eq!(server.ask("prove", &json!({"rules": TAKE})).1["lose"], "n % 4 == 0");
}

#[test]
fn a_bad_request_is_refused_with_its_cause() {
    let server = server();
    for (request, words) in [
        (json!({"rules": "state n = 1\nmove take: m -= 1"}), "`m`"),
        (json!({"rules": "nim"}), "nim"),
        (json!({"rules": TAKE, "moves": ["take(4)"]}), "take(4)"),
        (json!({"rules": TAKE, "turn": 3}), "1 or 2"),
    ] {
        let (status, answer) = server.ask("solve", &request);
        assert!(status == 422 && answer.to_string().contains(words), "{request}: {answer}");
    }
    assert_eq!(server.ask("solve", &json!({"rules": TAKE, "file": "nim.game"})).0, 422);
    assert_eq!(server.ask("nonesuch", &json!({})).0, 404);
}

#[test]
fn every_refusal_has_the_documented_fields() {
    let server = server();
    let too_large = json!({"rules": "#".repeat(257 << 10)}).to_string();
    for (request, host, body, status, words) in [
        ("POST /api/solve", server.host(), "{", 400, "line 1"),
        ("POST /api/solve", server.host(), r#"{"rules": 3}"#, 422, "rules"),
        ("POST /api/solve", server.host(), &too_large, 413, "limit"),
        ("POST /api/nonesuch", server.host(), "{}", 404, "Not Found"),
        ("GET /api/solve", server.host(), "", 405, "Method"),
        ("GET /api/jobs/%FF", server.host(), "", 400, "UTF-8"),
        ("GET /", "Host: elsewhere.example".to_owned(), "", 403, "Host"),
    ] {
        let reply = server.send(request, &host, body);
        let answer: Value = serde_json::from_str(&reply.body).unwrap();
        assert_eq!((reply.status, &answer["diagnostics"]), (status, &json!([])), "{request}");
        assert!(answer["error"].as_str().unwrap().contains(words), "{answer}");
    }
}

#[test]
fn a_request_stays_within_the_servers_memory() {
    let server = Server::new(Limits::new(None, Some(1 << 20)));
    let (status, answer) = server.ask("solve", &json!({"rules": "state n = 0\nmove up: n += 1"}));
    assert_eq!((status, &answer["outcome"], &answer["limit"]), (200, &json!("unknown"), &json!("memory")));
}

#[test]
fn saved_work_answers_for_its_own_game_and_is_never_written() {
    let folder = tempfile::tempdir().unwrap();
    assert!(Database::open(folder.path()).unwrap_err().to_string().contains("holds no saved work"));
    let rules = Rules::load("connect-four").unwrap();
    let setup = Setup::new(rules.clone()).set("rows", 3).set("cols", 4);
    setup.solve(&Ask::new().all(true), &Options::new().symmetry(false).save(folder.path())).unwrap();
    let files = std::fs::read_dir(folder.path()).unwrap().count();
    let database = Database::open(folder.path()).unwrap();
    assert_eq!(database.settings, "rows=3 cols=4");

    let (saved, plain) = (Server::with(Limits::new(None, None), Some(database)), server());
    for (cols, is_saved) in [("4", true), ("3", false)] {
        let request = json!({"rules": rules.text(), "settings": [["rows", "3"], ["cols", cols]], "moves": ["drop(1)"]});
        let (status, answer) = saved.ask("solve", &request);
        assert_eq!((status, answer["engine"] == "saved"), (200, is_saved));
        assert_eq!(answer["moves"], plain.ask("solve", &request).1["moves"]);
        assert_eq!(saved.ask("choose", &request).1["sure"], true);
    }
    assert_eq!(saved.ask("solve", &json!({"rules": TAKE})).1["outcome"], "win");
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), files);
}
