"""Reading and writing pattern files."""
import gzip
import json
import subprocess
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import model
from command import ROOT, in_little_memory, lifegen, refused
from golly import algorithm_for, bgolly, generation_of, macrocell_digest, rle_cells, rule_of

CASES = ROOT / "tests/cases"
GOOD = [line.split("\t")[:2] for line in (CASES / "good.tsv").read_text().splitlines()[1:]]
BAD = {
    "huge-count.rle": "line 2: the run length",
    "unknown-rule.rle": "line 1: the rule B3/S2Q",
    "state-too-high.rle": "line 2: state 2 in a two-state rule",
    "forward-node.mc": "line 3: node 7 is not defined",
    "empty.rle": "the file is empty",
    "web-page.rle": "it is not a pattern but an HTML page",
    "utf16.rle": "it is not plain text; save it as UTF-8",
    "cut-short.rle.gz": "the compressed data ends early",
}


def cells_of(*arguments, **options):
    lifegen(*arguments, "--save", "cells.rle", **options)
    return rle_cells("cells.rle")


def board_of(*arguments):
    """Cropped."""
    lifegen(*arguments, "--save", "board.cells")
    return np.array([[mark == "O" for mark in line] for line in Path("board.cells").read_text().splitlines()[1:]])


@pytest.mark.parametrize("name, cells", GOOD)
def test_a_file_as_people_save_it(name, cells):
    assert cells_of(CASES / name) == cells
    assert cells_of("-", stdin=(CASES / name).read_bytes()) == cells


@pytest.mark.parametrize("path", sorted((CASES / "bad").iterdir()), ids=lambda path: path.name)
def test_a_bad_file_is_refused(path):
    message = refused(path, "--save", "out.gif")
    assert path.name in message and BAD[path.name] in message


@pytest.mark.parametrize("name, expected", [
    ("block", dict(kind="still", population=4)),
    ("beehive", dict(kind="still", population=6)),
    ("loaf", dict(kind="still", population=7)),
    ("boat", dict(kind="still", population=5)),
    ("blinker", dict(kind="oscillator", period=2, population=3)),
    ("toad", dict(kind="oscillator", period=2, population=6)),
    ("beacon", dict(kind="oscillator", period=2, population=8)),
    ("pulsar", dict(kind="oscillator", period=3, population=48)),
    ("pentadecathlon", dict(kind="oscillator", period=15, population=12)),
    ("glider", dict(kind="spaceship", period=4, dx=1, dy=1, population=5)),
    ("lwss", dict(kind="spaceship", period=4, dx=2, dy=0, population=9)),
    ("mwss", dict(kind="spaceship", period=4, dx=2, dy=0, population=11)),
    ("hwss", dict(kind="spaceship", period=4, dx=2, dy=0, population=13)),
    ("gosper", dict(kind="gun", period=30, population=36)),
    ("r-pentomino", dict(kind="settles", settled_at=1103, final_population=116)),
    ("diehard", dict(kind="dies", settled_at=130)),
    ("acorn", dict(kind="settles", settled_at=5206, final_population=633)),
])
def test_a_built_in_pattern_behaves_as_known(name, expected):
    info = json.loads(lifegen("info", name, "--json").stdout)
    assert {key: info[key] for key in expected} == expected


def test_the_gun_fires_down_and_right():
    board = board_of("gosper", "-n", 300)
    assert board[-3:, -3:].sum() == 5 and board[:9, :2].any() and len(board) > 60


def test_a_large_soup_equals_numpys():
    assert np.array_equal(board_of("--size", "701x333", "--seed", 4294967295, "--density", 0.37),
                          model.soup(701, 333, 4294967295, 0.37))


@pytest.mark.parametrize("mode", ["1", "L", "P", "RGB", "RGBA", "LA", "I;16"])
def test_dark_pixels_are_alive(mode):
    board = model.soup(37, 21)
    if mode in ("RGBA", "LA"):
        image = Image.fromarray(np.dstack([board * 0, board * 255]), "LA").convert(mode)
    elif mode == "I;16":
        image = Image.fromarray(np.where(board, 25000, 40000).astype(np.uint16))
    else:
        image = Image.fromarray(np.where(board, 90, 170).astype(np.uint8)).convert(mode, dither=Image.Dither.NONE)
    image.save("logo.png")
    assert np.array_equal(board_of("logo.png"), board)


