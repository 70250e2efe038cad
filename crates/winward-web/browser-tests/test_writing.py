"""The editor, the gallery, and all that is kept or shared."""

import pytest
from playwright.sync_api import expect
from visitor import COINS, SAMPLES


def titled(title):
    return COINS.replace("Coins", title)


def test_an_error_is_shown_alone_at_its_line_and_no_answer_beside_it(user):
    user.follow(COINS)
    expect(user("#verdict")).to_contain_text("wins in 5 moves, by take(2)")
    user("#rules").fill(COINS.replace("state", "stat"))
    expect(user("#errors .error")).to_have_count(1)
    expect(user("#errors")).to_contain_text("Line 2: stat does not start a declaration")
    expect(user("#colours .faulty")).to_have_attribute("data-number", "2")
    expect(user("#colours .wrong")).to_have_text("stat")
    expect(user("#board svg")).to_have_count(0)
    expect(user("#verdict")).to_be_empty()


def test_the_users_text_stays_text(user):
    user("#rules").fill('# <img src="x">\n' + titled("<b>x</b>"))
    expect(user("#title")).to_have_text("<b>x</b>")
    expect(user("#description")).to_have_text('<img src="x">')
    assert user.own_games() == ["<b>x</b>"]
    expect(user("body b:text-is('x'), body img")).to_have_count(0)


def test_typing_keeps_the_game_in_progress(user):
    user.follow(COINS, move=["take(1)", "take(3)"], computer="2")
    user("#rules").press("Control+End")
    user("#rules").press_sequentially("oops")
    expect(user("#errors .error")).to_be_visible()
    user("#rules").fill(COINS + "# A comment.\n")
    user.has_played("take(1)", "take(3)")
    user.is_at(2)
    user("#rules").fill(COINS.replace("1..3", "1..2"))
    expect(user("#trouble")).to_contain_text("Move 2, take(3), does not fit")
    expect(user("#pad")).to_contain_text("Let the computer move from here")
    user("#rules").fill(COINS)
    expect(user("#line button:enabled")).to_have_count(3)
    user.is_at(2)


def test_no_draft_is_lost(user):
    user("#rules").fill(titled("Before the gallery"))
    user.pick("Hex")
    user("#rules").fill(titled("Before a link"))
    user.follow(titled("From a link"))
    user.open_file("mine.game", titled("From a file").encode())
    expect(user("#title")).to_have_text("From a file")
    other = user.in_another_tab()
    for visitor, title in [(other, "Second tab"), (user, "First tab")]:
        visitor("#rules").press("Control+End")
        visitor("#rules").press_sequentially(f"# {title}")
    other.page.close()
    user.page.reload()
    assert user.own_games() == ["Before a link", "Before the gallery", "From a file", "From a file", "From a link"]
    user.pick("Before the gallery")
    expect(user("#rules")).to_have_value(titled("Before the gallery"))


def test_a_deleted_draft_can_be_brought_back(user):
    user("#rules").fill(COINS)
    user.pick("Hex")
    for presses, left in [(["Delete", "Deleted. Bring it back"], ["Coins"]), (["Delete"], [])]:
        user("#browse").click()
        for name in [*presses, "Close"]:
            user.press(name)
        assert user.own_games() == left


def test_a_shared_address_holds_the_whole_screen(user, visit):
    user.follow(COINS, move="take(1)")
    user("#computer").select_option("1")
    user("#level").select_option("easy")
    user("#values").uncheck()
    user.tab("Table")
    user("#ranges input[name=n]").fill("0 to 8")
    user.press("Share")
    pupil = visit(user("#address").input_value())
    expect(pupil("#table-out tr")).to_have_count(10)
    expect(pupil("#ranges input[name=n]")).to_have_value("0 to 8")
    pupil.tab("Play")
    pupil.has_played("take(1)")
    expect(pupil("#computer")).to_have_value("1")
    expect(pupil("#level")).to_have_value("easy")
    expect(pupil("#values")).not_to_be_checked()


@pytest.mark.parametrize("version", [1, 2])
def test_an_address_of_each_version_opens_whole(visit, url, version):
    user = visit(f"{url}#{(SAMPLES / f'address-{version}.txt').read_text().strip()}")
    expect(user("#settings input[name=n]")).to_have_value("12")
    expect(user("#misere")).to_be_checked()
    expect(user("#turn")).to_have_value("2")
    user.has_played("take(2)", "take(1)")
    expect(user("#computer")).to_have_value("0" if version == 1 else "1")


@pytest.mark.parametrize(("version", "key"), [(1, "draft"), (2, "winward.game.sample")])
def test_a_draft_of_each_version_opens_whole(user, version, key):
    stored = [key, (SAMPLES / f"address-{version}.txt").read_text().strip()]
    user.page.evaluate("([key, text]) => { localStorage.clear(); localStorage.setItem(key, text) }", stored)
    later = user.in_another_tab()
    assert later.own_games() == ["Coins"]
    later.pick("Coins")
    expect(later("#settings input[name=n]")).to_have_value("12")
    later.has_played("take(2)", "take(1)")


def test_files_open_as_people_save_them(user):
    for encoding in ("utf-8-sig", "utf-16"):
        user.open_file("mine.game", titled(f"Pièces {encoding}").replace("\n", "\r\n").encode(encoding))
        expect(user("#rules")).to_have_value(titled(f"Pièces {encoding}"))
    user.open_file("old.game", titled("Pièces").encode("latin-1"))
    expect(user("#notice")).to_contain_text("old.game, line 1: this is not UTF-8")
    name, path = user.download("Download")
    assert (name, path.read_text()) == ("pièces-utf-16.game", titled("Pièces utf-16"))


def test_the_gallery_has_topics_a_search_and_pictures_that_differ(user):
    user("#browse").click()
    expect(user("#cards h3").first).to_have_text("One pile")
    pictures = user("#cards .picture").evaluate_all(
        "all => all.map((picture) => picture.firstChild.innerHTML.replace(/<title>.*<.title>/, ''))"
    )
    assert len(set(pictures)) == len(pictures) >= 30
    user("#search").fill("wythoffs")
    expect(user(".card:visible strong")).to_have_text(["Wythoff's game"])
    user("#search").fill("zzz")
    expect(user("#no-match")).to_be_visible()
