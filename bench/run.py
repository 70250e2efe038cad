#!/usr/bin/env python3
"""Times Winward beside its baselines, and prints the tables of docs/speed.md.

Usage: bench/run.py [solve] [search] [nodes] [values] [grundy] [points] [prove] [reading] [boards] [respelt] [planner] [share]
                    [growth] [saved] [long] [ranks] [play]

Each time is the better of two runs, except those over 20 seconds. Run it on a quiet machine, after
`cargo build --release`. The baselines are built, and the peers installed, under target/bench. Two groups run only
when they are named: `ranks` needs Open MPI and a build with `--features winward-cli/mpi`, and `play` the path of
another build of Winward in WINWARD_RIVAL.
"""

import json
import os
import random
import re
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parent.parent
TOOLS = ROOT / "target/bench"
WINWARD = str(ROOT / "target/release/winward")
PEERS = {"ogsolve": "0.0.7", "igsolve": "0.1.2"}
CONNECT_FOUR, OFFICERS = "connect_four 5 5", "ogsolve 0.6 -n 1000000 -m rc"
SECONDS_FOR_A_MOVE = "0.1"
ONE_PLAIN_THREAD = "--all --no-symmetry --threads 1"


class Race(NamedTuple):
    command: str
    answer: dict[str, Any]
    baseline: str = ""


class Timing(NamedTuple):
    seconds: float
    megabytes: int
    output: str


