"""Random rules of every family, on every topology at odd sizes, against bgolly."""
import base64
import random
import re
import subprocess
from pathlib import Path

import pytest

from command import GOLLY, lifegen
from golly import bgolly, rle_cells

GENERATIONS = 13
HENSEL_LETTERS = ["ce", "ceaikn", "ceaiknjqry", "ceaiknjqrytwz", "ceaiknjqry", "ceaikn", "ce"]
PLAIN_GRIDS = ["P{w},{h}", "T{w},{h}"]
GRIDS = PLAIN_GRIDS + ["T{w}+3,{h}", "T{w},{h}-2", "K{w}*,{h}", "K{w},{h}*", "K{w}*+1,{h}", "K{w},{h}*+1", "C{w},{h}",
                       "S{w}"]


def some(chance, items, share):
    return "".join(str(item) for item in items if chance.random() < share)


def counts(chance, neighbours=8):
    """Birth, never with 0, and survival."""
    birth = some(chance, range(1, neighbours + 1), 0.4) or "2"
    return birth, some(chance, range(neighbours + 1), 0.4)


def letters(chance):
    return "".join(f"{count}{some(chance, choices, 0.4)}" for count, choices in enumerate(HENSEL_LETTERS, 1))


def random_map(chance):
    table = bytes([chance.randrange(128), *(chance.randrange(256) for _ in range(63))])
    return "MAP" + base64.b64encode(table).decode().rstrip("=")


def larger(chance, shape, states):
    reach = chance.randint(1, 5)
    size = 2 * reach * (reach + 1) if shape == "N" else 3 * reach * (reach + 1)
    low = chance.randint(1, size // 4 + 1)
    return f"R{reach},C{states},M{chance.randint(0, 1)},S{low}..{size // 2},B{low}..{size * 2 // 3},N{shape}"


# Each gives bgolly's algorithm, a maker of rules, and how many states a soup has.
FAMILIES = {
    "moore": ("QuickLife", lambda chance: "B{}/S{}".format(*counts(chance)), 2),
    "von neumann": ("QuickLife", lambda chance: "B{}/S{}V".format(*counts(chance, 4)), 2),
    "hexagonal": ("QuickLife", lambda chance: "B{}/S{}H".format(*counts(chance, 6)), 2),
    "b0": ("QuickLife", lambda chance: "B0{}/S{}".format(*counts(chance)), 2),
    "hensel": ("QuickLife", lambda chance: f"B{letters(chance)}/S{letters(chance)}", 2),
    "b0 hensel": ("QuickLife", lambda chance: f"B0{letters(chance)}/S{letters(chance)}{some(chance, '8', 0.5)}", 2),
    "map": ("QuickLife", random_map, 2),
    "generations": ("Generations", lambda chance: "{2}/{1}/{0}".format(chance.randint(3, 24), *counts(chance)), 3),
    "hensel generations": ("Generations", lambda chance: f"{letters(chance)}/{letters(chance)}/5", 5),
    "map generations": ("Generations", lambda chance: random_map(chance) + "/4", 4),
    "wireworld": ("RuleLoader", lambda chance: "WireWorld", 4),
    "history": ("RuleLoader", lambda chance: "LifeHistory", 6),
    "von neumann table": ("RuleLoader", lambda chance: chance.choice(["Langtons-Loops", "Codd", "Byl-Loop"]), 3),
    "square": ("Larger than Life", lambda chance: larger(chance, "M", chance.choice([0, 5])), 2),
    "diamond": ("Larger than Life", lambda chance: larger(chance, "N", chance.choice([0, 3])), 2),
    "circle": ("Larger than Life", lambda chance: larger(chance, "C", 0), 2),
}
CASES = [(family, grid) for family, (algorithm, _, _) in FAMILIES.items()
         for grid in (PLAIN_GRIDS + [""] if algorithm == "Larger than Life" else GRIDS)]


def live_cells(path):
    """From the corner of their bounds, since bgolly saves no position."""
    text = "".join(line for line in Path(path).read_text().splitlines() if not line.startswith(("#", "x")))
    cells, x, y = [], 0, 0
    for digits, letter in re.findall(r"(\d*)([p-y]?[A-Xbo.$])", text):
        count = int(digits or 1)
        if letter not in "b.$":
            cells += [(x + i, y, letter.replace("o", "A")) for i in range(count)]
        x, y = (0, y + count) if letter == "$" else (x + count, y)
    left, top = (min((cell[axis] for cell in cells), default=0) for axis in (0, 1))
    return [(x - left, y - top, letter) for x, y, letter in cells]


def assert_matches_bgolly(pattern, algorithm, generations):
    subprocess.run(["bgolly", "-q", "-q", "-a", algorithm, "-s", f"{GOLLY}/Rules/", "-m", str(generations), "-o",
                    "theirs.rle", pattern], check=True, capture_output=True)
    lifegen(pattern, "-n", generations, "--save", "ours.rle")
    assert live_cells("ours.rle") == live_cells("theirs.rle")


@pytest.mark.parametrize("family, grid", CASES)
def test_a_random_rule_matches_bgolly(family, grid):
    chance = random.Random(family + grid)
    algorithm, make_rule, states = FAMILIES[family]
    width, height = chance.choice([11, 31, 33, 65]), chance.choice([11, 17, 39])
    # Only an even side of a Klein bottle can be shifted.
    width += "{w}*+1" in grid
    height = width if grid.startswith("S") else height + ("{h}*+1" in grid)
    suffix = grid and ":" + grid.format(w=width, h=height)
    rows = ("".join(chance.choices("bo" if states == 2 else ".ABCDE"[:states], k=width)) for _ in range(height))
    header = f"x = {width}, y = {height}, rule = {make_rule(chance)}{suffix}\n"
    Path("start.rle").write_text(header + "$\n".join(rows) + "!\n")
    assert_matches_bgolly("start.rle", algorithm, GENERATIONS)


def test_gollys_elementary_pattern_matches_bgolly():
    pattern, = (path for path in (GOLLY / "Patterns").rglob("*.mc") if b"#R w22" in path.read_bytes()[:100])
    assert_matches_bgolly(pattern, "HashLife", 200)


@pytest.mark.parametrize("grid", ["T520,520", "K520*,520"])
def test_a_sparse_pattern_on_a_large_grid_skips_its_cycles(grid):
    """A glider comes home after two trips round either grid. Running every generation would take days."""
    Path("start.rle").write_text(f"x = 3, y = 3, rule = B3/S23:{grid}\nbo$2bo$3o!\n")
    lifegen("start.rle", "-n", 8 * 520 * 10**9 + 1501, "--save", "ours.rle", timeout=20)
    bgolly("-m", 1501, "-o", "theirs.rle", "start.rle", algorithm="QuickLife")
    lifegen("start.rle", "-n", 1501, "--engine", "board", "--save", "short.rle")
    assert rle_cells(Path("ours.rle")) == rle_cells(Path("theirs.rle"))
    assert re.search(r"Pos=\S+", Path("ours.rle").read_text())[0] in Path("short.rle").read_text().split()
