"""The page in Chromium, and the server's guards. WINWARD names the command to test."""

import http.client
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

COINS = "state n: nat = 10\nmove take(t in 1..3): n -= t\n"
ENDLESS = "state n = 0\nmove up: n += 1\n"
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def server():
    process = subprocess.Popen([os.environ["WINWARD"], "serve", "--port", "0", "--json"], stdout=subprocess.PIPE)
    process.url = json.loads(process.stdout.readline())["url"]
    yield process
    process.kill()


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(server, browser):
    page, faults = browser.new_page(), []
    page.on("pageerror", faults.append)
    page.goto(server.url)
    expect(page.locator("#title")).to_have_text("Nim")
    yield page
    page.close()
    assert faults == []


def post(server, name, body, **headers):
    connection = http.client.HTTPConnection(server.url.removeprefix("http://").rstrip("/"))
    connection.request("POST", f"/api/{name}", json.dumps(body), {"Content-Type": "application/json", **headers})
    return connection.getresponse()


def test_writing_a_game_and_mending_an_error(page):
    page.fill("#rules", COINS.replace("n -= t", "m -= t"))
    expect(page.locator("#errors")).to_contain_text("unknown name `m`")
    expect(page.locator("#colours .wrong")).to_have_text("m")
    page.fill("#rules", 'game "<b>x</b>"\n' + COINS)
    expect(page.locator("#verdict")).to_contain_text("wins in 5 moves, by take(2)")
    expect(page.locator("#title")).to_have_text("<b>x</b>")
    page.click("#moves button >> nth=1")
    expect(page.locator("#verdict")).to_contain_text("loses")
    page.reload()
    expect(page.locator("#board")).to_contain_text("n = 8")


def play_winning_moves(page):
    page.select_option("#computer", "2")
    finished = page.locator("#status", has_text="winner")
    while not finished.count():
        expect(page.locator(".target.win").first.or_(finished)).to_be_visible()
        if not finished.count():
            page.locator(".target.win").first.press("Enter")


def test_nim_is_played_to_the_end(page):
    page.click(".target[aria-label='take(2, 5)']")
    page.click("#undo")
    play_winning_moves(page)
    expect(page.locator("#status")).to_contain_text("The winner is player 1")


def test_hex_is_played_to_the_end(page):
    page.click("#browse")
    page.locator("#cards button", has_text="Hex").click()
    page.fill("#settings input[name=size]", "3")
    expect(page.locator(".target")).to_have_count(9)
    play_winning_moves(page)
    expect(page.locator("#status")).to_contain_text("The winner is Black")


def test_proving_and_the_other_tabs(page):
    page.fill("#rules", COINS)
    expect(page.locator("#settings input[name=n]")).to_be_visible()
    page.click("button[value=proof]")
    page.click("#proof-form button")
    expect(page.locator("#proof-out code").first).to_have_text("n % 4 == 0")
    with page.expect_download() as download:
        page.click("text=Download certificate")
    subprocess.run([os.environ["WINWARD"], "verify", download.value.path()], check=True)
    page.fill("#claim", "n % 5 == 0")
    page.click("#proof-form button")
    page.click("text=Load onto the board")
    expect(page.locator("#board")).to_contain_text("n = 4")
    page.click("button[value=table]")
    page.fill("#ranges", "n=0..20")
    page.click("#table-form button")
    expect(page.locator("#table-out")).to_contain_text("period 4")
    page.click("button[value=tree]")
    page.click("#tree-out summary >> nth=0")
    expect(page.locator("#tree-out details details")).to_have_count(3)
    page.click("button[value=explain]")
    expect(page.locator("#explain-out")).to_contain_text("From a lost position, every move leads to a won one")


def test_a_long_solve_is_cancelled_and_harms_no_other(page, server):
    page.fill("#rules", "state n = 0\nstate k = 0\nmove up:\n  while k < 10**6: k += 1\n  k = 0; n += 1\n")
    expect(page.locator("#cancel")).to_be_visible()
    assert json.load(post(server, "solve", {"rules": COINS}))["outcome"] == "win"
    page.click("#cancel")
    expect(page.locator("#cancel")).to_be_hidden()


def test_it_fits_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_the_server_keeps_its_limits(server):
    assert post(server, "games", {}, Host="example.test").status == 403
    assert post(server, "games", {}, Origin="http://example.test").status == 403
    assert post(server, "parse", {"rules": "#" * 300_000}).status == 413
    assert post(server, "solve", {"rules": COINS, "settings": [["n", "@numbers.csv"]]}).status == 422
    answer = post(server, "solve", {"rules": ENDLESS, "time": 0.2})
    assert (
        json.load(answer)["outcome"] == "unknown" and "default-src 'self'" in answer.headers["content-security-policy"]
    )


@pytest.mark.skipif(not Path("/proc").exists(), reason="it reads the process's size from /proc")
def test_memory_is_flat_after_a_thousand_edits(server):
    def megabytes_after(edits):
        for edit in edits:
            rules = COINS.replace("10", str(2000 + edit))
            assert json.load(post(server, "solve", {"rules": rules}))["native"]
        return int(Path(f"/proc/{server.pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") >> 20

    before, after = megabytes_after(range(100)), megabytes_after(range(1000))
    print(f"{before} MB before, {after} MB after")
    assert after - before < 20


def test_a_partisan_game_shows_its_value(page):
    page.click("#browse")
    page.locator("#cards button", has_text="Domineering").click()
    page.fill("#settings input[name=rows]", "3")
    page.fill("#settings input[name=cols]", "3")
    page.click("button[value=worth]")
    expect(page.locator("#worth-out")).to_contain_text("The value is +-1")
    expect(page.locator("#worth-out svg")).to_contain_text("temperature 1")
    expect(page.locator("#worth-out")).to_contain_text("is dominated")
