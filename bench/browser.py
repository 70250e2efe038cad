#!/usr/bin/env python3
"""Times the static site in Chromium, and prints the table of docs/speed.md.

Usage: bench/browser.py

It needs Playwright, and `cargo run -p winward-site` first. Each time is the better of two, each in a new browser context,
from the question to its answer.
"""

import functools
import gzip
import http.server
import shutil
import threading
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

ROOT = Path(__file__).resolve().parent.parent
SITE = ROOT / "target/site"
# The question, the game, the rest of the request, and a field of the right answer.
QUESTIONS: list[tuple[str, str, dict[str, object], tuple[str, str]]] = [
    ("prove", "kim", {}, ("status", "proved")),
    ("prove", "wythoff", {}, ("status", "proved")),
    ("solve", "hex", {"settings": [["size", "5"]]}, ("outcome", "win")),
    ("value", "domineering", {"settings": [["rows", "4"], ["cols", "5"]]}, ("value", "1")),
]
TIMED = """async ([name, request]) => {
  const { run } = await import("./engine.js");
  const began = performance.now();
  const answer = await run(name, request, new AbortController().signal, () => {});
  return [(performance.now() - began) / 1000, answer];
}"""


class QuietHost(http.server.SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


def seconds(browser: Browser, url: str, name: str, request: dict[str, object], expected: tuple[str, str]) -> float:
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(url)
        page.wait_for_selector(".target.win")
        time, answer = page.evaluate(TIMED, [name, request])
    assert answer[expected[0]] == expected[1], answer
    return float(time)


def main() -> None:
    size = sum(len(gzip.compress(file.read_bytes(), 6)) for file in SITE.iterdir())
    print(f"The site is {size / 1e6:.2f} MB with gzip.\n\n| question | seconds |\n|---|---|")
    host = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(QuietHost, directory=str(SITE)))
    threading.Thread(target=host.serve_forever, daemon=True).start()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name, game, rest, expected in QUESTIONS:
            request = {"rules": (ROOT / f"crates/winward/games/{game}.game").read_text(), **rest}
            url = f"http://127.0.0.1:{host.server_port}/"
            best = min(seconds(browser, url, name, request, expected) for _ in range(2))
            print(f"| {name} {game} {rest or ''} | {best:.2f} |", flush=True)


if __name__ == "__main__":
    main()
