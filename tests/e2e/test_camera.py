"""Views and loops, judged pixel for pixel against numpy."""
import numpy as np
import pytest
from PIL import Image, ImageSequence

import model
from command import lifegen, refused

R_PENTOMINO = "b2o$2o$bo!"


def frames(file):
    with Image.open(file) as image:
        return [np.array(frame.convert("RGB")) for frame in ImageSequence.Iterator(image)]


def film(*arguments):
    lifegen(*arguments, "--bare", "--save", "film.apng")
    return frames("film.apng")


def cells(frame, cell):
    return (frame[::cell, ::cell] == model.AUTUMN[1]).all(axis=2).astype(np.uint8)


def test_a_fixed_view_shows_the_files_own_coordinates():
    board = np.zeros((80, 80), np.uint8)
    board[40:43, 40:43] = [[0, 1, 1], [1, 1, 0], [0, 1, 0]]
    expected = [model.picture(board[35:47, 30:50], 2) for board in model.run(board, 30)]
    assert np.array_equal(film(R_PENTOMINO, "--view=-10,-5,20,12", "--cell", 2, "-n", 30), expected)


def test_a_fit_equals_the_fixed_view_of_its_cells():
    fitted = film("glider", "--pad", 2, "-n", 40)
    assert np.array_equal(fitted, film("glider", "--view=-2,-2,17,17", "-n", 40))


def test_an_old_gun_is_shown_without_most_of_its_stream():
    young, old = (film("gosper", "--start", start, "--frames", 1) for start in (1000, 1_000_000))  # the same phase
    assert np.array_equal(old, young)


def test_follow_keeps_the_whole_ship_in_a_small_view():
    shown = [cells(frame, 4) for frame in film("glider", "--view", "follow", "--cell", 4, "-n", 400)]
    assert max(shown[0].shape) < 16
    assert {board.sum() for board in shown} == {5}


def test_following_never_shows_more_than_the_board():
    assert film("--glider", "--size", "20x16", "--view", "follow", "--cell", 1, "-n", 100)[0].shape[:2] == (16, 20)


def test_a_long_flight_suggests_following():
    assert b"--view follow" in lifegen("glider", "-n", 10000, "--step", 1000, "--save", "a.gif").stderr
    assert b"--view follow" not in lifegen("lwss", "--save", "a.gif").stderr


def test_keyframes_start_and_end_on_their_views():
    shown = film("block", "--camera", "0:1,1,4", "--camera", "100%:1,1,16", "--resolution", "64x64", "-n", 10)
    for frame, width in (shown[0], 4), (shown[-1], 16):
        assert np.array_equal(frame, model.picture(np.pad(np.ones((2, 2), np.uint8), width // 2 - 1), 64 // width))


def test_two_keyframes_at_one_moment_are_refused():
    assert "same moment" in refused("block", "--camera", "5:0,0,9", "--camera", "50%:1,1,9", "-n", 10, "-o", "a.gif")


@pytest.mark.parametrize("arguments, period", [
    (["pulsar"], 3),
    (["pentadecathlon"], 15),
    (["gosper"], 30),
    (["gosper", "--resolution", "400x120"], 30),
    (["r-pentomino"], 2),
    (["acorn"], 2),
])
def test_a_loops_first_frame_follows_its_last(arguments, period):
    boards = [cells(frame, 2) for frame in film(*arguments, "--loop", "--cell", 2)]
    assert len(boards) == period
    for board, following in zip(boards, boards[1:] + boards[:1]):
        assert np.array_equal(model.step(board, wrap=False)[1:-1, 1:-1], following[1:-1, 1:-1])


def test_a_loop_on_a_torus_is_the_whole_board():
    boards = [cells(frame, 1) for frame in film("glider", "--size", "8x6", "--loop", "--cell", 1)]
    assert np.array_equal(model.run(boards[0], 96), boards + boards[:1])


def test_the_camera_glides_evenly_with_a_ship():
    shown = [cells(frame, 1) for frame in film("glider", "--loop", "--cell", 8)]
    assert len(shown) == 4
    for pixels, following in zip(shown, shown[1:] + shown[:1]):
        top, left = np.argwhere(pixels).min(axis=0) % 8
        board = np.roll(pixels, (-top, -left), (0, 1))[::8, ::8]
        stepped = model.step(board).repeat(8, 0).repeat(8, 1)
        assert np.array_equal(np.roll(stepped, (top - 2, left - 2), (0, 1)), following)


def test_without_a_loop_nothing_is_written():
    assert "no loop" in refused("acorn", "--loop", "-n", 500, "--save", "a.gif")


def test_an_edge_that_wrecks_a_gun_is_named():
    assert b"--edge open" in lifegen("--size", 80, "--gosper", "--loop", "--save", "a.gif").stderr
