"""Tables, trees, values, explanations, proofs and limits."""

import os
import subprocess

from playwright.sync_api import expect
from visitor import COINS, ENDLESS

PNG = b"\x89PNG"


def test_ranges_are_typed_as_people_type_them(user):
    user.follow(COINS, tab="table")
    expect(user("#table-out")).to_contain_text("period 4")
    for last, typed in enumerate(["0-{}", "0 to {}", "0..{}", "from 0 to {}", "0 – {}"], 20):
        user("#ranges input[name=n]").fill(typed.format(last))
        expect(user("#table-out tr")).to_have_count(last + 2)
    name, path = user.download("CSV")
    assert (name, path.read_text().splitlines()[1]) == ("coins-table.csv", "0,lose")
    name, path = user.download("PNG")
    assert (name, path.read_bytes()[:4]) == ("coins-plot.png", PNG)
    user("#table-out tr").nth(9).get_by_role("button").click()
    expect(user("#verdict")).to_contain_text("loses")
    expect(user("#settings input[name=n]")).to_have_value("8")


def test_a_bad_range_leaves_no_old_table(user):
    user.follow(COINS, tab="table")
    for typed, cause in [("20-0", "runs backwards"), ("0 to many", "to")]:
        user("#ranges input[name=n]").fill("0-3")
        expect(user("#table-out tr")).to_have_count(5)
        user("#ranges input[name=n]").fill(typed)
        expect(user("#table-out .error")).to_contain_text(cause)
        expect(user("#table-out table")).to_have_count(0)


def test_a_bad_setting_leaves_no_old_board(user):
    user.follow(COINS)
    expect(user("#verdict")).to_contain_text("wins")
    user("#settings input[name=n]").fill("-1")
    expect(user("#trouble .error")).to_be_visible()
    for place in ("#board svg", "#verdict p", "#chart:visible"):
        expect(user(place)).to_have_count(0)


def test_a_tree_unfolds_in_several_branches_and_moves_about(user):
    user.follow(COINS, tab="tree")
    for move, count in [("take(2)", 7), ("take(1)", 10)]:
        user(f"[data-line='{move}']").click()
        expect(user("#tree-view [data-line]")).to_have_count(count)
    root = user("[data-line='']")
    before = root.bounding_box()
    user.press("Zoom in")
    zoomed = root.bounding_box()
    assert zoomed["height"] > before["height"] * 1.2
    view = user("#tree-view").bounding_box()
    right = view["x"] + view["width"]
    user.page.mouse.move(right - 60, view["y"] + 10)
    user.page.mouse.down()
    user.page.mouse.move(right - 10, view["y"] + 10, steps=5)
    user.page.mouse.up()
    assert round(root.bounding_box()["x"] - zoomed["x"]) == 50
    name, path = user.download("PNG")
    assert (name, path.read_bytes()[:4]) == ("coins-tree.png", PNG)
    user.press("Play from the marked position")
    user.has_played("take(1)")


def test_a_tree_of_a_game_for_points_names_no_winner(user):
    user.follow_bundled("ends-of-a-row", set="coins=[9, 2, 1]", move="left", tab="tree")
    expect(user("[data-line='left']")).to_have_attribute("aria-label", ": player 2: +1 to come")


def test_a_partisan_game_shows_its_value_and_thermograph(user):
    user.follow_bundled("domineering", set=["rows=3", "cols=3"], tab="worth")
    expect(user("#worth-out")).to_contain_text("The value is +-1")
    expect(user("#worth-out svg").first).to_contain_text("temperature 1")
    expect(user("#worth-out")).to_contain_text("is dominated")


def test_an_explanation_is_read_and_downloaded(user):
    user.follow(COINS, tab="explain")
    expect(user("#explain-out")).to_contain_text("multiple of 4")
    name, path = user.download("LaTeX")
    assert name == "coins-explanation.tex" and "multiple of 4" in path.read_text()
    user.follow_bundled("nim", tab="explain")
    expect(user("#explain-out")).to_contain_text("wins, by take 2 from A.")


def test_a_theorem_is_proved_and_its_certificate_checked(user):
    user.follow(COINS, tab="proof")
    user("#prove").click()
    expect(user("#proof-out code").first).to_have_text("n % 4 == 0")
    name, path = user.download("Download the certificate")
    assert name == "coins.cert"
    subprocess.run([os.environ["WINWARD"], "verify", path], check=True)
    user.open_file(name, path.read_bytes(), "#certificate")
    expect(user("#proof-out .status")).to_have_text("Valid")
    user.open_file("false.cert", path.read_bytes().replace(b"1..3", b"1..4"), "#certificate")
    expect(user("#proof-out .error")).to_be_visible()
    expect(user("#proof-out .status")).to_have_count(0)


def test_the_example_claim_is_refuted_on_the_board(user):
    user.follow(COINS, tab="proof")
    user.press("n % 3 == 0")
    user("#prove").click()
    expect(user("#proof-out .status")).to_have_text("Refuted")
    user.press("Put it on the board")
    expect(user("#settings input[name=n]")).to_have_value("3")
    user.tab("Prove")
    user("#claim").fill("n % 4 == 0")
    expect(user("#proof-out")).to_be_empty()


def test_a_family_is_proved(user):
    user.follow_bundled("take", tab="proof")
    user("#free").fill("k, n")
    user("#prove").click()
    expect(user("#proof-out")).to_contain_text("n % (k + 1) == 0")


def test_long_work_shows_progress_and_is_cancelled(user):
    user.follow(ENDLESS)
    expect(user("#verdict .working")).to_contain_text("positions")
    user("#verdict").get_by_role("button", name="Cancel").click()
    expect(user("#verdict")).to_contain_text("Cancelled")
    user("#rules").fill(COINS)
    expect(user("#verdict")).to_contain_text("wins in 5 moves")


def test_a_limit_says_what_it_is_and_can_be_raised(user):
    user("#show-limits").click()
    user("#seconds").fill("0.5")
    user.press("Use these")
    user.follow(ENDLESS)
    expect(user("#verdict")).to_contain_text("stopped at the time limit of 0.5 seconds")
    user.press("Raise the limits")
    user("#seconds").fill("1")
    user.press("Use these")
    expect(user("#verdict")).to_contain_text("stopped at the time limit of 1 second.")
