"""GIF, APNG, PNG and the plain outputs, as other programs read them."""
import gzip
import json
import shlex
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageSequence

import model
from command import lifegen, refused


def pillow_frames(path):
    with Image.open(path) as image:
        return np.array([np.array(frame.convert("RGB")) for frame in ImageSequence.Iterator(image)])


def ffmpeg_bytes(path):
    command = ["ffmpeg", "-v", "error", "-i", path, "-fps_mode", "passthrough", "-f", "rawvideo", "-pix_fmt", "rgb24"]
    return subprocess.check_output([*command, "-"])


def durations_ms(path):
    with Image.open(path) as image:
        return [frame.info["duration"] for frame in ImageSequence.Iterator(image)]


def save_all(*arguments):
    """Saves every kind of picture, checks that they agree, and returns the frames."""
    lifegen(*arguments, *(f"--save={name}" for name in ["a.gif", "a.apng", "a.png", "%02d.png", "a.rgb"]))
    sequence = sorted(Path().glob("[0-9][0-9].png"))
    frames = np.concatenate([pillow_frames(path) for path in sequence])
    assert np.array_equal(pillow_frames("a.png")[0], frames[-1])
    assert Path("a.rgb").read_bytes() == frames.tobytes()
    for animation in ("a.gif", "a.apng"):
        assert np.array_equal(pillow_frames(animation), frames)
        assert ffmpeg_bytes(animation) == frames.tobytes()
    subprocess.run(["pngcheck", "-q", "a.png", "a.apng", *sequence], check=True)
    assert subprocess.run(["gifsicle", "-O2", "a.gif"], capture_output=True, check=True).stderr == b""
    return frames


@pytest.mark.parametrize("width, height, cell", [(1, 1, 1), (301, 207, 1), (67, 33, 3), (161, 120, 4), (13, 50, 16)])
def test_every_frame_equals_the_simulation(width, height, cell):
    frames = save_all("--size", f"{width}x{height}", "--seed", 5, "--cell", cell, "--bare", "-n", 5)
    boards = model.run(model.soup(width, height, 5), 5)
    assert np.array_equal(frames, [model.picture(board, cell) for board in boards])


@pytest.mark.parametrize("arguments", [
    "--size 90 --cell 5 --color-by trail --cmap viridis --graph",
    "--size 40 --grid --rule starwars",
    "glider --view follow --resolution 333x211",
    "block --bare",
    "--size 80 --gosper --cell 3 --bare",
    "--size 80 --gosper --cell 3 --bare --color-by change",
])
def test_formats_agree_on_titles_shades_moving_views_and_still_frames(arguments):
    assert len(save_all(*arguments.split(), "-n", 4)) == 5


@pytest.mark.parametrize("cell", [5, 8])
def test_a_gif_of_a_gun_reads_back_and_is_smaller_than_gifsicle_makes_it(cell):
    save_all("--size", 80, "--gosper", "--cell", cell, "--bare", "--start", 150, "-n", 12)
    unoptimised = subprocess.check_output(["gifsicle", "--unoptimize", "--no-interlace", "a.gif"])
    optimised = subprocess.check_output(["gifsicle", "-O3"], input=unoptimised)
    assert Path("a.gif").stat().st_size < 0.95 * len(optimised)


def test_a_sheet_holds_the_frames_in_reading_order():
    lifegen("--size", "11x7", "--cell", 3, "--bare", "--frames", 5, "--columns", 3, "-o", "sheet.png")
    tiles = [model.picture(board, 3) for board in model.run(model.soup(11, 7), 4)]
    tiles.append(np.full_like(tiles[0], 255))
    assert np.array_equal(pillow_frames("sheet.png")[0], np.vstack([np.hstack(tiles[:3]), np.hstack(tiles[3:])]))


def test_a_sheet_of_many_chunks_is_one_picture():
    lifegen("--size", 600, "--cell", 1, "--bare", "--frames", 4, "--columns", 9, "-o", "sheet.png")
    tiles = [model.picture(board, 1) for board in model.run(model.soup(600, 600), 3)]
    assert np.array_equal(pillow_frames("sheet.png")[0], np.hstack(tiles))


