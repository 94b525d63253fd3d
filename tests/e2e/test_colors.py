"""Colormaps against matplotlib, colour names against Pillow, and cell histories against numpy."""
from pathlib import Path

import matplotlib
import numpy as np
import pytest
from PIL import ImageColor

import model
from command import lifegen, refused
from pictures import frames, state_row, still

COLORMAPS = ("autumn spring summer winter cool hot gray binary Blues viridis plasma inferno magma cividis turbo "
             "twilight").split()
THEMES = ["paper", "ink", "moss", "midnight", "ember", "phosphor"]
GRAY = ["--bare", "--cell", 1, "--cmap", "gray"]


def state_colors(rule, states, *arguments):
    Path("row.rle").write_text(f"x = {states - 1}, y = 1, rule = {rule}\n{state_row(states)}\n")
    return still("row.rle", f"--view=-1,0,{states},1", "--bare", "--cell", 1, *arguments)[0]


@pytest.mark.parametrize("name", COLORMAPS + [name + "_r" for name in COLORMAPS])
def test_colormap_is_matplotlibs(name):
    states = 212
    if name.startswith("twilight"):
        rule, positions = f"R1/T3/C{states}/NM", np.arange(states) / states
    else:
        rule, positions = f"/2/{states}", np.append(0, np.arange(states - 1, 0, -1) / (states - 1))
    expected = matplotlib.colormaps[name](positions, bytes=True)[:, :3]
    assert np.abs(state_colors(rule, states, "--cmap", name) - expected).max() <= 1


@pytest.mark.parametrize("name", COLORMAPS + THEMES)
def test_the_living_and_the_title_stand_out(name):
    picture = still("block", "--size", 4, "--cmap", name.upper())
    margin = picture[0, 0]
    dead, alive = still("block", "--size", 4, "--cmap", name, "--bare", "--cell", 1)[1, :2]
    assert np.abs(dead - alive).sum() > 140
    assert np.abs(picture[:32] - margin).max() > 150


def test_css_names_and_hex():
    names = [*ImageColor.colormap, "#1e90ff", "#F0a"]
    expected = [ImageColor.getrgb(name) for name in names]
    assert np.array_equal(state_colors(f"/2/{len(names)}", len(names), "--colors", ",".join(names)), expected)


@pytest.mark.parametrize("arguments, cause", [
    (["--cmap", "virdis"], "did you mean viridis"), (["--cmap", "_r"], "colormap"),
    (["--colors", "red,yelow"], "did you mean yellow"), (["--background", "#12345"], "hex"),
    (["--colors", "red,green,blue"], "only 2 states")])
def test_bad_colors_are_refused(arguments, cause):
    assert cause in refused(*arguments, "--save", "a.png")


@pytest.mark.parametrize("rule, states", [("/2/3", 3), ("345/2/4", 4), ("/2/8", 8), ("R1/T3/C3/NM", 3),
                                          ("R1/T1/C8/NN", 8), ("WireWorld", 4), ("LifeHistory", 7)])
def test_default_colors_tell_states_apart(rule, states):
    colors = state_colors(rule, states)
    distances = np.abs(colors[:, None] - colors[None]).sum(2)
    assert distances[~np.eye(states, dtype=bool)].min() >= 40


def test_a_rule_files_colors_are_its_default():
    Path("Mine.rule").write_text("@RULE Mine\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n"
                                 "1,0,0,0,0,2\n@COLORS\n0 1 2 3\n1 40 50 60\n2 200 100 0\n")
    assert state_colors("Mine", 3).tolist() == [[1, 2, 3], [40, 50, 60], [200, 100, 0]]
    assert state_colors("Mine", 3, "--cmap", "gray")[:, 0].tolist() == [0, 128, 255]


def test_past_224_states_neighbours_share_colors():
    grays = state_colors("/2/256", 256, "--cmap", "gray")[:, 0]
    assert np.abs(grays - np.append(0, np.arange(255, 0, -1))).max() <= 1


@pytest.mark.parametrize("background, text", [("black", 255), ("ivory", 0)])
def test_the_title_contrasts_with_the_background(background, text):
    picture = still("--background", background)
    assert tuple(picture[0, 0]) == ImageColor.getrgb(background)
    assert (picture[:48] == text).all(2).any()


