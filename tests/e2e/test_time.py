"""Which generations a run shows."""
import csv
import json
from pathlib import Path

import numpy as np
import pytest

import model
from command import lifegen


def generations(*arguments):
    text = lifegen(*arguments, "--save", "-", "--format", "csv").stdout.decode()
    return [int(row["generation"]) for row in csv.DictReader(text.splitlines())]


@pytest.mark.parametrize("options, expected", [
    ("", range(301)),
    ("-n 20", range(21)),
    ("-n 0", [0]),
    ("--frames 3 --step 5 --start 1e2", [100, 105, 110]),
    ("-n 10 --step 4", [0, 4, 8, 10]),
    ("--frames 6 --step 1..16", [0, 1, 3, 7, 15, 31]),
    ("--duration 0.5 --fps 10 -n 100", [0, 25, 50, 75, 100]),
    ("--duration 0.6 --fps 10 -n 2", [0, 0, 1, 1, 2, 2]),
    ("--duration 0.3 --fps 10 --step 7", [0, 7, 14]),
    ("blinker --until settled", [0, 1, 2]),
    ("diehard --until settled --step 100", [0, 100, 131]),
    ("acorn --until settled --frames 3", [0, 1, 2]),
    ("pulsar --loop --step 2", [0, 2, 4]),
    ("--rule W30 --size 9x4", range(4)),
    ("--rule W30 --size 9x4 --edge open", range(4)),
])
def test_frames_show_these_generations(options, expected):
    assert generations(*options.split()) == list(expected)


@pytest.mark.parametrize("seed", range(3))
def test_a_step_shows_every_kth_generation(seed):
    random = np.random.RandomState(seed)
    width, height, step = random.randint(3, 70), random.randint(3, 70), random.randint(2, 9)
    pixels = lifegen("--size", f"{width}x{height}", "--seed", seed, "--step", step, "--frames", 5, "--bare",
                     "--cell", 1, "--save", "-", "--format", "rgb").stdout
    boards = model.run(model.soup(width, height, seed), 4 * step)[::step]
    assert pixels == b"".join(model.picture(board, 1).tobytes() for board in boards)


def test_the_summary_and_the_closing_lines_describe_each_output():
    result = lifegen("--seed", 5, "-n", 20, "--save", "a.gif", "--save", "é\033.png", "--json")
    summary = json.loads(result.stdout)
    assert [(output["path"], output["size"]) for output in summary["outputs"]] == [
        (name, Path(name).stat().st_size) for name in ("a.gif", "é\033.png")]
    assert (summary["frames"], summary["generations"], summary["seed"]) == (21, 20, 5)
    assert summary["final_population"] == model.run(model.soup(50, 50, 5), 20)[-1].sum()
    assert summary["time"] > 0
    assert "a.gif: generations 0 to 20, 21 frames" in result.stderr.decode()
    assert "é?.png: generation 20" in result.stderr.decode()


def test_a_still_alone_is_the_start_and_quiet_says_nothing():
    assert b"generation 0," in lifegen("--save", "a.png").stderr
    assert lifegen("--save", "a.png", "--quiet").stderr == b""
