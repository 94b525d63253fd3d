"""Stepping alone on bounded grids, against the yardstick in ceiling.c and against bgolly."""
from typing import Iterator

import numpy as np

from measure import GOLLY, Bench, Measure, Row

SIDE = 1024
LARGER = "Larger than Life"
# Side, generations, threads, generations a call, and the least share of the yardstick.
LIFE = [(4096, 4000, 1, 4000, 0.72), (4096, 4000, 2, 4000, 1.35), (32768, 1000, 2, 1000, 1.2),
        (64, 10**6, 1, 10**6, 0.3), (64, 10**6, 1, 1, 0.3), (3001, 2000, 1, 1, 0.72)]
# Rule, grid, bgolly's algorithm, states in the soup, generations and the least ratio.
FAMILIES = {
    "Life": ("B3/S23", "T1024,1024", "QuickLife", 2, 300, 40),
    "unnamed B/S": ("B357/S1358", "T1024,1024", "QuickLife", 2, 300, 40),
    "B0": ("B0124/S0236", "T1024,1024", "QuickLife", 2, 300, 40),
    "hexagonal": ("B24/S35H", "T1024,1024", "QuickLife", 2, 300, 40),
    "Hensel": ("B2ek3-ajq4i/S12-k3-n4a", "T1024,1024", "QuickLife", 2, 300, 5),
    "MAP": ("MAP" + "Hx3kQz9VbL0rT7mWc5Ay" * 4 + "Hx3kQw", "T1024,1024", "QuickLife", 2, 300, 2),
    "Generations": ("345/2/4", "T1024,1024", "Generations", 2, 8, 500),
    "Generations, 200 states": ("2356/34/200", "T1024,1024", "Generations", 2, 8, 500),
    "WireWorld": ("WireWorld", "T1024,1024", "RuleLoader", 4, 8, 10),
    "Codd's table": ("Codd", "T1024,1024", "RuleLoader", 8, 8, 10),
    "Larger than Life, range 5": ("R5,C0,M1,S34..58,B34..45,NM", "T1024,1024", LARGER, 2, 40, 5),
    "Larger than Life, range 150": ("R150,C0,M1,S9000..52000,B9000..45300,NM", "T1024,1024", LARGER, 2, 20, 5),
    "Larger than Life, dying out": ("R5,C0,M1,S14..28,B14..18,NM", "T1024,1024", LARGER, 2, 100, 2),
    "Larger than Life, diamond": ("R7,C0,M1,S30..58,B34..55,NN", "T1024,1024", LARGER, 2, 8, 5),
    "Larger than Life, circle": ("R7,C0,M1,S50..90,B54..85,NC", "T1024,1024", LARGER, 2, 4, 5),
    "Life, Klein bottle": ("B3/S23", "K1024*,1024", "QuickLife", 2, 300, 2),
    "Life, sphere": ("B3/S23", "S1024", "QuickLife", 2, 300, 2),
}
NAMED = ["highlife", "daynight", "morley", "anneal", "diamoeba", "2x2"]
# Whole processes: a small pattern on a large grid, and long ranges in the open.
SPARSE = {
    "acorn on a 4096² torus": ("B3/S23:T4096,4096", "bo$3bo$2o2b3o!", "QuickLife", 5000),
    "acorn on a 1501² torus": ("B3/S23:T1501,1501", "bo$3bo$2o2b3o!", "QuickLife", 20000),
    "acorn on a 3000² Klein bottle": ("B3/S23:K3000*,3000", "bo$3bo$2o2b3o!", "QuickLife", 8000),
    "a glider on a 20000² torus": ("B3/S23:T20000,20000", "bo$2bo$3o!", "QuickLife", 30000),
    "a growing range-6 blob": ("R6,C0,M1,S20..80,B5..50,NM", "9o$9o$4ob4o!", LARGER, 200),
}
# Golly's own patterns on boards, whole processes: bgolly's algorithm and the generations.
COLLECTION = {
    "Larger-than-Life/Bosco.mcl": (LARGER, 50000),
    "Larger-than-Life/BugGun.rle": (LARGER, 5000),
    "Larger-than-Life/GunCollection.rle": (LARGER, 500),
    "Larger-than-Life/Jitterbug.rle": (LARGER, 50000),
    "Larger-than-Life/R500-alien-bug.rle": (LARGER, 20),
    "Life/Bounded-Grids/Klein-bottle.rle": ("RuleLoader", 2000),
    "Life/Bounded-Grids/herringbone-agar-p14.rle": ("QuickLife", 5000),
}


