"""`info` and `--until settled`, judged by known answers, a brute-force search in numpy, and bgolly."""
import json
import subprocess
from pathlib import Path

import numpy as np
import pytest

import model
from command import GOLLY, lifegen

PATTERNS = GOLLY / "Patterns"


def info(*arguments):
    return json.loads(lifegen("info", *arguments, "--json").stdout)


@pytest.mark.parametrize("arguments, expected", [
    (["block"], dict(kind="still", period=1, settled_at=0)),
    (["pulsar"], dict(kind="oscillator", period=3, dx=0, dy=0)),
    (["glider"], dict(kind="spaceship", period=4, dx=1, dy=1)),
    (["lwss"], dict(kind="spaceship", period=4, dy=0)),
    (["gosper"], dict(kind="gun", period=30, settled_at=0)),
    (["diehard"], dict(kind="dies", settled_at=130, final_population=0)),
    (["r-pentomino"], dict(kind="settles", settled_at=1103, final_population=116)),
    (["acorn"], dict(kind="settles", settled_at=5206, final_population=633)),
    (["acorn", "-n", 5000], dict(kind="unsettled", period=None, settled_at=None)),
    (["glider", "--size", "8x6"], dict(kind="oscillator", period=96)),
    (["2A$2B!", "--rule", "briansbrain"], dict(kind="spaceship", period=1, dx=0, dy=-1)),
    (["2A$2B3$2B$2A!", "--rule", "briansbrain"], dict(kind="settles", period=1, settled_at=0)),
    ([".BA3C$C5.C$.5C!", "--rule", "wireworld"], dict(kind="oscillator", period=12)),
])
def test_known_answers(arguments, expected):
    answer = info(*arguments)
    assert {key: answer[key] for key in expected} == expected


def first_repeat(board, cap, **rule):
    seen = {}
    for generation in range(cap + 1):
        first = seen.setdefault(board.tobytes(), generation)
        if first != generation:
            return first, generation - first, int(board.sum())
        board = model.step(board, **rule)
    return None, None, None


@pytest.mark.parametrize("seed", range(40))
def test_soups_on_boards_agree_with_a_brute_force_search(seed):
    random = np.random.RandomState(seed)
    width, height, cap = random.randint(3, 22), random.randint(3, 22), random.choice([40, 150, 600])
    birth, survival = [("3", "23"), ("36", "23"), ("36", "125"), ("3", "12345"), ("1357", "1357")][seed % 5]
    wrap = seed % 3 > 0
    settled_at, period, population = first_repeat(model.soup(width, height, seed), cap, wrap=wrap,
                                                  birth=list(map(int, birth)), survival=list(map(int, survival)))
    answer = info("--size", f"{width}x{height}", "--seed", seed, "--rule", f"B{birth}/S{survival}", "-n", cap,
                  "--edge", "torus" if wrap else "dead")
    assert (answer["settled_at"], answer["period"]) == (settled_at, period if population else None)
    assert settled_at is None or answer["final_population"] == population


@pytest.mark.parametrize("rule, edge, phases", [
    ("B03/S23", "torus", 2), ("B0123478/S01234678", "dead", 1), ("starwars", "klein", 1), ("life", "cross", 1),
    ("highlife", "sphere", 1), ("B2-a/S12", "torus", 1), ("R1/T3/C3/NM", "torus", 1), ("W110", "torus", 1),
    ("W73", "dead", 1), ("R2,C0,M1,S7..11,B7..9,NM", "torus", 1),
])
@pytest.mark.parametrize("seed", range(3))
def test_other_families_agree_with_their_own_pictures(rule, edge, phases, seed):
    start = ["--size", 10, "--rule", rule, "--edge", edge, "--seed", seed, "-n", 1000]
    pictures = np.frombuffer(lifegen(*start, "--bare", "--cell", 1, "--save", "-", "--format", "rgb").stdout, "V300")
    seen, expected = {}, (None, None)
    board_is_full = 9 if rule.startswith("W") else 0
    for generation in range(board_is_full, len(pictures)):
        first = seen.setdefault((pictures[generation].tobytes(), generation % phases), generation)
        if first != generation:
            expected = first, generation - first
            break
    answer = info(*start)
    assert (answer["settled_at"], expected[1] if answer["kind"] == "dies" else answer["period"]) == expected


def golly_populations(file, generations):
    lines = subprocess.run(["bgolly", "-m", str(generations), "-i", "1", file], capture_output=True, text=True,
                           check=True).stdout.replace(",", "").splitlines()
    return np.array([int(line.split()[1]) for line in lines if line.split(":")[0].isdigit()])


@pytest.mark.parametrize("seed", range(12))
def test_open_soups_stay_settled_in_golly(seed):
    lifegen("--size", 24, "--edge", "open", "--seed", seed, "--save", "soup.rle")
    answer = info("soup.rle")
    settled_at, period = answer["settled_at"], np.lcm(answer["period"], 4)
    populations = golly_populations("soup.rle", settled_at + 5000)
    last_upset = np.flatnonzero(populations[:-period] != populations[period:])[-1]
    assert last_upset < settled_at <= last_upset + 3
    assert populations[settled_at] == answer["final_population"]


@pytest.mark.parametrize("name, ending", [("r-pentomino", 1105), ("glider", 4), ("gosper", 30)])
def test_until_settled_stops_one_period_on(name, ending):
    lifegen(name, "--until", "settled", "--save", "run.csv")
    assert Path("run.csv").read_text().splitlines()[-1].startswith(f"{ending},")


def test_an_explosion_ends_the_search_early():
    assert info("o!", "--rule", "W30")["kind"] == "unsettled"


def test_a_long_period_is_found_in_a_pattern_too_large_to_watch():
    blocks = ("2o2b" * 256 + "$") * 2 + "2$"
    Path("blocks.rle").write_text("x = 0, y = 0\n" + (blocks + "\n") * 512 + "!")
    places = ["blocks.rle@0,0", f"{PATTERNS}/Life/Oscillators/queen-bee-turn.rle@-900,0", "pentadecathlon@-50,0",
              "diehard@0,-200"]
    answer = info(*(f"--place={place}" for place in places), "-n", 4000)
    assert (answer["kind"], answer["period"], answer["settled_at"]) == ("settles", 88 * 15, 130)