def test_a_bare_picture_has_two_colors():
    lifegen("--bare", "--save", "a.png")
    png = Path("a.png").read_bytes()
    assert png[png.index(b"PLTE") - 4:][:4] == bytes([0, 0, 0, 6])


def measures(kind, boards):
    """For each generation and cell, a number that rises with the brightness that it should have."""
    value = np.zeros(boards[0].shape, int)
    before = boards[0] * (kind == "change")
    for board in boards:
        if kind == "age":
            value = (value + 1) * board
            yield np.where(board, 1000 - value, 0)
        elif kind == "trail":
            value = np.where(board, 25, np.maximum(value - 1, 0))
            yield value
        elif kind == "change":
            yield np.array([[0, 3], [1, 2]])[before, board]
        else:
            value = value + (board != before)
            yield np.where(board, 1000, value)
        before = board


@pytest.mark.parametrize("kind, shades", [("age", 15), ("trail", 26), ("change", 4), ("heat", 15)])
@pytest.mark.parametrize("step", [1, 7])
def test_histories_count_real_generations(kind, shades, step):
    expected = np.array(list(measures(kind, model.run(model.soup(67, 45, 3), 70))))[::step]
    grays = frames("--size", "67x45", "--seed", 3, "-n", 70, "--step", step, "--color-by", kind, *GRAY)[..., 0]
    pairs = np.unique(expected.ravel() * 256 + grays.ravel())
    assert len(pairs) == len(np.unique(expected)), "one measure has two shades"
    assert (np.diff(pairs % 256) >= 0).all()
    assert np.array_equal(grays == 0, expected == 0)
    assert len(np.unique(grays)) >= shades


def test_long_steps_count_frames():
    boards = model.run(model.soup(50, 50), 195)[::65]
    colors = np.array([(0, 0, 0), (255, 0, 0), (0, 0, 255), (0, 128, 0)])
    pictures = frames("-n", 195, "--step", 65, "--color-by", "change", "--colors", "black,green,blue,red", "--bare",
                      "--cell", 1)
    assert np.array_equal(pictures, colors[np.array(list(measures("change", boards)))])


def test_a_still_has_the_history_of_the_whole_run():
    arguments = ["-n", 40, "--color-by", "heat", *GRAY]
    assert np.array_equal(still(*arguments), frames(*arguments)[-1])


@pytest.mark.parametrize("kind", ["age", "trail", "change", "heat"])
def test_history_holds_under_a_moving_camera(kind):
    common = ["acorn", "-n", 120, "--step", 4, "--color-by", kind, "--bare", "--cmap", "gray"]
    whole = still(*common, "--view=-100,-100,200,200", "--cell", 1)
    moving = frames(*common, "--camera", "0:-20,0,40", "--camera", "100%:20,0,40", "--resolution", "40x30")[-1]
    height, width, _ = moving.shape
    top, left = 100 - height // 2, 120 - width // 2
    assert moving.any()
    assert any(np.array_equal(moving, whole[top + dy:, left + dx:][:height, :width])
               for dx in (0, 1) for dy in (-1, 0, 1))


@pytest.mark.parametrize("kind", ["age", "trail", "change"])
def test_a_loop_begins_warm(kind):
    common = ["pulsar", "--size", 21, "--place", "block@0,0", "--color-by", kind, *GRAY]
    assert np.array_equal(frames(*common, "--loop"), frames(*common, "-n", 302)[-3:])


def test_a_loops_heat_stays_still():
    pictures = frames("pentadecathlon", "--loop", "--color-by", "heat", *GRAY)[..., 0]
    coolest = pictures.min(0)
    assert 0 < coolest.max() < 255
    assert ((pictures == coolest) | (pictures == 255)).all()


@pytest.mark.parametrize("kind", ["state", "trail", "heat"])
def test_a_gliding_loop_has_no_seam(kind):
    common = ["lwss", "--loop", "--color-by", kind, "--bare", "--cell", 4]
    one_period = frames(*common)
    # Steps of 3 pass the same phases backwards, over three periods.
    three_periods = frames(*common, "--step", 3)
    assert len(one_period) == 4
    assert np.array_equal((three_periods[..., 1] > 0), (one_period[[0, 3, 2, 1], ..., 1] > 0))
