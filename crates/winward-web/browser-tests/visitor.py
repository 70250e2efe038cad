"""What a person does on the page."""

from pathlib import Path
from urllib.parse import urlencode

from playwright.sync_api import expect

COINS = 'game "Coins"\nstate n: nat = 10\nmove take(t in 1..3): n -= t\nshow heaps(n)\n'
# It has no end, and each move is slow, so no limit is reached soon.
ENDLESS = "state n = 0\nstate k = 0\nmove up:\n  while k < 10**5: k += 1\n  k = 0; n += 1\n"
GAMES = Path(__file__).parents[2] / "winward" / "games"
SAMPLES = Path(__file__).parent / "samples"


class Visitor:
    def __init__(self, page, address):
        self.page = page
        self.url = address.split("#")[0]
        page.goto(address)
        expect(self("#title")).not_to_be_empty()

    def __call__(self, selector, **manner):
        return self.page.locator(selector, **manner)

    def in_another_tab(self):
        return Visitor(self.page.context.new_page(), self.url)

    def follow(self, rules, **fields):
        """Opens a link to a game for two people."""
        self.page.goto(f"{self.url}#{urlencode({'rules': rules, **fields}, doseq=True)}")
        self.page.wait_for_function("() => location.hash.startsWith('#v=')")
        expect(self("#rules")).to_have_value(rules)

    def follow_bundled(self, name, **fields):
        self.follow((GAMES / f"{name}.game").read_text(), **fields)

    def pick(self, title):
        self("#browse").click()
        self(".card", has=self.page.get_by_text(title, exact=True)).first.click()
        expect(self("#title")).to_have_text(title)

    def own_games(self):
        self("#browse").click()
        titles = self("#own .card strong").all_inner_texts()
        self.page.keyboard.press("Escape")
        return sorted(titles)

    def tab(self, name):
        self.page.get_by_role("tab", name=name).click()

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def target(self, name):
        return self(f".target[aria-label='{name}']")

    def point_at(self, target):
        """Places for dominoes overlap, so this clicks the middle of one whatever lies on top."""
        target.click(force=True)

    def has_played(self, *names):
        expect(self("#line li")).to_have_text(["Start", *[f"{at}.{name}" for at, name in enumerate(names, 1)]])

    def is_at(self, count):
        expect(self("#line li").nth(count).locator("button")).to_have_attribute("aria-current", "true")

    def download(self, label, within="body"):
        with self.page.expect_download() as started:
            self(within).get_by_role("button", name=label, exact=True).click()
        return started.value.suggested_filename, Path(started.value.path())

    def open_file(self, name, contents, field="#file"):
        self(field).set_input_files({"name": name, "mimeType": "text/plain", "buffer": contents})
