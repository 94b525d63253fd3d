"""What is on the board at the start."""
import csv
import json
import re
from pathlib import Path

import numpy as np
import pytest

import model
from command import lifegen, refused


def board(width, height, *arguments, **options):
    """The last generation, read from raw pixels."""
    pixels = lifegen(*arguments, "--bare", "--cell", 1, "--colors", "black,white", "--save", "-", "--format", "rgb",
                     **options).stdout
    return np.frombuffer(pixels, np.uint8).reshape(-1, height, width, 3)[-1, :, :, 0] // 255


def first_row(*arguments):
    text = lifegen(*arguments, "-n", 0, "--save", "-", "--format", "csv").stdout.decode()
    return {name: int(value) for name, value in next(csv.DictReader(text.splitlines())).items()}


def box(*arguments):
    row = first_row(*arguments)
    return row["x"], row["y"], row["width"], row["height"]


def saved_rule(*arguments):
    return re.search(r"rule = (.*)", lifegen(*arguments, "--save", "-", "--format", "rle").stdout.decode())[1]


@pytest.mark.parametrize("options, width, height, seed, density", [
    ([], 50, 50, 420, 0.5),
    (["--size", 50, "--seed", 18], 50, 50, 18, 0.5),
    (["--size", "60x20", "--seed", 7, "--density", 0.2], 60, 20, 7, 0.2),
    (["--rule", "B3/S23:T33,7", "--density", 1], 33, 7, 420, 1),
])
def test_a_soup_equals_numpys(options, width, height, seed, density):
    assert np.array_equal(board(width, height, *options, "-n", 0), model.soup(width, height, seed, density))


def test_a_soup_fills_the_resolution():
    assert saved_rule("--resolution", "720p", "--bare") == "B3/S23:T160,90"
    assert saved_rule("--resolution", "720p", "--bare", "--cell", 4) == "B3/S23:T320,180"


def test_a_random_seed_is_printed_and_repeats():
    result = lifegen("--seed", "random", "--save", "a.rle", "--json")
    seed = json.loads(result.stdout)["seed"]
    assert f"seed {seed}\n" in result.stderr.decode()
    lifegen("--seed", seed, "--save", "b.rle")
    assert Path("a.rle").read_text() == Path("b.rle").read_text()


def test_the_gun_and_the_glider_sit_where_the_script_has_them():
    Path("gosper").write_text("o!")
    assert box("--gosper", "--size", 80) == (21, 21, 36, 9)
    assert box("--gosper", "--size", 50) == (7, 21, 36, 9)
    assert box("--glider", "--size", 6) == (3, 3, 3, 3)
    assert box("--glider", "--size", 5) == (1, 1, 3, 3)
    assert "36x9" in refused("--gosper", "--size", 30, "--save", "a.gif").replace("×", "x")


@pytest.mark.parametrize("turn, expected", [
    ("", lambda cells: cells), (":rot90", lambda cells: np.rot90(cells, -1)),
    (":rot180", lambda cells: np.rot90(cells, 2)), (":rot270", np.rot90), (":flipx", np.fliplr), (":flipy", np.flipud),
])
def test_place_turns_a_pattern(turn, expected):
    turned = expected(np.array([[1, 1, 1], [1, 0, 0]]))
    wanted = np.zeros((8, 9), np.uint8)
    wanted[2:2 + turned.shape[0], 4:4 + turned.shape[1]] = turned
    assert np.array_equal(board(9, 8, "--size", "9x8", "--place", f"3o$o!@4,2{turn}", "-n", 0), wanted)


def test_place_goes_over_a_soup_only_when_one_is_asked_for():
    wanted = model.soup(50, 50, 1)
    wanted[5:7, 3:5] = 1
    assert np.array_equal(board(50, 50, "--seed", 1, "--place", "block@3,5", "-n", 0), wanted)
    assert box("--place", "block@-3,-5", "--place", "block@10,10") == (-3, -5, 15, 17)
    line = refused("--size", 10, "--place", "block@9,0", "--save", "a.gif")
    assert "2x2 pattern does not fit at 9,0 on the 10x10" in line


def test_the_grid_comes_from_the_options_then_the_file():
    Path("k.rle").write_text("x = 3, y = 1, rule = B36/S23:K20*,10\n3o!")
    assert saved_rule("k.rle") == "B36/S23:K20*,10"
    assert saved_rule("k.rle", "--size", "30x12") == "B36/S23:K30*,12"
    assert saved_rule("k.rle", "--edge", "dead") == "B36/S23:P20,10"
    assert saved_rule("k.rle", "--edge", "open") == "B36/S23"
    assert saved_rule("k.rle", "--rule", "life") == "B3/S23:K20*,10"
    assert saved_rule("glider") == "B3/S23"
    assert saved_rule("glider", "--edge", "dead") == "B3/S23:P35,35"
    assert saved_rule("--edge", "open") == "B3/S23"


def test_a_placed_file_brings_its_rule_and_must_agree():
    Path("high.rle").write_text("x = 3, y = 1, rule = B36/S23\n3o!")
    assert saved_rule("--place", "high.rle@0,0") == "B36/S23"
    assert "choose with --rule" in refused("glider", "--place", "high.rle@9,9", "--save", "a.gif")
    assert saved_rule("glider", "--place", "high.rle@9,9", "--rule", "life") == "B3/S23"


def test_generations_continue_from_the_file():
    Path("g.rle").write_text("#CXRLE Pos=-7,4 Gen=5000000000\nx = 3, y = 1\n3o!")
    row = first_row("g.rle", "--start", 2)
    assert (row["generation"], row["x"], row["y"]) == (5000000002, -7, 4)
    assert first_row("g.rle", "--count-from", 3)["generation"] == 3


def test_size_bounds_the_soup_on_a_tube():
    assert saved_rule("--rule", "B3/S23:T0,20", "--size", "100x20") == "B3/S23:T0,20"
    assert box("--rule", "B3/S23:T0,20", "--size", "100x20") == (0, 0, 100, 20)


def test_an_elementary_picture_grows_from_its_last_row_whatever_its_generation():
    triangle = board(21, 8, "--rule", "W30", "--size", "21x8")
    assert np.array_equal(board(21, 8, "--rule", "W30", "--size", "21x8", "--count-from", 3), triangle)
    lifegen("--rule", "W30", "--size", "21x8", "-n", 4, "--count-from", 100, "--save", "w.rle")
    assert np.array_equal(board(41, 30, "w.rle", "--size", "41x30", "-n", 3)[11:19, 10:31], triangle)
