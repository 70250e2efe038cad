import doctest
import json
import os
import re
import signal
import subprocess
import sys
import threading
from fractions import Fraction
from pathlib import Path

import numpy
import pytest

import winward

ROOT = Path(__file__).resolve().parents[2]


def test_the_manual_and_the_docstrings_print_what_they_say():
    examples = "\n".join(re.findall(r"```pycon\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL))
    test = doctest.DocTestParser().get_doctest(f"{examples}\n{winward.__doc__}", {}, "manual", None, 0)
    failed, attempted = doctest.DocTestRunner().run(test)
    assert failed == 0 and attempted > 5


def test_integers_of_any_size_go_in_and_out():
    assert winward.load("bachet", n=10**5000 + 3).solve().move == "take(3)"
    assert winward.load("nim", piles=[2**200, 1]).solve(grundy=True).grundy == 2**200 + 1
    assert winward.load("nim").table(piles=[range(2**40)] * 3, summary=True).counts["lose"] == 2**80


def test_tables_cross_as_buffers():
    table = winward.load("kayles").table(n=range(10**6), grundy=True)
    values = table.columns()["grundy"]
    assert (len(values), values[:5].tolist(), table.max_grundy) == (10**6, [0, 1, 2, 3, 1], 8)
    frame = winward.load("two-or-three").table(n=range(3), remoteness=True, moves=True).to_pandas()
    assert list(frame.outcome) == ["lose", "draw", "win"] and list(frame.remoteness.isna()) == [False, True, False]
    assert winward.load("nim", piles=numpy.array([1, 2, 3])).solve().outcome == "lose"


def test_stepping_through_a_sum():
    game = (winward.load("kayles", n=3) + winward.load("take", n=1)).play("1: bowl(1, 1)")
    assert (game.parts, game.mover, game.ending) == ([{"n": 1}] * 3, 2, None)
    assert game.play(*game.moves()[::-1]).ending == "lose"


def test_certificates_and_strategies():
    certificate = winward.load("cram").strategy().certificate
    assert "half turn" in winward.verify(certificate)
    with pytest.raises(winward.FalseError):
        winward.verify(certificate.replace("half_turn", "left_right"))
    assert winward.load("nim", piles=[1, 2, 3]).strategy("balance").status == "refuted"
    assert [row.lose for row in winward.load("take", k=range(1, 3)).prove().rows] == ["n % 2 == 0", "n % 3 == 0"]


def test_a_theorem_can_be_about_a_whole_family():
    every_k = winward.load("take").prove(free=["n", "k"], where="k >= 2")
    assert (every_k.lose, every_k.reply) == ("n % (k + 1) == 0", ["play take(n % (k + 1))"])
    assert "k >= 2" in str(every_k)
    assert winward.load("nim").prove(any_length=True).lose == "xor(piles) == 0"


def test_a_solution_can_be_about_a_whole_family():
    solution = winward.load("take").explain(free=["n", "k"])
    assert "take(r)" in str(solution) and "<h2>The claim</h2>" in solution.html
    assert "Work backwards" in str(winward.load("take").explain(backwards=True))


def test_saved_work_answers_later_questions(tmp_path):
    game = winward.load("noughts-and-crosses").limited(save=tmp_path)
    assert game.solve(all=True).positions == 765
    answer = game.play("mark(1, 1)", "mark(0, 1)").solve()
    assert (answer.outcome, answer.engine) == ("win", "saved")
    with pytest.raises(winward.InputError, match="other rules"):
        winward.load("nim").limited(save=tmp_path).solve()


def test_errors_carry_the_diagnostic():
    with pytest.raises(winward.InputError, match="did you mean `coins`") as caught:
        winward.parse("state coins = 3\nmove one: coin -= 1")
    assert caught.value.diagnostics[0]["line"] == 2
    for bad in (lambda game: game.play("take(9)"), lambda game: game.set(n=2.5), lambda game: game.turn(3).solve()):
        with pytest.raises(winward.InputError):
            bad(winward.load("bachet"))


def test_text_stays_text_in_a_notebook():
    game = winward.parse('game "<b>"\nstate n: nat = 3\nmove one: n -= 1')
    shown = [
        game.explain()._repr_html_(),
        game.tree()._repr_html_(),
        game._repr_svg_(),
        game.table(n=range(9)).plot().svg,
    ]
    assert all("&lt;b&gt;" in html and "<b>" not in html for html in shown)


def test_other_threads_run_and_ctrl_c_interrupts():
    endless = winward.parse("state n = 1\nmove spin:\n  while n > 0: n = 1")
    assert endless.limited(time=0.1).solve().limit == "time"
    # A process that was started in the background inherits an ignored Ctrl-C.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        endless.limited(time=60).solve()


def test_the_command_is_installed(tmp_path):
    command = [Path(sys.executable).with_name("winward"), "solve", "bachet", "--json"]
    assert (
        json.loads(subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout)["move"] == "take(4)"
    )


def test_the_notebook_runs(tmp_path):
    import nbclient
    import nbformat

    notebook = nbformat.read(ROOT / "examples/tour.ipynb", 4)
    nbclient.execute(notebook, cwd=tmp_path, kernel_name="python3")
    kinds = {kind for cell in notebook.cells for output in cell.get("outputs", []) for kind in output.get("data", {})}
    assert {"image/svg+xml", "text/html"} <= kinds


def test_points_and_sums_of_tables():
    answer = winward.parse(
        "state low = 0\nstate high = 4\nlet coins = [4, 5, 1, 3]\n"
        "move left if low < high: mover gains coins[low]; low += 1\n"
        "move right if low < high: high -= 1; mover gains coins[high]"
    ).solve()
    assert (answer.margin, answer.totals) == (3, [8, 5])
    assert winward.load("bachet").table(n=range(1, 25), only="lose", summary=True, add_up="n").sum == 8 + 16 + 24


def test_values_add_compare_and_join_games():
    square = winward.load("domineering", rows=2, cols=2).value()
    up, star = winward.Value("^"), winward.Value("*")
    assert str(square) == "+-1" and square + square == 0 and -square == square
    assert (square.temperature, square.stops, square.outcome_class) == (1, (1, -1), "N")
    assert up > 0 and not up >= star and up.is_confused_with(star) and up + up > star
    assert 1 - winward.Value("1/2") == Fraction(1, 2) and {winward.Value("{0|}"), 1, up} == {1, up}
    assert (up + up + star).atomic_weight == 2 and square.atomic_weight is None
    assert "<svg" in square._repr_html_()
    assert (winward.load("domineering", rows=2, cols=2) + square).solve().outcome == "lose"
    assert winward.load("domineering").table(rows=range(1, 3), cols=3, with_values=True).hottest["temperature"] == "5/4"
    with pytest.raises(winward.InputError, match="power of two"):
        winward.Value("1/3")


def test_a_quotient_comes_with_its_certificate():
    quotient = winward.load("0.123").quotient()
    assert (quotient.status, quotient.order) == ("proved", 20)
    assert "order 20" in winward.verify(quotient.certificate)
