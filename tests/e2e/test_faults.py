"""Fails every allocation and every write in turn. Under the sanitizers, a leak on the way out fails the test too."""
import gzip
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from PIL import Image

from command import BUILD, lifegen

FAULTY = BUILD / "tests/faults/lifegen"
GLIDER = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n"
INPUTS = {
    "in.rle": "#CXRLE Pos=1,2 Gen=3\n#N Glider\n" + GLIDER,
    "in.cells": "!Name: Glider\n.O.\n..O\nOOO\n",
    "in5.lif": "#Life 1.05\n#N\n#P -1 -1\n.*\n..*\n***\n",
    "in6.lif": "#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2\n",
    "in.mc": "[M2] (test)\n#R B3/S23\n.*$..*$***$\n4 0 0 0 1\n",
    "states.mc": "[M2] (test)\n#R 345/2/4\n1 1 1 2 0\n2 0 1 1 0\n3 0 2 0 0\n",
    "in.mcl": "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#BOARD 20x20\n#WRAP 1\n#L .A$..A$AAA\n",
    "Table.rule": "@RULE Table\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:rotate4\nvar a={0,1}\n"
                  "0,1,a,0,0,1\n@COLORS\n1 255 0 0\n",
    "Tree.rule": "@RULE Tree\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=5\n1 0 1\n2 0 0\n3 1 1\n4 2 2\n5 3 3\n",
}
SOUP = "--size 24 --cell 4 -n 2"
PICTURES = ["gif", "apng", "png", "rgb", "y4m", "html", "mp4", "webm"]
CASES = [
    *(f"{name} -n 1 -o out.rle" for name in INPUTS if not name.endswith(".rule")),
    *(f"{source} -n 1 -o out.rle" for source in ["in.rle.gz", "in.png", "xq4_153", "'3o!'", "-"]),
    *(f"--size 9 --rule {rule} -n 1 -o out.rle" for rule in ["Table.rule", "Tree.rule", "B2-a/S12", "bugs", "W30"]),
    *(f"{SOUP} --bare -o out.{extension}" for extension in PICTURES),
    *(f"glider -n 2 -o out.{extension}" for extension in ["csv", "cells", "mc", "rle.gz", "mc.gz"]),
    f"{SOUP} --bare -o out%d.png",
    f"{SOUP} --bare -o out%d.png -o out.gif -o new.apng -o out.csv",
    f"{SOUP} --bare --columns 2 -o out.png",
    f"{SOUP} --bare --format gif -o -",
    f"{SOUP} --bare --max-size 700 -o out.gif",
    f"{SOUP} --bare --threads 2 -o out.gif",
    f"{SOUP} --graph --color-by trail --json -o out.gif",
    "--size 200 --cell 4 -n 2 --bare -o out.gif",
    "acorn --engine hashlife --start 300 -n 1 -o out.mc",
    "glider --place block@9,0 --view follow --bare -n 2 -o out.apng",
    "blinker --loop --bare -o out.gif",
    "lwss --loop --bare --grid --color-by heat --cell 3 -o out.rgb",
    "--size 300 --rule starwars -n 3 --grid --bare --resolution 40x30 --camera 0:9,9,9 --camera 100%:9,9,400 "
    "-o out.rgb",
    f"{SOUP} --bare -o out.gif -o out.rle",
    "info glider --json",
    "info saved.gif",
    "info saved.png",
]


def read_folder(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def make_inputs():
    for name, text in INPUTS.items():
        Path(name).write_text(text)
    Path("in.rle.gz").write_bytes(gzip.compress(GLIDER.encode()))
    Image.new("L", (3, 2)).save("in.png")
    lifegen("in.rle", "--bare", "-n", 1, "-o", "saved.gif", "-o", "saved.png")


def run(words, files, **faults):
    """Runs in a folder that holds `files`, and returns the result and what the folder then holds."""
    folder = Path("run")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for name, content in files.items():
        (folder / name).write_bytes(content)
    result = subprocess.run([FAULTY, *words], cwd=folder, env=os.environ | faults, input=GLIDER.encode(),
                            capture_output=True, timeout=60)
    result.stdout = re.sub(rb'"time": ?[-+.e\d]+', b"", result.stdout)
    return result, read_folder(folder)


def fail_every_call(case):
    words = shlex.split(case)
    if "-o" in words and "--threads" not in words:
        words += ["--threads", "1"]
    make_inputs()
    before = {name: content for name, content in read_folder(Path()).items() if name in words}
    before |= {word.replace("%d", "1"): b"old" for word in words if word.startswith("out")}
    clean, after = run(words, before, FAULT_COUNTS=str(Path("counts").resolve()))
    assert clean.returncode == 0, clean.stderr
    allocations, writes = map(int, Path("counts").read_text().split())
    assert allocations > 0
    faults = []
    for name, count, cause in (("FAIL_ALLOCATION", allocations, "memory|thread"), ("FAIL_WRITE", writes, "full|room")):
        for number in range(1, count + 1):
            result, files = run(words, before, **{name: str(number)})
            message = re.sub(".*to meet --max-size.*\n", "", result.stderr.decode())
            recovered = (result.returncode, files, result.stdout) == (0, after, clean.stdout)
            failed_well = (result.returncode, files) == (1, before) and re.fullmatch(f".*({cause}).*\n", message)
            if not recovered and not failed_well:
                faults.append(f"{name}={number}: status {result.returncode}, files {sorted(files)}, {message[:2000]}")
    return faults


@pytest.mark.parametrize("case", CASES)
def test_a_fault_gives_the_right_files_or_one_line_and_the_old_ones(case):
    assert fail_every_call(case) == []


def test_that_holds_too_on_a_disk_where_drafts_need_names(monkeypatch):
    monkeypatch.setenv("NAMED_DRAFTS", "1")
    assert fail_every_call(f"{SOUP} --bare -o out%d.png -o out.gif -o new.csv") == []