def test_delays_carry_their_rounding_and_the_last_frame_is_held():
    lifegen("--size", 8, "--bare", "--cell", 1, "--frames", 91, "--hold", 70.5, "-o", "a.gif", "-o", "a.apng")
    gif, apng = durations_ms("a.gif"), durations_ms("a.apng")
    assert (sum(gif[:90]), set(gif[:90]), gif[90]) == (3000, {30, 40}, 70500)
    assert apng == pytest.approx([1000 / 30] * 90 + [70500])


@pytest.mark.parametrize("options, repeats, plays", [([], 0, 0), (["--plays", 1], None, 1), (["--plays", 3], 2, 3)])
def test_plays(options, repeats, plays):
    lifegen("--size", 8, "-n", 2, *options, "-o", "a.gif", "-o", "a.apng")
    with Image.open("a.gif") as gif, Image.open("a.apng") as apng:
        assert (gif.info.get("loop"), apng.info["loop"]) == (repeats, plays)


@pytest.mark.parametrize("arguments, cause", [
    ("--fps 51 -o a.gif", "50 frames a second"),
    ("--fps 120 -o a.apng", "90 frames a second"),
    ("--hold 656 -o a.gif", "655 seconds"),
    ("--size 33000x1 --cell 2 --bare -o a.gif", "65535"),
    ("--frames 100000 --columns 300 -o a.png", "sheet"),
])
def test_what_a_format_cannot_hold_is_refused(arguments, cause):
    assert cause in refused(*arguments.split())


def test_bytes_do_not_depend_on_threads():
    def saved(threads):
        lifegen("--size", 150, "--cell", 4, "-n", 30, "--threads", threads,
                "-o", "a.gif", "-o", "a.apng", "-o", "%d.png")
        return {path: path.read_bytes() for path in Path().iterdir()}
    assert saved(1) == saved(2) == saved(7)


@pytest.mark.parametrize("size, cell", [("401x901", 3), ("1007x2048", 1), ("65001x50", 1)])
def test_a_large_still_is_the_same_from_any_number_of_threads(size, cell):
    def saved(threads, name):
        lifegen("--size", size, "--cell", cell, "--bare", "--color-by", "trail", "--frames", 1, "--threads", threads,
                "-o", name)
        return Path(name).read_bytes()
    assert saved(1, "a.png") == saved(2, "a.png") == saved(7, "a.png")
    assert pillow_frames("a.png").tobytes() == saved(1, "a.rgb")


@pytest.mark.parametrize("name", ["a.gif", "a.apng", "a.png"])
def test_the_stored_command_makes_the_file_again(name):
    lifegen("gosper", "-n", 3, "--title", "«{gen}» 'é' $HOME " + "long " * 60, "-o", name)
    original = Path(name).read_bytes()
    command = json.loads(lifegen("info", name, "--json").stdout)["command"]
    Path(name).unlink()
    lifegen(*shlex.split(command)[1:])
    assert Path(name).read_bytes() == original


def test_the_statistics_equal_the_simulation():
    lifegen("--size", "30x20", "--density", 0.1, "-n", 8, "-o", "a.csv")
    boards = model.run(model.soup(30, 20, density=0.1), 8)
    lines = ["generation,population,births,deaths,x,y,width,height"]
    for generation, (before, board) in enumerate(zip(boards[:1] + boards, boards)):
        ys, xs = board.nonzero()
        counts = [board.sum(), (board > before).sum(), (board < before).sum()]
        lines.append(",".join(map(str, [generation, *counts, xs.min(), ys.min(), np.ptp(xs) + 1, np.ptp(ys) + 1])))
    assert Path("a.csv").read_text().splitlines() == lines


@pytest.mark.parametrize("extension", ["rle", "cells", "mc"])
def test_a_gzipped_pattern_holds_the_plain_one(extension):
    lifegen("acorn", "-n", 50, "-o", f"a.{extension}", "-o", f"a.{extension}.gz")
    assert gzip.decompress(Path(f"a.{extension}.gz").read_bytes()) == Path(f"a.{extension}").read_bytes()