def test_a_light_logo_on_nothing_is_refused():
    alpha = model.soup(9, 9) * 255
    Image.fromarray(np.dstack([alpha | 255, alpha]), "LA").save("logo.png")
    assert "light on transparent" in refused("logo.png", "--save", "out.gif")


WRITTEN = [
    ["--rule", "B3/S23:T37,21"],
    ["--rule", "B36/S23:K30*+1,21"],
    ["--rule", "B2-a/S12", "--size", "41x19", "--edge", "open"],
    ["--rule", "345/2/60:P33,32"],
    ["--rule", "Banks-I:T20,20"],
    ["--rule", "LifeHistory:S25"],
    ["--place", "acorn@-1234567,98765:rot90", "--place", "gosper@-1234000,98001"],
]


@pytest.mark.parametrize("start", WRITTEN, ids=" ".join)
@pytest.mark.parametrize("name", ["out.rle", "out.mc", "out.rle.gz", "out.mc.gz"])
def test_bgolly_carries_on_from_a_written_file(start, name):
    lifegen(*start, "-n", 27, "--save", name)
    lifegen(*start, "-n", 40, "--save", "direct.mc")
    lifegen(name, "-n", 13, "--save", "resumed.mc")
    bgolly("-m", 40, "-i", 1, "-o", "golly.mc", name, algorithm=algorithm_for(rule_of("direct.mc")))
    for field in macrocell_digest, rule_of, generation_of:
        assert field("golly.mc") == field("direct.mc") == field("resumed.mc")


@pytest.mark.parametrize("name", ["out.rle", "out.mc", "out.cells", "out.cells.gz"])
def test_what_is_written_reads_back(name):
    for start in ["--size", "203x77"], ["!"], ["o200$200bo!"]:
        lifegen(*start, "--save", name)
        assert cells_of(name) == cells_of(*start)


def test_rle_lines_are_short():
    lifegen("--size", 90, "--rule", "R1/T1/C200/NM", "--save", "out.rle")
    assert 65 < max(map(len, Path("out.rle").read_text().splitlines())) <= 70


def write_filled_square(level):
    Path("vast.mc").write_text("[M2]\n**$**$\n" + "".join(f"{n} {n - 3} {n - 3} {n - 3} {n - 3}\n"
                                                          for n in range(4, level + 1)))


def test_a_macrocell_is_never_expanded():
    write_filled_square(60)
    lifegen("--place", "vast.mc@3,5:rot90", "--save", "out.mc", "--save", "out.csv")
    assert f"0,{4 ** 58},0,0,3,5," in Path("out.csv").read_text()
    assert Path("out.mc").stat().st_size < 5000
    assert "use a .mc file" in refused("vast.mc", "--save", "out.rle")
    assert "limit" in refused("vast.mc", "--save", "out.cells")


def test_gzip_members_are_joined():
    Path("two.rle.gz").write_bytes(gzip.compress(b"bo$2bo") + gzip.compress(b"\n" * 17_000_000 + b"$3o!"))
    assert cells_of("two.rle.gz") == "bo$2bo$3o!"


def test_input_past_a_limit_is_refused_in_little_memory():
    Path("bomb.rle.gz").write_bytes(gzip.compress(b"o" * (1 << 20)) * 257)
    subprocess.run(["truncate", "--size=1G", "huge.rle"], check=True)
    write_filled_square(65)
    Image.new("1", (1, 1)).save("vast.png")
    image = bytearray(Path("vast.png").read_bytes())
    image[16:24] = (9000).to_bytes(4, "big") * 2
    image[29:33] = zlib.crc32(image[12:29]).to_bytes(4, "big")
    Path("vast.png").write_bytes(image)
    for name in "bomb.rle.gz", "huge.rle", "vast.mc", "vast.png":
        assert "limit" in refused(name, "--save", "out.png", preexec_fn=in_little_memory)
