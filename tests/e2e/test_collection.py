"""Every pattern that Debian's golly package installs, against bgolly."""
import csv
import gzip
import re

import pytest

from command import GOLLY, lifegen, refused
from golly import algorithm_for, bgolly, generation_of, macrocell_digest, rle_cells, rule_of

GENERATIONS = 32
SUFFIXES = ".rle", ".mc", ".mcl", ".lif", ".gz"
PATTERNS = sorted(path for path in (GOLLY / "Patterns").rglob("*") if path.suffix in SUFFIXES)
VON_NEUMANN = [path for path in PATTERNS if path.parent.name == "JvN"]
SUPPORTED = [path for path in PATTERNS if path not in VON_NEUMANN]


def name_of(path):
    return str(path.relative_to(GOLLY / "Patterns"))


def test_the_collection_is_installed():
    assert len(SUPPORTED) >= 323 and len(VON_NEUMANN) >= 18


@pytest.mark.parametrize("path", SUPPORTED, ids=name_of)
def test_it_matches_bgolly(path):
    lifegen(path, "--save", "start.mc")
    start, algorithm = generation_of("start.mc"), algorithm_for(rule_of("start.mc"))
    # Macrocell holds the position too, and stays small, but only the hashing algorithms write it.
    hashes = algorithm not in ("QuickLife", "Larger than Life")
    extension, cells = ("mc", macrocell_digest) if hashes else ("rle", rle_cells)
    if extension == "rle":
        lifegen(path, "--save", "start.rle")
    lifegen(path, "-n", GENERATIONS, "--step", GENERATIONS, "--save", f"end.{extension}", "--save", "counts.csv")
    for name, generation in ("start", start), ("end", start + GENERATIONS):
        populations = bgolly("-m", generation, "-i", GENERATIONS, "-o", f"golly.{extension}", path, algorithm=algorithm)
        assert cells(f"{name}.{extension}") == cells(f"golly.{extension}"), name
    assert rule_of(f"end.{extension}") == rule_of(f"golly.{extension}")
    with open("counts.csv") as counts:
        ours = {int(row["generation"]): int(row["population"]) for row in csv.DictReader(counts)}
    assert ours == {generation: populations[generation] for generation in (start, start + GENERATIONS)}


@pytest.mark.parametrize("path", VON_NEUMANN, ids=name_of)
def test_von_neumanns_rules_are_refused_by_name(path):
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", errors="replace") as file:
        rule = re.search(r"^(?:#R |x.*rule = )(\S+)", file.read(1 << 16), re.MULTILINE)[1]
    assert f"the rule {rule} is not supported" in refused(path, "--save", "out.png")
