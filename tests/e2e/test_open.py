"""The open universe's engines, against bgolly and each other, over runs long enough to use all that they do."""
import csv
from pathlib import Path

import pytest

from command import GOLLY, lifegen, refused
from golly import algorithm_for, bgolly, macrocell_digest, rule_of

ENGINES = ["tiles", "hashlife", "auto"]
PATTERNS = GOLLY / "Patterns"
RULES = ["B3/S23", "B36/S125", "B2/S34H", "B3/S2-i34q", "B2-a/S12", "B01245/S0125", "345/2/4", "12/34/3",
         "B3/S23History", "W110"]


def populations(path):
    with open(path) as file:
        return {int(row["generation"]): int(row["population"]) for row in csv.DictReader(file)}


@pytest.mark.parametrize("rule", RULES)
def test_a_soup_matches_bgolly_on_every_engine(rule):
    lifegen("--size", "70x45", "--seed", 8, "--density", 0.3, "--edge", "open", "--rule", rule, "--save", "start.rle")
    algorithm = algorithm_for(rule_of("start.rle"))
    save = ["-o", "golly.mc"] * (algorithm != "QuickLife")
    expected = bgolly("-m", 8 * 77, "-i", 77, *save, "start.rle", algorithm=algorithm)
    for engine in ENGINES:
        lifegen("start.rle", "--frames", 9, "--step", 77, "--engine", engine, "-o", f"{engine}.csv", "-o", "end.mc")
        assert populations(f"{engine}.csv") == expected
        assert Path(f"{engine}.csv").read_text() == Path("tiles.csv").read_text()
        assert not save or macrocell_digest("end.mc") == macrocell_digest("golly.mc")


@pytest.mark.parametrize("name, generations", [("HashLife/metacatacryst.mc", 2**20 + 12345),
                                               ("HashLife/totalperiodic.mc", 2**15 + 1),
                                               ("Life/Breeders/breeder.lif", 2**45 + 3),
                                               ("WireWorld/primes.mc", 3000)])
def test_one_long_step_matches_bgolly(name, generations):
    lifegen(PATTERNS / name, "-n", generations, "--step", generations, "--save", "end.mc", "--save", "counts.csv")
    # bgolly repeats the largest power of two that divides its step, so it is given the bits one at a time.
    start, generation = PATTERNS / name, 0
    for bit in (1 << power for power in reversed(range(64)) if generations >> power & 1):
        generation += bit
        expected = bgolly("-m", generation, "-i", bit, "-o", f"{generation}.mc", start,
                          algorithm=algorithm_for(rule_of("end.mc")))
        start = f"{generation}.mc"
    assert populations("counts.csv")[generations] == expected[generations]
    assert macrocell_digest("end.mc") == macrocell_digest(start)


@pytest.mark.parametrize("view", ["-40,-30,200,150", "-700,-500,1900,1500"])
def test_every_engine_gives_the_same_frames(view):
    for engine in ENGINES:
        lifegen("--size", 130, "--edge", "open", "--frames", 20, "--step", "1..400", f"--view={view}", "--resolution",
                "320x240", "--engine", engine, "--save", f"{engine}.rgb")
    assert len({Path(f"{engine}.rgb").read_bytes() for engine in ENGINES}) == 1


@pytest.mark.parametrize("engine", ENGINES)
def test_a_pattern_that_outgrows_memory_stops_with_advice(engine):
    message = refused("--size", 1500, "--edge", "open", "--rule", "seeds", "-n", "1e6", "--step", "1e6", "--engine",
                      engine, "--max-memory", "4MB", "--threads", 1, "--save", "out.csv", status=1)
    assert "4 MB of memory; raise --max-memory" in message


def test_collecting_garbage_changes_nothing():
    for memory in "2MB", "1GB":
        lifegen("acorn", "-n", 6000, "--step", 7, "--engine", "hashlife", "--max-memory", memory, "-o", f"{memory}.csv")
    assert Path("2MB.csv").read_text() == Path("1GB.csv").read_text()
    assert populations("2MB.csv")[6000] == 633


def test_a_glider_is_found_after_two_to_the_62():
    lifegen("glider", "-n", "2^62", "--step", "2^62", "--save", "counts.csv")
    first, last = (line.split(",") for line in Path("counts.csv").read_text().splitlines()[1:])
    assert list(map(int, last)) == [2**62, 5, 5, 5, int(first[4]) + 2**60, int(first[5]) + 2**60, 3, 3]


@pytest.mark.parametrize("rule", ["W30", "W110", "B03/S23", "briansbrain", "wireworld", "LifeHistory", "R1/T1/C3/NM"])
def test_a_growing_board_agrees_with_tiles(rule):
    board, tiles = (lifegen("acorn", "--rule", rule, "-n", 70, "--engine", engine, "-o", "-", "--format", "rle").stdout
                    for engine in ("board", "tiles"))
    assert board == tiles
