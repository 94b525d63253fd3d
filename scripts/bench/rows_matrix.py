"""Features in combination, against plain Life to the same output, and each at ten times the input.

The combinations, sizes and seeds are drawn afresh in each run, so that nobody can tune to them. BENCH_SEED repeats one.
"""
import os
import random
from typing import Iterator, Sequence, TypeVar

from measure import Bench, Measure, Row

Value = TypeVar("Value")

RULES = ["life", "daynight", "B2-a3/S12-k3", "B2/S34H", "starwars", "bugs", "LifeHistory", "bz"]
UNIVERSES = ["--edge torus", "--edge dead", "--edge klein", "--edge open"]
COLORINGS = [f"--color-by {name}" for name in ("state", "age", "trail", "change", "heat")]
CAMERAS = ["", "--view fit", "--view follow", "--camera 0:40,30,21 --camera 100%:60,40,900"]
OUTPUTS = ["a.mp4", "a.gif", "a.apng", "a%03d.png", "a.html", "a.webm", "a.y4m", "a.csv"]
# Each comes with what the board's sides are multiplied by, and the number of generations.
PICTURES = [("--resolution 854x480", 1, 60), ("--resolution 3840x2160", 4, 8), ("--cell 1", 4, 60), ("--cell 3", 1, 60),
            ("--cell 5", 1, 40), ("--cell 16", 0.5, 20)]
ROW_COUNT = 24

# Each has {} where the input grows, its small value, and what grows.
GROWTH = [
    ("--size 53 -n {} --save a.gif", 3000, "frames"),
    ("--size 53 --cell 4 -n {} --save a.mp4", 1000, "frames"),
    ("--size 53 -n {} --save a.html", 3000, "frames"),
    ("pulsar -n {} --save a.csv", 30000, "frames"),
    ("--size {}x211 --cell 1 -n 100 --save a.gif", 401, "cells"),
    ("--size {}x211 --cell 2 -n 30 --color-by heat --save a.apng", 401, "cells"),
    ("--size {}x1009 -n 300 --save a.rle", 1009, "cells"),
    ("--size {}x503 --edge open -n 300 --save a.mc", 503, "cells"),
]


def evenly(values: Sequence[Value], chance: random.Random) -> list[Value]:
    """Each value about equally often, in a random order."""
    drawn = [values[index % len(values)] for index in range(ROW_COUNT)]
    chance.shuffle(drawn)
    return drawn


def combinations(bench: Bench, chance: random.Random) -> Iterator[Row]:
    axes = [evenly(values, chance) for values in (RULES, UNIVERSES, COLORINGS, CAMERAS, OUTPUTS)]
    for (picture, scale, generations), (rule, universe, coloring, camera, output) in zip(evenly(PICTURES, chance),
                                                                                         zip(*axes)):
        if "--camera" in camera and "--cell" in picture:  # keyframes set the size of a cell themselves
            picture = "--resolution 1280x720"
        size = "x".join(str(int(scale * chance.randrange(*sides)) | 1) for sides in ((100, 300), (75, 170)))
        plain = f"--size {size} --seed {chance.randrange(1000)} {picture} -n {generations} --save {output}"
        features = " ".join(filter(None, [f"--rule {rule}", universe, coloring, camera]))
        files = "a*" + output[output.index("."):]
        yield Row(f"`{features} {picture}`, {size}, {files[2:]}", bench.lifegen(f"{plain} {features}", files),
                  "plain Life", bench.lifegen(plain, files), None)


def growth(bench: Bench) -> Iterator[Row]:
    for command, amount, what in GROWTH:
        small = bench.lifegen(command.format(amount))
        yield Row(f"Ten times the {what}: `{command.format(10 * amount)}`", bench.lifegen(command.format(10 * amount)),
                  "a tenth, ten times over", Measure(10 * small.seconds, small.peak_bytes), 1.0)


def rows(bench: Bench) -> Iterator[Row]:
    yield from combinations(bench, random.Random(os.environ.get("BENCH_SEED")))
    yield from growth(bench)
