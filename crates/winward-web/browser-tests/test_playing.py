"""The board, the moves and the computer."""

import re

import pytest
from playwright.sync_api import expect
from visitor import COINS, ENDLESS, GAMES

PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}
OVER = re.compile("win|draw")


def click_a_move(user, count):
    """Makes move `count` with the pointer alone, on the board or on the buttons under it."""
    made = user("#line li").nth(count)
    choices = user("#pad .row button:not(.link)").or_(user(".target"))
    for _ in range(12):
        expect(made.or_(choices).first).to_be_visible()
        if made.count():
            return user.is_at(count)
        for selector in (".target.next", "#pad .row button:not(.link)", ".target"):
            if user(selector).count():
                user.point_at(user(selector).first)
                break
        user.page.wait_for_selector("#board:not(.stale)")
    pytest.fail("the clicks made no move")


def test_every_bundled_game_is_played_by_clicking(user):
    names = sorted(path.stem for path in GAMES.glob("*.game"))
    assert len(names) >= 30
    for name in names:
        user.follow_bundled(name, hidesValues="")
        for count in (1, 2):
            expect(user("#status")).to_contain_text(re.compile("to move|wins|draw"))
            if count == 1 or not user("#status", has_text=OVER).count():
                click_a_move(user, count)
        expect(user(".error")).to_have_count(0)


def test_nim_is_won_against_the_computer(user):
    finished = user("#status", has_text=OVER)
    while not finished.count():
        expect(user(".target.win").first.or_(finished)).to_be_visible()
        if not finished.count():
            user(".target.win").first.click()
    expect(user("#status")).to_have_text("You win")
    expect(user("#line li").nth(1)).to_have_text("1.take 2 from A")
    user.press("Play again")
    user.has_played()


def test_moves_are_named_as_the_board_is_labelled_and_the_last_is_marked(user):
    user.follow_bundled("hex", set="size=3")
    expect(user("#status")).to_have_text("Black to move")
    expect(user(".last")).to_have_count(0)
    outline = user.target("claim b3").get_attribute("d")
    user.target("claim b3").click()
    user.has_played("claim b3")
    expect(user(".last")).to_have_attribute("d", outline)
    user("#all-moves summary").click()
    user("#typed").fill("A1")
    user("#typed").press("Enter")
    user.has_played("claim b3", "claim a1")
    user("#typed").fill("a1")
    user("#typed").press("Enter")
    expect(user("#typed-out .error")).to_be_visible()


def test_a_domino_is_one_target_and_a_jump_is_two(user):
    user.follow_bundled("domineering", set=["rows=3", "cols=3"])
    expect(user(".target")).to_have_count(6)
    user.point_at(user(".target[aria-label$='b1–b2']"))
    expect(user(".target")).to_have_count(2)
    user.follow_bundled("clobber")
    user(".target").first.click()
    expect(user(".target.chosen")).to_have_count(1)
    user(".target.next").first.click()
    expect(user("#line li").nth(1)).to_have_text(re.compile(r"[a-z]\d–[a-z]\d"))


def test_a_game_for_points_shows_the_score(user):
    user.follow_bundled("ends-of-a-row", set="coins=[1, 7, 3]")
    for count in (1, 2, 3):
        click_a_move(user, count)
    expect(user("#status")).to_have_text("Player 2 wins, 7 to 4")
    expect(user("#players .points")).to_have_text(["4", "7"])


def test_undo_and_redo_against_the_computer_outlast_a_reload(user):
    user.follow(COINS, computer="2")
    user.target("take(3)").click()
    expect(user("#note")).to_have_text("The computer played take(3).")
    user.page.reload()
    user.is_at(2)
    user.press("Undo")
    user.is_at(0)
    expect(user("#note")).to_be_empty()
    user.page.reload()
    user.press("Redo")
    user.is_at(2)
    expect(user("#status")).to_have_text("Your move")
    expect(user("#line li")).to_have_count(3)


def test_the_computer_waits_while_earlier_moves_are_looked_at(user):
    user.follow(COINS, computer="2", move=["take(1)", "take(2)"])
    user("#line button").nth(1).click()
    user.press("Let the computer move from here")
    user.has_played("take(1)", "take(1)")


def test_cancelling_the_computer_does_not_strand_the_game(user):
    user.follow(ENDLESS, computer="1")
    user("#note").get_by_role("button", name="Cancel").click()
    expect(user("#note")).to_contain_text("You can move for the computer")
    user("#pad button").click()
    user.has_played("up")
    expect(user("#status")).to_have_text("Your move")


def test_a_move_that_fails_shows_its_error_and_can_be_mended(user):
    rules = "state row = [1, 1]\nstate at = 0\nmove step:\n  row[at] = 0\n  at += 1\n"
    user.follow(rules, computer="1", move=["step", "step"])
    expect(user("#status")).to_have_text("The rules fail here")
    expect(user("#trouble .error")).to_contain_text("Line 4")
    user("#rules").fill(rules.replace("move step:", "move step if at < 2:"))
    expect(user("#status")).to_have_text("You win")


def test_an_error_further_on_is_shown_with_its_line_and_the_game_goes_on(user):
    user.follow("state n = 7\nmove take(t in [2, 3]) if n > 0: n -= t\nshow heaps(n)\n", computer="1")
    expect(user("#note .error")).to_contain_text("Line 2")
    user.target("take(2)").click()
    user.has_played("take(2)")


def test_the_description_follows_misere_play(user):
    expect(user("#description")).to_contain_text("The last coin wins")
    user("#misere").check()
    expect(user("#description")).to_contain_text("a player who cannot move wins")
    expect(user("#description")).not_to_contain_text("last coin wins")


def test_a_game_is_played_by_keyboard_alone(user):
    user.follow_bundled("noughts-and-crosses")
    expect(user(".target")).to_have_count(9)
    keyboard = user.page.keyboard
    for _ in range(30):
        if not user(".target:focus").count():
            keyboard.press("Tab")
    for keys, count in [("ArrowRight ArrowDown Enter", 8), ("Enter", 7)]:
        for key in keys.split():
            keyboard.press(key)
        expect(user(".target")).to_have_count(count)
        expect(user(".target:focus")).to_have_count(1)
    expect(user("#line li").nth(1)).to_contain_text("b2")
    keyboard.press("Tab")
    user.page.evaluate("document.activeElement.blur()")
    keyboard.press("ArrowLeft")
    user.is_at(1)
    user.page.get_by_role("tab", name="Play").focus()
    keyboard.press("ArrowRight")
    expect(user("#table")).to_be_visible()


def test_every_screen_fits_a_phone(visit, url):
    user = visit(url, **PHONE)
    user.follow_bundled("hex", set="size=3")
    user.target("claim b2").tap()
    user.has_played("claim b2")
    assert user("#board svg").bounding_box()["width"] > 280
    user.follow(COINS, proving="")
    for tab, sign in [
        ("Play", ".target"),
        ("Table", "#table-out table"),
        ("Tree", "#tree-view"),
        ("Value", "#worth-out svg"),
        ("Explain", "#explain-out .downloads"),
        ("Prove", "#proof-out .status"),
    ]:
        user.tab(tab)
        expect(user(sign).first).to_be_visible()
        assert user.page.evaluate("document.documentElement.scrollWidth") <= 360, tab
    for opener in ("#browse", "#share", "#help", "#show-limits"):
        user(opener).tap()
        assert user("dialog[open]").evaluate("dialog => dialog.scrollWidth <= dialog.clientWidth"), opener
        user.press("Close")
