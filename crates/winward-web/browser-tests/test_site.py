"""What only the static site has: no server, and numbers of 32 bits for sizes."""

import gzip
import json
import os
from pathlib import Path

from playwright.sync_api import expect
from visitor import COINS, GAMES

CASES = Path(__file__).parents[2] / "winward-cli" / "tests" / "cases"
ASK = "async (request) => (await import('./engine.js')).run('table', request, new AbortController().signal, () => {})"


def test_the_download_is_under_three_megabytes():
    files = Path(os.environ["WINWARD_SITE"]).iterdir()
    assert sum(len(gzip.compress(file.read_bytes(), 6)) for file in files) < 3_000_000


def test_nothing_leaves_the_browser(visit, site):
    user, requests = visit(site.url), []
    user.page.context.on("request", requests.append)
    user.page.reload()
    user.follow(COINS, tab="proof", proving="")
    expect(user("#proof-out .status")).to_have_text("Proved")
    allowed = {site.url + name for name in ["", *os.listdir(os.environ["WINWARD_SITE"])]}
    sent = {(request.method, request.url.split("#")[0]) for request in requests if request.url.startswith("http")}
    assert sent and sent <= {("GET", address) for address in allowed}


def test_it_works_offline_once_loaded_and_after_a_reload(visit, own_site):
    user = visit(own_site.url)
    user.page.evaluate("navigator.serviceWorker.ready")
    own_site.shutdown()
    own_site.server_close()
    user.page.reload()
    user.pick("Wythoff's game")
    user.tab("Prove")
    user("#prove").click()
    expect(user("#proof-out")).to_contain_text("floor_phi")


def known_answers():
    """The cases that ask only who wins one start of a bundled or a written game, or for its Grundy value."""
    for path in sorted(CASES.glob("*.jsonl")):
        for case in map(json.loads, path.read_text().splitlines()):
            command, game, *words = [*case["args"], ""]
            flags = {word for word in words if word and "=" not in word}
            expected = {name: case.get("expect", {}).get(name) for name in ("outcome", "grundy")}
            expected = {name: value for name, value in expected.items() if value not in (None, "*", "unknown")}
            is_plain = command == "solve" and flags <= {"--misere", "--grundy"} and "files" not in case
            if is_plain and expected and ("rules" in case or (GAMES / f"{game}.game").exists()):
                request = {
                    "rules": case.get("rules") or (GAMES / f"{game}.game").read_text(),
                    "settings": [word.split("=", 1) for word in words if "=" in word],
                    "misere": "--misere" in flags,
                    "grundy": "--grundy" in flags,
                }
                yield case["args"], request, expected


def test_no_known_answer_changes_in_webassembly(visit, site):
    user, answered = visit(site.url), 0
    for args, request, expected in known_answers():
        table = user.page.evaluate(ASK, {**request, "time": 0.5})
        assert "error" not in table or table.get("limit"), (args, table)
        row = table.get("rows", [{}])[0]
        found = {name: row[name] for name in expected if row.get(name) not in (None, "unknown")}
        assert found.items() <= expected.items(), args
        answered += found == expected
    print(f"{answered} answered")
    assert answered >= 50
