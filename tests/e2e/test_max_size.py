"""--max-size gives up quality and pixels, never frames."""
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import model
from command import lifegen, refused

RUN = ["--size", 60, "-n", 30, "--bare", "--cell", 8]


def count_frames(path):
    return int(subprocess.check_output(["ffprobe", "-v", "error", "-count_frames", "-show_entries",
                                        "stream=nb_read_frames", "-of", "csv=p=0", path]))


@pytest.mark.parametrize("name, lost", [("a.gif", "the cell size"), ("a.apng", "the cell size"),
                                        ("a.mp4", "the quality"), ("a.webm", "the quality")])
def test_a_budget_is_met_with_every_frame(name, lost):
    lifegen(*RUN, "--save", name)
    budget = Path(name).stat().st_size * 3 // 4
    assert f"lowered {lost}" in lifegen(*RUN, "--save", name, "--max-size", budget).stderr.decode()
    assert Path(name).stat().st_size <= budget and count_frames(name) == 31


def test_only_the_file_over_budget_shrinks_and_its_cells_stay_right():
    result = lifegen(*RUN, "--save", "a.gif", "--save", "a.png", "--max-size", "60kB")
    cell = int(re.search(r"from 8 to (\d) px", result.stderr.decode())[1])
    last = model.run(model.soup(60, 60), 30)[-1]
    with Image.open("a.gif") as animation, Image.open("a.png") as still:
        animation.seek(30)
        assert np.array_equal(animation.convert("RGB"), model.picture(last, cell))
        assert np.array_equal(still.convert("RGB"), model.picture(last, 8))


def test_a_stream_gets_only_the_attempt_that_fits():
    data = lifegen(*RUN, "--save", "-", "--format", "gif", "--max-size", "60kB").stdout
    assert len(data) <= 60000 and data.count(b"GIF89a") == 1


def test_an_impossible_budget_says_what_would_fit():
    line = refused(*RUN, "--save", "a.gif", "--save", "a.png", "--max-size", "2kB", status=1)
    lifegen(*RUN, "--save", "a.gif", "--max-size", re.search(r"--max-size (\d+kB)", line)[1])
