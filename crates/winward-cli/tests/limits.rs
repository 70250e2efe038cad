//! Every command and route on each kind of large input, under a small budget.
//!
//! Nothing here is timed. A job is allowed some units of work, and all its allocations are counted: their peak shows
//! memory that the budget did not cover, and their sum shows work that it did not. The counts are of the whole process,
//! so this file has one test.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};

use cap::Cap;
use peak_alloc::PeakAlloc;
use serde_json::{Value, json};
use winward::{Options, Rules, STACK_BYTES};
use winward_web::Limits;

/// The cap keeps a failure from taking the machine with it.
#[global_allocator]
static ALLOCATOR: Cap<PeakAlloc> = Cap::new(PeakAlloc, 2 << 30);

const WORK: u64 = 400;
const MEMORY: usize = 24 << 20;
/// The limit, and what is not counted: the compiler, the start, the answer, and lists with room to grow.
const MOST_HELD: usize = MEMORY + (32 << 20);
const MOST_ALLOCATED: usize = 100 * MEMORY;

const COMMANDS: [&str; 15] = [
    "solve",
    "solve --moves",
    "solve --all",
    "solve --grundy",
    "solve --cert FOLDER/out.cert",
    "table",
    "plot",
    "prove",
    "strategy",
    "check",
    "explain",
    "tree --depth 1",
    "tree --strategy",
    "draw",
    "play --as neither --level easy --seed 1",
];
/// Questions about values that cannot be finished.
const VAST_VALUES: [&str; 12] = [
    "solve domineering rows=8 cols=8 --value",
    "solve domineering rows=200 cols=200 --value",
    "solve hackenbush 'edges=[[i // 2, i + 1, i % 3] for i in 0..99]' --value",
    "solve domineering rows=2 cols=3 + nim piles=50000 --value",
    "solve domineering rows=6 cols=6 + clobber --misere",
    "solve value:^1000000000 + domineering --value",
    "solve take n=10**18 k=10**12 + domineering --moves",
    "solve kayles n=300 --misere --value",
    "solve 0.07 n=10**9 --misere",
    "quotient 0.07",
    "quotient unequal-split",
    "explain value:*60000 --value",
];
const ROUTES: [&str; 13] = [
    "parse",
    "examples",
    "position",
    "board",
    "understand",
    "solve",
    "value",
    "choose",
    "table",
    "tree",
    "branches",
    "explain",
    "prove",
];

struct Input {
    kind: &'static str,
    rules: String,
    settings: &'static [(&'static str, &'static str)],
}

fn inputs() -> Vec<Input> {
    let bundled = |name| Rules::named(name).unwrap().text().to_owned();
    let lines = |line: fn(usize) -> String| (1..5000).map(line).collect::<String>();
    let input = |kind, rules, settings| Input { kind, rules, settings };
    vec![
        input("many entries", bundled("nim"), &[("piles", "[i for i in 1..100000]")]),
        input("a big board", bundled("hex"), &[("size", "400")]),
        input("a big board of pieces", bundled("cram"), &[("rows", "401"), ("cols", "401")]),
        input("many moves", bundled("take"), &[("n", "10**18"), ("k", "10**12")]),
        input("many starts", bundled("wythoff"), &[("a", "0..10**4"), ("b", "0..10**4")]),
        input("big numbers", bundled("wythoff"), &[("a", "10**3000"), ("b", "10**3001")]),
        input(
            "a long chain",
            format!("state n = 4999\nmove m:\n  if n == 0: n = 0\n{}", lines(|i| format!("  elif n == {i}: n -= 1\n"))),
            &[],
        ),
        input(
            "many rules",
            format!("state n: nat = 10**6\n{}", lines(|i| format!("move m{i}: n -= {i} * {i}\n"))),
            &[],
        ),
    ]
}

/// Runs `job`, and returns a complaint if it takes too much.
fn overrun(name: String, job: impl FnOnce()) -> Option<String> {
    let held_before = PeakAlloc.current_usage();
    let allocated_before = ALLOCATOR.total_allocated();
    PeakAlloc.reset_peak_usage();
    job();
    let held = PeakAlloc.peak_usage().saturating_sub(held_before);
    let allocated = ALLOCATOR.total_allocated() - allocated_before;
    let is_within = held <= MOST_HELD && allocated <= MOST_ALLOCATED;
    (!is_within).then(|| format!("{name} held {} MB and allocated {} MB", held >> 20, allocated >> 20))
}

fn run_command(line: &str) {
    let options = Options::new().work(WORK).memory(MEMORY).threads(1);
    let words = shlex::split(line).unwrap();
    let words = ["winward", "--json"].into_iter().chain(words.iter().map(String::as_str));
    assert_ne!(winward_cli::run_silently(words, &options), None, "`{line}` is no command line");
}

fn ask(server: SocketAddr, route: &str, request: &Value) {
    let body = request.to_string();
    let head = format!("Host: {server}\r\nConnection: close\r\nContent-Type: application/json");
    let mut stream = TcpStream::connect(server).unwrap();
    write!(stream, "POST /api/{route} HTTP/1.1\r\n{head}\r\nContent-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    let mut reply = String::new();
    stream.read_to_string(&mut reply).unwrap();
    assert!(matches!(reply.split(' ').nth(1), Some("200" | "422")), "{route}: {reply}");
}

fn overruns() -> Vec<String> {
    let place = tempfile::tempdir().unwrap();
    let folder = shlex::try_quote(place.path().to_str().unwrap()).unwrap();
    let command = |line: String| overrun(format!("`{line}`"), || run_command(&line.replace("FOLDER", &folder)));
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let server = listener.local_addr().unwrap();
    std::thread::spawn(|| winward_web::serve(listener, Limits::new(None, Some(MEMORY)).work(WORK), None));

    let mut overruns = Vec::new();
    for Input { kind, rules, settings } in inputs() {
        std::fs::write(place.path().join(kind), &rules).unwrap();
        let words: String = settings.iter().map(|(name, value)| format!(" '{name}={value}'")).collect();
        overruns.extend(COMMANDS.iter().filter_map(|name| command(format!("{name} FOLDER/'{kind}'{words}"))));
        let request = json!({"rules": rules, "settings": settings});
        let route = |route: &&str| overrun(format!("/api/{route} on {kind}"), || ask(server, route, &request));
        overruns.extend(ROUTES.iter().filter_map(route));
    }

    overruns.extend(VAST_VALUES.iter().filter_map(|line| command((*line).to_owned())));
    let long_list = format!("[{}7]", "7, ".repeat(1_900_000));
    let rules = format!("let x = {long_list}\nstate n = 1\nmove m: n = 0");
    let certificate = format!(r#"{{"format": "winward-certificate", "version": 2, "argument": {long_list}}}"#);
    let files = [
        ("solve nim piles=@", "list.txt", "7\n".repeat(1_900_000)),
        ("solve nim piles=@", "list.json", long_list),
        ("solve ", "long.game", rules),
        ("verify ", "long.cert", certificate),
    ];
    for (start, name, text) in files {
        std::fs::write(place.path().join(name), text).unwrap();
        overruns.extend(command(format!("{start}FOLDER/{name}")));
    }
    overruns
}

#[test]
fn every_command_and_route_keeps_to_its_budget() {
    let overruns = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(overruns).unwrap().join().unwrap();
    assert!(overruns.is_empty(), "{}", overruns.join("\n"));
}
