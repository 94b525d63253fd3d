"""Help, bad usage, interrupts and the progress bar."""
import os
import pty
import re
import resource
import shlex
import signal
import subprocess
from pathlib import Path

import pytest

from command import LIFEGEN, attempt, in_little_memory, lifegen, refused


@pytest.mark.parametrize("arguments, cause", [
    ("--szie 5 -o a.gif", "did you mean --size?"),
    ("-z", "unknown option -z"),
    ("--size", "--size needs a value"),
    ("--loop=1", "--loop takes no value"),
    ("--size 0 -o a.gif", "--size 0"),
    ("--size 1e9 -o a.gif", "1000000000"),
    ("--density 2 -o a.gif", "from 0 to 1"),
    ("--edge tours -o a.gif", "did you mean torus?"),
    ("--cmap autum -o a.gif", "did you mean autumn?"),
    ("-o a.gfi", "did you mean gif?"),
    ("missing.rle -o a.gif", "missing.rle"),
    ("-o no/a.gif", "no"),
    ("glider a.gif", "--save"),
    ("glider", "--save"),
    ("-o -", "--format"),
    ("-o a.mp4 --format gif", "contradicts"),
    ("-o a.gif -o ./a.gif", "two outputs"),
    ("-o - --format gif --json", "standard output"),
    ("-o a.gif --fps 60 --start 1e15", "50"),
    ("-o a.png --size 3000 --cell 4000 -n 1e15", "pixels"),
    ("-o a.gif -n 1e9", "--step"),
    ("glider -o a.rle -n 2^62 --start 2^62", "last that can be counted"),
    ("glider --seed 1 -o a.gif", "--seed cannot go with a pattern"),
    ("-n 5 --frames 5 -o a.gif", "--generations cannot go with --frames"),
    ("-n 5 --step 1..4 -o a.gif", "growing step"),
    ("--size 5 --size 6 -o a.gif", "given already"),
    ("--size 5 --rule B3/S23:T8,8 -o a.gif", "contradicts"),
    ("--bare --title x -o a.gif", "--title cannot go with --bare"),
    ("--vary seed=1 -o a.gif", "lifegen sweep"),
    ("info glider --fps 3", "does not take --fps"),
    ("list rule", "did you mean rules?"),
])
def test_bad_usage_gets_one_line_and_spares_the_old_file(arguments, cause):
    Path("a.gif").write_text("old")
    assert cause in refused(*shlex.split(arguments))
    assert Path("a.gif").read_text() == "old"


@pytest.mark.parametrize("arguments", [
    "--size 2e7x1 -o a.rle", "--size 1e7 -o a.rle", "--size 1e9 --edge open -o a.rle", "--size 100 --cell 700 -o a.gif",
    "--size 100 --cell 200 -o a.mp4", "--size 100 --cell 170 --bare -o a.html", "--resolution 65535x65535 -o a.png",
    "-n 1e6 --columns 100 -o a.png", "--frames 1e9 -o a.csv", "--duration 1e6 -o a.gif",
])
def test_a_run_past_a_limit_is_refused_in_little_memory(arguments):
    assert refused(*arguments.split(), preexec_fn=in_little_memory).startswith("lifegen: ")


def test_an_input_is_never_saved_over():
    Path("g.rle").write_text("3o!")
    Path("link.rle").symlink_to("g.rle")
    assert "would replace the input" in refused("g.rle", "--save", "link.rle")
    assert "would replace the input" in refused("--place", "g.rle@0,0", "--save", "./g.rle")
    with open("g.rle") as file:
        assert subprocess.run([LIFEGEN, "-", "--save", "g.rle"], stdin=file).returncode == 2
    assert Path("g.rle").read_text() == "3o!"


def test_the_short_help_fits_a_screen_and_its_examples_run():
    lines = lifegen("-h").stdout.decode().splitlines()
    assert lines[0] == "Examples:" and len(lines) <= 23 and max(map(len, lines)) < 80
    for example in lines[1:lines.index("")]:
        lifegen(*shlex.split(example, comments=True)[1:])


def test_every_option_in_the_long_help_is_known():
    text = lifegen("--help").stdout.decode()
    assert max(map(len, text.splitlines())) < 80
    options = re.findall(r"^  (?:-\w, )?(--[a-z-]+)", text, re.MULTILINE)
    assert len(options) > 50
    for option in options:
        assert b"unknown" not in attempt(option).stderr


def test_every_listed_name_is_accepted():
    def names(topic):
        return {line.split()[0] for line in lifegen("list", topic).stdout.decode().splitlines()}

    assert "gosper" in names("patterns") and "viridis" in names("cmaps") and "bz" in names("rules")
    for extension in names("formats"):
        lifegen("--size", 8, "-n", 1, "--save", f"a.{extension}")


def test_a_failed_write_to_standard_output_is_an_error():
    with open("/dev/full", "w") as full:
        assert subprocess.run([LIFEGEN, "info", "block"], stdout=full).returncode == 1


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_the_progress_bar_estimates_and_a_signal_ends_the_run_cleanly(number):
    Path("a.gif").write_text("old")
    terminal, device = pty.openpty()
    process = subprocess.Popen([LIFEGEN, "--size", "300", "-n", "1e9", "--step", "1e4", "--save", "a.gif"],
                               stderr=device, env={**os.environ, "TERM": "xterm"})
    os.close(device)
    shown = b""
    while not re.search(rb"rendering \[[#-]+\] \d+%, .* left", shown):
        shown += os.read(terminal, 1000)
    process.send_signal(number)
    assert process.wait(timeout=60) == -number
    os.close(terminal)
    assert os.listdir() == ["a.gif"] and Path("a.gif").read_text() == "old"


def test_a_file_size_limit_is_a_failed_run():
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))

    assert "a.gif" in refused("--save", "a.gif", status=1, preexec_fn=limit)
