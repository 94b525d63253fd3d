"""Runs lifegen and its peers side by side and prints a Markdown table, the row furthest under its target first.

Each rows_GROUP.py beside this file has `rows(bench)`, which yields measured rows.
"""
import argparse
import importlib
import sys
import tempfile
from pathlib import Path

from measure import Bench, Row

GROUPS = sorted(path.stem.removeprefix("rows_") for path in Path(__file__).parent.glob("rows_*.py"))
HEADINGS = ["Work", "Time", "Memory", "File", "Against", "Its time", "Its memory", "Speed", "Target", "Size", "Target"]


def duration(seconds: float) -> str:
    return f"{seconds * 1e3:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def amount(count: int) -> str:
    return "" if not count else f"{count / 1e3:.3g} kB" if count < 999_500 else f"{count / 1e6:.1f} MB"


def times(ratio: float) -> str:
    return f"{ratio:.3g}×" if ratio < 100 else f"{ratio:.0f}×"


def cells(row: Row) -> list[str]:
    size = row.ours.file_bytes / row.peer.file_bytes if row.peer.file_bytes else 0
    speed_target = f"≥ {times(row.target)}" + " **missed**" * (row.ratio < row.target) if row.target else ""
    size_target = f"≤ {times(row.size_target)}" + " **missed**" * (size > row.size_target) if row.size_target else ""
    return [row.name, duration(row.ours.seconds), amount(row.ours.peak_bytes), amount(row.ours.file_bytes),
            row.peer_name, duration(row.peer.seconds), amount(row.peer.peak_bytes), times(row.ratio), speed_target,
            times(size) if size else "", size_target]


def line(texts: list[str]) -> str:
    return "| " + " | ".join(texts) + " |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("groups", nargs="*", default=GROUPS, help=", ".join(GROUPS))
    arguments = parser.parse_args()
    rows: list[Row] = []
    for group in arguments.groups:
        with tempfile.TemporaryDirectory() as folder:
            for row in importlib.import_module(f"rows_{group}").rows(Bench(arguments.build.resolve(), Path(folder))):
                print(line(cells(row)), file=sys.stderr)
                rows.append(row)
    print(line(HEADINGS), line(["---"] * len(HEADINGS)), sep="\n")
    for row in sorted(rows, key=lambda row: (row.target is None, row.ratio / (row.target or 1))):
        print(line(cells(row)))


if __name__ == "__main__":
    main()