RACES = {
    "solve": [
        Race("solve connect-four rows=5 cols=5 --all", {"outcome": "draw"}, CONNECT_FOUR),
        Race(f"solve connect-four rows=5 cols=5 {ONE_PLAIN_THREAD}", {"positions": 69763700}, CONNECT_FOUR),
        Race(f"solve noughts-and-crosses rows=4 cols=4 k=4 {ONE_PLAIN_THREAD}", {"positions": 9722011}),
        Race("solve bench/sliding.game --all", {"positions": 21250227}),
        Race("solve bench/quixo.game --all", {"remoteness": 21}, CONNECT_FOUR),
        Race("solve bench/quixo.game --all --no-symmetry", {"positions": 82497861}),
        Race("solve bench/kalah.game pits=4 --all", {"positions": 4604996}),
        Race("solve dots-and-boxes rows=3 cols=3 --all", {"margin": -3}),
        Race("solve nim", {"outcome": "win"}),
    ],
    "search": [
        Race("solve connect-four rows=5 cols=7", {"outcome": "draw"}),
        Race("solve connect-four rows=6 cols=6 --threads 1", {"outcome": "lose"}),
        Race("solve connect-four rows=4 cols=8", {"outcome": "lose"}),
        Race("solve noughts-and-crosses rows=5 cols=5 k=4", {"outcome": "draw"}),
        Race("solve domineering rows=8 cols=8", {"outcome": "win"}),
        Race("solve clobber board=XOXOX|OXOXO|XOXOX|OXOXO", {"outcome": "win"}),
        Race("solve bench/breakthrough.game", {"engine": "search"}),
        Race("solve bench/othello.game", {"engine": "search"}),
        Race("solve bench/kalah.game", {"engine": "search"}),
    ],
    "values": [
        Race("solve domineering rows=5 cols=5 --value", {"value": "0"}),
        Race("solve domineering rows=2 cols=16 --value", {"mean": "-3/4"}),
        Race("solve toads-and-frogs strip=TTTTT.....FFFFF --value", {"value": "*"}),
        Race("solve domineering rows=5 cols=6 --value", {"value": "-3/2"}),
        Race("solve bench/amazons.game --value", {"temperature": "37/8"}),
        Race("solve bench/amazons.game board=X...|....|....|...O --value", {"mean": "0"}),
        Race("quotient kayles", {"order": 40}),
        Race("quotient 0.07 --to 32", {"order": 552}),
    ],
    "long": [Race("solve connect-four rows=6 cols=7", {"outcome": "win", "move": "drop(3)"})],
    "grundy": [
        Race("solve 0.6 n=1000000 --grundy", {"grundy": 180}, OFFICERS),
        Race("solve 0.007 n=100000 --grundy", {"grundy": 565}, "ogsolve 0.007 -n 100000 -m rc"),
        Race("solve unequal-split n=1000000 --grundy", {"grundy": 71}, OFFICERS),
        Race("table bench/squares.game n=0..1000000 --grundy --summary", {"max_grundy": 168}, "squares 1000000"),
        Race("solve cram rows=5 cols=8 --grundy", {"grundy": 1}, "igsolve cram -r 5 -c 8"),
        Race("solve chomp rows=12 cols=12 --grundy", {"grundy": 41}, "igsolve chomp -r 12 -c 12"),
        Race("solve bench/grid-kayles.game cols=16 --grundy", {"grundy": 3}),
        Race("solve node-kayles graph=path_graph(300) --grundy", {"grundy": 0}),
        Race("solve chomp rows=14 cols=14 --moves", {"best": ["bite(1, 1)"]}),
    ],
    "points": [
        Race("solve bench/coins.game", {"margin": 40985}, "squares 1000000"),
        Race("solve dots-and-boxes rows=3 cols=3", {"margin": -3}),
    ],
    "reading": [
        Race("solve take n=10**100000+1", {"outcome": "win"}),
        Race("solve nim piles=10**100000,3**200000,7**100000", {"outcome": "win"}),
        Race("solve fibonacci-nim n=10**100000", {"outcome": "win"}),
        Race("solve wythoff a=10**100000 b=2*10**100000+7", {"outcome": "win"}),
    ],
    "saved": [Race("solve connect-four rows=5 cols=6 --all --memory 2G --save FOLDER", {"outcome": "draw"})],
    "boards": [
        Race("solve hex size=6 --moves", {"outcome": "win"}),
        Race("solve hex size=7 --after claim(3,3)", {"outcome": "lose"}),
        Race("solve hex size=7 --moves", {"outcome": "win"}),
        Race("solve cram rows=2002 cols=2003", {"outcome": "win"}),
        Race("solve bench/painting.game n=1001", {"outcome": "win"}),
        Race("strategy bridg-it size=30", {"player": 1}),
        Race("strategy bridg-it pairing size=4", {"status": "proved"}),
    ],
}
# A game, a file in bench/respelt with the same meaning, and the question for both. The target for each ratio is 1.2.
RESPELT = [
    ("cram", "cram-booleans", "rows=2002 cols=2003"),
    ("cram", "cram-flat", "rows=2002 cols=2003"),
    ("cram", "cram-booleans", "rows=5 cols=8 --grundy"),
    ("cram", "cram-flat", "rows=5 cols=8 --grundy"),
    ("hex", "hex", "size=1000"),
    ("hex", "hex", "size=6 --moves"),
    ("chomp", "chomp", "rows=12 cols=12 --grundy"),
    ("bench/squares.game", "squares", "n=1000000 --grundy"),
]
METHODS = (
    "switching mirror pairing stealing heap entries regions hex counters theorem search parts sets partisan".split()
)
# The planner's target: so many times what the best method takes alone, and so many seconds more.
PLANNER_FACTOR, PLANNER_ALLOWANCE = 3, 0.02
THEOREMS = [
    "bachet",
    "subtraction",
    "one-or-half",
    "nim",
    "nim --misere",
    "kim",
    "kim sticks=0,0,0,0,0,0",
    "wythoff",
    "fibonacci-nim",
    "moore-nim piles=0,0,0,0",
    "blocking-nim-one-pile --for piles",
    "blocking-nim",
    "take --for k,n",
    "take --for k,n --grundy",
    "bench/between.game --for a,b,n --where '1 <= a <= b'",
    "nim --any-length --misere",
    "moore-nim --any-length",
    "bench/stairs.game --any-length",
    "cram --for rows,cols --where 'rows % 2 == 0'",
    "hex --for size --where 'size >= 1'",
    "bridg-it --for size --where 'size >= 1'",
    "chomp --for rows,cols",
    "bench/waiting.game",
    "0.3F --grundy",
    "bench/r-wythoff.game",
    "bench/circular-nim.game",
]
# Each engine, how its two jobs compare, and their command and sizes.
GROWTH = [
    ("layers", "9 × the positions", "solve connect-four rows={} cols=4 --all", 5, 6),
    ("layers, saved", "9 × the positions", "solve connect-four rows={} cols=4 --all --save FOLDER", 5, 6),
    ("tiers", "12 × the positions", "solve bench/sliding.game pieces={} --all", 3, 4),
    ("sweep", "10 × the positions", "solve bachet n=10**{} --all", 6, 7),
    ("graph", "10 × the positions", "solve bench/ring.game size=10**{} --all", 6, 7),
    ("search", "10 × the positions", "solve bench/ring.game size=10**{}", 6, 7),
    ("heap", "10 × the heaps", "solve 0.6 n={} --grundy", 300000, 3000000),
    ("dense table", "15 × the positions", "solve chomp rows=12 cols={} --grundy", 10, 14),
    ("independent entries", "10 × the piles", "solve nim piles=1..{}", 20000, 200000),
    ("regions", "one more column", "solve cram rows=5 cols={} --grundy", 7, 8),
    ("mirror", "10 × the cells", "solve cram rows={} cols=2003", 200, 2002),
    ("stealing", "10 × the cells", "solve hex size={}", 316, 1000),
    ("spanning trees", "10 × the cells", "strategy bridg-it size={}", 30, 95),
    ("prover", "10 × the period", "prove take k={}", 100, 1000),
]


