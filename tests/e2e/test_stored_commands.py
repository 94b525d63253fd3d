"""Every media file carries the command that makes it again."""
import json
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from command import BUILD, ROOT, in_little_memory, lifegen, refused

WIRE = "@RULE Wire\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:rotate4\n0,1,0,0,0,1\n"


def stored(path):
    return json.loads(lifegen("info", path, "--json").stdout)


def assert_remakes(path, *inputs):
    """In an empty folder, through a real shell."""
    command = stored(path)["command"]
    Path("again").mkdir()
    for name in inputs:
        shutil.copy(name, "again")
    subprocess.run(["bash", "-c", command], cwd="again", check=True,
                   env={**os.environ, "PATH": f"{BUILD}:{os.environ['PATH']}"})
    assert Path("again", Path(path).name).read_bytes() == Path(path).read_bytes(), command
    assert len(os.listdir("again")) == 1 + len(inputs)
    shutil.rmtree("again")
    return command


@pytest.fixture(autouse=True)
def private_folder(scratch_folder):
    Path("private").mkdir()
    Path("private/ship.rle").write_text(
        "#CXRLE Pos=-3,2 Gen=7\n#N A <ship>\nx = 3, y = 3, rule = B36/S23:T20,18\nbo$2bo$3o!")
    Path("private/open.cells").write_text("!secret\n.O\n..O\nOOO\n")
    Path("private/Wire.rule").write_text(WIRE)


@pytest.mark.parametrize("extension", ["gif", "apng", "png", "mp4", "mov", "mkv", "webm", "html"])
def test_each_format_is_made_again_without_its_pattern_file(extension):
    lifegen("private/ship.rle", "-n", 5, "--title", "{name} $(touch x) 'é' {gen}", "--threads", 2, "--json",
            "--save", f"private/a.{extension}", "--save", "other.gif")
    assert "private" not in assert_remakes(f"private/a.{extension}")
    assert b"private" not in Path(f"private/a.{extension}").read_bytes()


@pytest.mark.parametrize("options", [
    "--seed random --density 0.3 -n 3",
    "private/open.cells --loop",
    "private/open.cells --size 12 --edge klein --place private/open.cells@0,0:rot90 -n 3",
    "--place private/open.cells@-4,9 --place block@0,0 --title {name} -n 3",
    "--place private/open.cells@4,9 --seed 3 --title {name} -n 3",
    "'x = 3, y = 1, rule = B2/S\n3o!' -n 3",
    "acorn --start 9 --step 1..9 --duration 0.2",
    "r-pentomino --size 20",
    "r-pentomino -n 40 --pad 3 --resolution 320x200",
    "glider --view follow -n 9",
    "--size 12 --color-by trail",
    "--size 30 --graph --until settled --step 20",
    "--rule W30 --size 21x10",
])
def test_an_animation_and_a_still_from_one_run_are_each_made_again(options):
    lifegen(*shlex.split(options), "--save", "a.gif", "--save", "a.png")
    assert "private" not in assert_remakes("a.gif") + assert_remakes("a.png")


def test_options_that_cannot_change_a_file_are_left_out():
    lifegen("--gosper", "--size=80x80", "--frames=3", "--step=5", "--fps=10", "--plays=2", "--quality=best",
            "--cpu=scalar", "--quiet", "--rule-path=private", "--name=x", "-oa.png", "-oa.gif")
    assert stored("a.png")["command"] == "lifegen --size 80 --gosper --generations 10 --save a.png"
    assert lifegen("info", "a.gif").stdout == (
        b"lifegen --size 80 --gosper --frames 3 --step 5 --fps 10 --plays 2 --save a.gif\n")


@pytest.mark.parametrize("extension", ["png", "gif", "mp4", "html"])
def test_a_piped_file_gives_its_command(extension):
    lifegen("--size", 9, "-n", 1, "--save", f"a.{extension}")
    piped = lifegen("info", "-", stdin=Path(f"a.{extension}").read_bytes())
    assert piped.stdout == f"lifegen --size 9 --generations 1 --save a.{extension}\n".encode()


def test_a_piped_pattern_is_still_described():
    assert json.loads(lifegen("info", "-", "--json", stdin=b"OOO\n").stdout)["period"] == 2


def test_a_pattern_from_standard_input_is_kept():
    Path("a.gif").write_bytes(lifegen("-", "-n", 2, "--save", "-", "--format", "gif", stdin=b"OOO\n").stdout)
    assert lifegen(*shlex.split(stored("a.gif")["command"])[1:]).stdout == Path("a.gif").read_bytes()


def test_large_patterns_and_rule_files_are_named_with_a_hash():
    lifegen("--size", 200, "--save", "private/big.rle")
    lifegen("private/big.rle", "--rule", "private/Wire.rule", "-n", 1, "--save", "a.gif")
    command = assert_remakes("a.gif", "private/big.rle", "private/Wire.rule")
    assert command.startswith("lifegen big.rle --rule Wire.rule")
    assert re.fullmatch(r"big.rle crc32:\w{8}, Wire.rule crc32:\w{8}", stored("a.gif")["inputs"])


def test_a_budget_is_part_of_the_command():
    lifegen("-n", 20, "--max-size", "30kB", "--save", "a.gif")
    assert "--max-size 30000" in assert_remakes("a.gif")


def test_a_video_without_a_command_is_not_taken_for_a_pattern():
    lifegen("-n", 1, "--save", "a.y4m")
    assert "carries no command" in refused("info", "a.y4m")


def test_a_chunk_that_claims_gigabytes_is_bad_input():
    path = ROOT / "tests/fuzz/seeds/pattern/long-chunk.png"
    assert "memory" not in refused("info", path, preexec_fn=in_little_memory)
