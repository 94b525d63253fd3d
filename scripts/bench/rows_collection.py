"""Every pattern of Golly's collection that bgolly runs quickly, in one long step and at a row a generation.

A family's patterns are reported as their geometric mean, and the worst of them.
"""
import re
import shlex
import subprocess
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Iterator, Optional

from counting import beside_bgolly, bgolly_command
from measure import GOLLY, Bench, Row, mean_row

LARGEST_FILE_BYTES = 100_000
LONGEST_PEER_SECONDS = 0.25


@dataclass(frozen=True)
class Family:
    name: str
    rule_pattern: str
    algorithms: tuple[str, ...]  # of two, the second is for long steps and macrocells
    long_step: int
    rows: int


FAMILIES = [
    Family("bounded grids", r"[BW].*:.*", ("QuickLife",), 2**11, 2**9),
    Family("B/S rules", r"B\d*/S\d*[HV]?|W\d+", ("QuickLife", "HashLife"), 2**14, 2**12),
    Family("Hensel rules", r"(B[-\da-z]*/S[-\da-z]*|MAP[^:]*)", ("QuickLife", "HashLife"), 2**14, 2**12),
    Family("Generations", r"[-\da-z]*/[-\da-z]*/\d+.*", ("Generations",), 2**11, 2**9),
    Family("Larger than Life", r"R\d+,.*", ("Larger than Life",), 2**8, 2**8),
    Family("rule tables", r".*", ("RuleLoader",), 2**11, 2**9),
]


def family_of(bench: Bench, path: Path) -> Optional[Family]:
    """None for a file that lifegen refuses, such as one whose rule is only in Golly's code."""
    saved = subprocess.run([bench.build / "lifegen", path, "--format", "rle", "--save", "-"], capture_output=True)
    rule = re.search(rb"^x = .*rule = (.*)$", saved.stdout, re.MULTILINE)
    return next((family for family in FAMILIES if rule and re.fullmatch(family.rule_pattern, rule[1].decode())), None)


def is_quick(command: str) -> bool:
    return not subprocess.run(["timeout", str(LONGEST_PEER_SECONDS), *shlex.split(command)],
                              capture_output=True).returncode


def measure_pattern(bench: Bench, path: Path, family: Family, generations: int, step: int) -> Optional[Row]:
    algorithms = family.algorithms[-1:] if path.suffix == ".mc" else family.algorithms[:1 if step == 1 else 2]
    quick = [name for name in algorithms if is_quick(bgolly_command(str(path), generations, step, name))]
    return beside_bgolly(bench, path.name, str(path), generations, step, quick, budget_seconds=0.02) if quick else None


def rows(bench: Bench) -> Iterator[Row]:
    groups: dict[str, list[Row]] = defaultdict(list)
    for path in sorted((GOLLY / "Patterns").rglob("*")):
        if path.suffix not in (".rle", ".lif", ".mc") or path.stat().st_size > LARGEST_FILE_BYTES:
            continue
        if not (family := family_of(bench, path)):
            continue
        for step in family.long_step, 1:
            work = f"one step of {step:,}" if step > 1 else f"{family.rows:,} rows"
            if row := measure_pattern(bench, path, family, step if step > 1 else family.rows, step):
                groups[f"Golly's {family.name}, {work}"].append(row)
    for name, group in groups.items():
        short = sum(row.ratio < 2 for row in group)
        yield mean_row(f"{name}: mean of {len(group)}, with {short} under 2×", group, "bgolly", 2)
        worst = min(group, key=lambda row: row.ratio)
        yield replace(worst, name=f"{name}: the worst, {worst.name}")