def timed(command: list[str]) -> Timing:
    runs: list[Timing] = []
    while len(runs) < 2 and all(run.seconds < 20 for run in runs):
        with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryDirectory(dir=ROOT / "target") as folder:
            words, start = [folder if word == "FOLDER" else word for word in command], time.perf_counter()
            _, status, usage = os.wait4(subprocess.Popen(words, cwd=ROOT, stdout=output).pid, 0)
            seconds = time.perf_counter() - start
            if status:
                sys.exit(f"failed: {' '.join(command)}")
            output.seek(0)
            runs.append(Timing(seconds, usage.ru_maxrss // 1024, output.read()))
    return min(runs)


@cache
def baseline(command: str) -> float:
    name, *words = command.split()
    program = TOOLS / "bin" / name
    program.parent.mkdir(parents=True, exist_ok=True)
    tuned = "-Ctarget-cpu=native"
    if name not in PEERS:
        subprocess.run(["rustc", "--edition=2024", "-O", tuned, ROOT / f"bench/{name}.rs", "-o", program], check=True)
    elif not program.exists():
        install = ["cargo", "install", "--quiet", name, "--version", PEERS[name], "--root", str(TOOLS)]
        flags = {"RUSTFLAGS": tuned, "CARGO_PROFILE_RELEASE_LTO": "true", "CARGO_PROFILE_RELEASE_CODEGEN_UNITS": "1"}
        subprocess.run(install, check=True, env=os.environ | flags)
    return timed([str(program), *words]).seconds


def run_races(races: list[Race]) -> None:
    print("| `winward …` | seconds | MB | baseline | its seconds | ratio |\n|---|---|---|---|---|---|")
    for command, answer, against in races:
        seconds, megabytes, output = timed([WINWARD, *command.split(), "--json"])
        if not answer.items() <= json.loads(output).items():
            sys.exit(f"wrong answer: {command}")
        beside = f"`{against}` | {baseline(against):.2f} | {seconds / baseline(against):.2f}" if against else "| |"
        print(f"| `{command}` | {seconds:.3g} | {megabytes} | {beside} |", flush=True)


def run_respelt() -> None:
    print("| `winward solve …` | seconds | respelt as | its seconds | ratio |\n|---|---|---|---|---|")
    for game, file, question in RESPELT:
        both = [game, f"bench/respelt/{file}.game"]
        plain, respelt = (timed([WINWARD, "solve", rules, *question.split(), "--json"]) for rules in both)
        answers = [
            [json.loads(run.output).get(field) for field in ("outcome", "grundy", "engine")] for run in (plain, respelt)
        ]
        if answers[0] != answers[1]:
            sys.exit(f"another answer or engine: {file} {question}")
        figures = f"{respelt.seconds:.3g} | {respelt.seconds / plain.seconds:.2f}"
        print(f"| `{game} {question}` | {plain.seconds:.3g} | `{file}.game` | {figures} |", flush=True)


def without_flag(words: list[str], flag: str) -> list[str]:
    return words[: words.index(flag)] + words[words.index(flag) + 2 :] if flag in words else words


def planner_questions(folder: Path) -> Iterator[list[str]]:
    """Each bundled game at its default, and each known answer of `solve` and `table`. Their rules go into `folder`."""
    for game in sorted((ROOT / "crates/winward/games").glob("*.game")):
        yield ["solve", game.stem]
        yield ["solve", game.stem, "--moves"]
    for file in sorted((ROOT / "crates/winward-cli/tests/cases").glob("*.jsonl")):
        for number, line in enumerate(file.read_text().splitlines(), 1):
            case = json.loads(line)
            words = case["args"]
            is_answered = case.get("exit", 0) == 0 and not case.get("or_unknown")
            # Only a search counts positions, so `--all` leaves nothing to choose.
            if words[0] in ("solve", "table") and is_answered and not {"--all", "--method"} & set(words):
                rules = folder / f"{file.stem}-{number}.game"
                rules.write_text(case.get("rules", ""))
                words = without_flag(without_flag(words, "--threads"), "--time")
                yield [word.replace("{rules}", str(rules)) for word in words]


def seconds_to_answer(words: list[str], runs: int) -> float:
    """The best of so many runs, or infinity if the question is not answered."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        if subprocess.run([WINWARD, *words, "--json"], cwd=ROOT, capture_output=True, check=False).returncode:
            return float("inf")
        times.append(time.perf_counter() - start)
    return min(times)


def run_planner() -> None:
    print("| threads | questions | within the target | greatest share of the target | on |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for threads in ("1", "2"):
            shares = []
            for question in planner_questions(Path(folder)):
                words = [*question, "--threads", threads]
                planned = seconds_to_answer(words, 3)
                if planned == float("inf"):
                    sys.exit(f"no answer: {' '.join(words)}")
                # A method that takes longer than the planner cannot make it miss its target.
                limited = [*words, "--time", f"{planned:.3f}"]
                alone = {method: seconds_to_answer([*limited, "--method", method], 2) for method in METHODS}
                best = min(alone, key=alone.__getitem__)
                share = planned / (PLANNER_FACTOR * min(alone[best], planned) + PLANNER_ALLOWANCE)
                name = " ".join(question).replace(f"{folder}/", "")[:80]
                shares.append((share, name))
                if share > 1:
                    print(f"missed: {name}: {planned:.3f} s, and {alone[best]:.3f} s by {best}", file=sys.stderr)
            within = sum(share <= 1 for share, _ in shares)
            print(f"| {threads} | {len(shares)} | {within} | {max(shares)[0]:.2f} | `{max(shares)[1]}` |", flush=True)


def run_theorems() -> None:
    print("| `winward prove …` | seconds | seconds to verify |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for game in THEOREMS:
            proving = timed([WINWARD, "prove", *shlex.split(game), "--cert", f"{folder}/cert"]).seconds
            print(f"| `{game}` | {proving:.3f} | {timed([WINWARD, 'verify', f'{folder}/cert']).seconds:.3f} |")


def run_growth() -> None:
    print("| engine | `winward …` | larger job | seconds | MB |\n|---|---|---|---|---|")
    for engine, measure, command, *sizes in GROWTH:
        small, large = (timed([WINWARD, *command.format(size).split(), "--json"]) for size in sizes)
        both = command.format(f"({sizes[0]} → {sizes[1]})")
        figures = f"{small.seconds:.3g} → {large.seconds:.3g} | {small.megabytes} → {large.megabytes}"
        print(f"| {engine} | `{both}` | {measure} | {figures} |", flush=True)


def run_nodes() -> None:
    print("| game | outcome | nodes |\n|---|---|---|")
    for game in ("breakthrough", "othello", "kalah"):
        command = f"cargo run --quiet --release -p winward --example count_nodes bench/{game}.game".split()
        outcome, nodes = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout.split()
        print(f"| `{game}.game` | {outcome.lower()} | {int(nodes):,} |", flush=True)


def run_ranks() -> None:
    print("| ranks, of one thread each | seconds | share of one |\n|---|---|---|")
    solve = [WINWARD, *f"solve connect-four rows=5 cols=5 {ONE_PLAIN_THREAD} --json --save FOLDER".split()]
    runs = [timed(["mpirun", "--allow-run-as-root", "-n", str(ranks), *solve]) for ranks in (1, 2)]
    for ranks, (seconds, _, output) in enumerate(runs, 1):
        if json.loads(output)["positions"] != 69763700:
            sys.exit(f"wrong answer with {ranks} ranks")
        print(f"| {ranks} | {seconds:.3g} | {seconds / runs[0].seconds:.2f} |")


def wins_against(rival: str, game: list[str], seed: int) -> bool:
    """Plays one game, with a process for each move. This build moves first if the seed is even."""
    moves: list[str] = []
    while True:
        is_ours = len(moves) % 2 == seed % 2
        position = [*game, *(["--after", " ".join(moves)] if moves else [])]
        waiting = "first" if len(moves) % 2 else "second"
        settings = [
            "--as",
            waiting,
            "--time",
            SECONDS_FOR_A_MOVE,
            "--threads",
            "1",
            "--seed",
            str(seed * 100 + len(moves)),
        ]
        command = [WINWARD if is_ours else rival, "play", *position, *settings]
        said = subprocess.run(command, input="", capture_output=True, text=True, check=False).stdout
        made = re.search(r"The computer plays (\w+\(.*?\))", said)
        if not made:
            ending = json.loads(timed([WINWARD, "solve", *position, "--json"]).output)["outcome"]
            return bool(ending == ("win" if is_ours else "lose"))
        moves.append(made[1])


def run_play() -> None:
    rival = os.environ.get("WINWARD_RIVAL") or sys.exit(__doc__)
    print("| game | won, of 50 |\n|---|---|")
    for game in ("connect-four rows=6 cols=7", "hex size=9"):
        print(f"| `{game}` | {sum(wins_against(rival, game.split(), seed) for seed in range(50))} |", flush=True)


def generated_game(seed: int) -> str:
    """For an even seed, 2 to 4 amounts up to 20 from one heap; for an odd one, as many vectors up to (4, 4)."""
    rng = random.Random(seed)
    count = rng.randint(2, 4)
    if seed % 2 == 0:
        return f"state n: nat = 0\nmove take(t in {rng.sample(range(1, 21), count)}): n -= t"
    vectors = rng.sample([[a, b] for a in range(5) for b in range(5) if a or b], count)
    return f"state a: nat = 0\nstate b: nat = 0\nmove take(v in {vectors}): a -= v[0]; b -= v[1]"


def generated_heaps(kind: str, seed: int) -> str:
    """A game on three to five heaps, with two or three moves of one kind besides taking a coin from any heap."""
    rng = random.Random(f"{kind} {seed}")
    heaps = rng.randint(3, 5)
    lines = [f"state p: nat = [0] * {heaps}", "move one(i in indices(p)): p[i] -= 1"]
    for number in range(rng.randint(2, 3)):
        first, second = sorted(rng.sample(range(heaps), 2))
        amount, modulus = rng.randint(1, 3), rng.randint(2, 4)
        bodies = {
            "several heaps at once": f": p[{first}] -= {amount}; p[{second}] -= {rng.randint(1, 2)}",
            "transfers": f"(t in 1..{amount}): p[{second}] -= t; p[{first}] += t",
            "limits by residue": f" if p[{first}] % {modulus} == {rng.randrange(modulus)}: p[{second}] -= {amount + 1}",
        }
        lines.append(f"move other{number}{bodies[kind]}")
    return "\n".join(lines)


def run_share() -> None:
    print("| generated games | proved in 5 s | with a formula |\n|---|---|---|")
    groups = {
        f"100 {kind} games": [generated_game(seed) for seed in range(parity, 200, 2)]
        for parity, kind in enumerate(["subtraction", "vector"])
    }
    for kind in ["several heaps at once", "transfers", "limits by residue"]:
        groups[f"20 on three to five heaps: {kind}"] = [generated_heaps(kind, seed) for seed in range(20)]
    for name, games in groups.items():
        command = [WINWARD, "prove", "-", "--time", "5", "--json"]
        runs = [subprocess.run(command, input=game, capture_output=True, text=True, check=False) for game in games]
        proved = [proof for run in runs if (proof := json.loads(run.stdout))["status"] == "proved"]
        print(f"| {name} | {len(proved)} | {sum(proof['lose'] is not None for proof in proved)} |")


if __name__ == "__main__":
    sys.set_int_max_str_digits(0)
    others = {
        "nodes": run_nodes,
        "respelt": run_respelt,
        "planner": run_planner,
        "prove": run_theorems,
        "share": run_share,
        "growth": run_growth,
    }
    for group in sys.argv[1:] or [*RACES, *others]:
        if group in RACES:
            run_races(RACES[group])
        elif group == "ranks":
            run_ranks()
        elif group == "play":
            run_play()
        elif group in others:
            others[group]()
        else:
            sys.exit(__doc__)
        print()