def stepping(bench: Bench, rule: str, generations: int, threads: int = 1, step: int = 0) -> Measure:
    program = bench.program("scripts/bench/stepping")
    measure = bench.run(f"{program} {rule} {generations} {threads} {step or generations}", budget_seconds=0.3)
    return Measure(float(measure.stdout), measure.peak_bytes)


def bgolly(bench: Bench, algorithm: str, generations: int, path: str = "start.rle") -> Measure:
    return bench.run(f"bgolly -q -q -a '{algorithm}' -s {GOLLY}/Rules/ -m {generations} {path}", budget_seconds=0.2)


def write_start(bench: Bench, rule: str, cells: str, side: int) -> None:
    (bench.folder / "start.rle").write_text(f"x = {side}, y = {side}, rule = {rule}\n{cells}\n")


def life_rows(bench: Bench) -> Iterator[Row]:
    ceiling = float(bench.run(bench.program("scripts/bench/ceiling"), budget_seconds=0).stdout) * 1e9
    for side, generations, threads, step, target in LIFE:
        name = f"Life, {side}² torus, {threads} thread{'s' * (threads > 1)}{', a generation a call' * (step == 1)}"
        ours = stepping(bench, f"life:T{side},{side}", generations, threads, step)
        yield Row(name, ours, "ceiling.c", Measure(side * side * generations / ceiling), target)


def family_rows(bench: Bench) -> Iterator[Row]:
    for name, (rule, grid, algorithm, states, generations, target) in FAMILIES.items():
        letters = np.array(list("bo" if states == 2 else ".ABCDEFG"[:states]))
        soup = np.random.RandomState(7).choice(letters, size=(SIDE, SIDE), p=[1 / states] * states)
        write_start(bench, f"{rule}:{grid}", "$\n".join(map("".join, soup)) + "!", SIDE)
        peer = Measure(bgolly(bench, algorithm, generations).seconds - bgolly(bench, algorithm, 0).seconds)
        yield Row(f"{name}, {SIDE}² soup", stepping(bench, f"{rule}:{grid}", generations), "bgolly", peer, target)


def named_rows(bench: Bench) -> Iterator[Row]:
    life = stepping(bench, f"life:T{SIDE},{SIDE}", 3000)
    for name in NAMED + ["bz"]:
        ours = stepping(bench, f"{name}:T{SIDE},{SIDE}", 3000)
        yield Row(f"{name}, {SIDE}² soup", ours, "Life", life, 0.5 if name in NAMED else None)


def sparse_rows(bench: Bench) -> Iterator[Row]:
    for name, (rule, cells, algorithm, generations) in SPARSE.items():
        write_start(bench, rule, cells, 9)
        ours = bench.lifegen(f"start.rle -n {generations} --threads 1 --save end.rle")
        yield Row(name, ours, "bgolly", bgolly(bench, algorithm, generations))


def collection_rows(bench: Bench) -> Iterator[Row]:
    for name, (algorithm, generations) in COLLECTION.items():
        path = f"{GOLLY}/Patterns/{name}"
        ours = bench.lifegen(f"{path} -n {generations} --threads 1 --save end.rle")
        yield Row(f"{name.rpartition('/')[2]}, {generations:,} generations", ours, "bgolly",
                  bgolly(bench, algorithm, generations, path))


def rows(bench: Bench) -> Iterator[Row]:
    for group in life_rows, family_rows, named_rows, sparse_rows, collection_rows:
        yield from group(bench)
