"""Runs sweeps and reads what they leave."""
import csv
import json
import shlex
from pathlib import Path

from command import attempt


def sweep(options, *more, out="runs", status=0):
    """Returns the --json summary."""
    result = attempt("sweep", *shlex.split(options), *more, "--out", out, "--json")
    assert result.returncode == status, result.stderr
    return json.loads(result.stdout)


def rows_of(out="runs"):
    with open(Path(out) / "results.csv", newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def column(name, out="runs"):
    return [row[name] for row in rows_of(out)]


def contents(out="runs"):
    """Every file but the journal, whose order depends on the threads."""
    return {str(path.relative_to(out)): path.read_bytes() for path in Path(out).rglob("*")
            if path.is_file() and path.parent.name != "journal"}
