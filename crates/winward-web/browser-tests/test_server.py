"""What only the page of `winward serve` has: guards, and a connection to lose."""

import http.client
import json
import os
from pathlib import Path

import pytest
from playwright.sync_api import expect
from visitor import COINS, ENDLESS


def post(server, name, body, **headers):
    connection = http.client.HTTPConnection(server.url.removeprefix("http://").rstrip("/"))
    connection.request("POST", f"/api/{name}", json.dumps(body), {"Content-Type": "application/json", **headers})
    return connection.getresponse()


def test_a_lost_connection_leaves_no_old_answer(visit, server):
    user = visit(server.url)
    expect(user("#verdict")).to_contain_text("wins")
    user.page.context.set_offline(True)
    user("#settings input[name=piles]").fill("1, 1")
    expect(user("#trouble")).to_contain_text("The server does not answer")
    expect(user("#board svg, #verdict p")).to_have_count(0)
    user.page.context.set_offline(False)
    user.press("Try again")
    expect(user("#verdict")).to_contain_text("loses")


def test_a_long_solve_harms_no_other(visit, server):
    user = visit(server.url)
    user.follow(ENDLESS)
    expect(user("#verdict .working")).to_be_visible()
    assert json.load(post(server, "solve", {"rules": COINS}))["outcome"] == "win"


def test_the_server_keeps_its_limits(server):
    assert post(server, "games", {}, Host="example.test").status == 403
    assert post(server, "games", {}, Origin="http://example.test").status == 403
    assert post(server, "parse", {"rules": "#" * 300_000}).status == 413
    assert post(server, "solve", {"rules": COINS, "settings": [["n", "@numbers.csv"]]}).status == 422
    answer = post(server, "solve", {"rules": ENDLESS, "time": 0.2})
    assert json.load(answer)["outcome"] == "unknown"
    assert "default-src 'self'" in answer.headers["content-security-policy"]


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
