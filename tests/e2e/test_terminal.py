"""The terminal player, run from a shell in tmux."""
import re
import shlex
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import pytest

import model
from command import LIFEGEN


class Pane:
    def __init__(self, socket):
        self.socket = socket

    def tmux(self, *arguments):
        return subprocess.run(["tmux", "-u", "-f", "/dev/null", "-S", self.socket, *map(str, arguments)], check=True,
                              capture_output=True).stdout.decode()

    def press(self, *keys):
        self.tmux("send-keys", *keys)

    def type(self, line):
        self.press("-l", line)
        self.press("Enter")

    def play(self, arguments, before=""):
        self.type(f"{before} {shlex.quote(str(LIFEGEN))} {arguments}")

    def wait_for(self, pattern):
        deadline = time.monotonic() + 60
        while not re.search(pattern, text := self.tmux("capture-pane", "-p"), re.MULTILINE):
            assert time.monotonic() < deadline, text
            time.sleep(0.01)
        return text

    def assert_restored(self):
        self.type("stty -g | cmp - modes && echo same-$?")
        self.wait_for("same-0")
        assert self.tmux("display", "-p", "#{alternate_on}#{cursor_flag}#{wrap_flag}").strip() == "011"


@pytest.fixture
def pane():
    # A socket's path must be short. Unlike bash, sh leaves the terminal's modes as a program left them.
    with tempfile.TemporaryDirectory() as folder:
        pane = Pane(Path(folder) / "tmux")
        pane.tmux("new-session", "-d", "-x", 80, "-y", 24, "-c", Path.cwd(), "env -u NO_COLOR PS1='> ' sh")
        pane.type("ulimit -c 0; stty -g >modes; echo ready-$?")
        pane.wait_for("ready-0")
        yield pane
        pane.tmux("kill-server")


def trimmed(board):
    rows, columns = np.nonzero(board)
    return board[rows.min():rows.max() + 1, columns.min():columns.max() + 1].astype(int)


def marks(text, characters):
    return np.array([[character in characters for character in line.ljust(200)] for line in text.splitlines()[:-1]])


def test_ascii_steps_by_key(pane):
    boards = model.run(model.soup(30, 20), 2)
    pane.play("--size 30x20 --style ascii --paused")
    for generation, key in enumerate(["n", "Enter", "q"]):
        text = pane.wait_for(f"^{generation} generation +{boards[generation].sum()} alive +paused")
        assert np.array_equal(trimmed(marks(text, "#")), trimmed(boards[generation]))
        pane.press(key)
    pane.wait_for("ready-0")
    pane.assert_restored()


def test_emoji(pane):
    pane.play("--size 12x9 --style emoji --paused")
    lines = [line.replace(" ", "") for line in pane.wait_for("paused  ").splitlines()[:-1] if line]
    assert lines == ["".join("⬜⬛"[cell] for cell in row) for row in model.soup(12, 9)]


def test_half_blocks_have_the_chosen_colors(pane):
    pane.play("--size 20x14 --colors navy,gold --paused")
    pane.wait_for("paused  ")
    pane.press("n")
    pane.wait_for("^1 generation")
    pen, pixels = {}, []
    for layer, color, character in re.findall(r"\x1b\[([34])(?:8;2;([\d;]+)|9)m|\x1b\[\d*m|([ ▀▄█])",
                                              pane.tmux("capture-pane", "-peN", "-E", 22)):
        pen[layer] = color
        if character:
            pixels.append([pen.get("3" if character in inked else "4") for inked in ("▀█", "▄█")])
    pairs = model.step(model.soup(20, 14))
    colors = np.array(["0;0;128", "255;215;0"])
    assert [pixel for pair in pixels for pixel in pair if pixel] == \
        colors[pairs.reshape(7, 2, 20).transpose(0, 2, 1).ravel()].tolist()


def test_no_color(pane):
    pane.play("--size 20x14 --paused", before="NO_COLOR=1")
    text = pane.wait_for("paused  ")
    board = np.stack([marks(text, "▀█"), marks(text, "▄█")], 1).reshape(-1, 200)
    assert np.array_equal(trimmed(board), model.soup(20, 14))
    assert "\x1b" not in pane.tmux("capture-pane", "-pe")


def test_it_plays_on_and_changes_speed(pane):
    pane.play("glider --style ascii")
    pane.wait_for("30 fps")
    pane.press("-")
    pane.wait_for("15 fps")
    pane.press(*"+" * 7)
    pane.wait_for(r"^\d{4,} generation .* 1920 fps")
    pane.press("Space")
    assert "#" in pane.wait_for("paused"), "the view keeps up with the glider"


def test_a_loop_goes_round(pane):
    pane.play("blinker --loop --style ascii --paused --title g{gen}")
    for generation in (0, 1, 0, 1):
        pane.wait_for(f"^g{generation} ")
        pane.press("n")


def test_a_length_ends_it_and_leaves_the_last_frame(pane):
    pane.play("--size 30x12 -n 5 --style ascii; echo status-$?")
    text = pane.wait_for("^5 generation\nstatus-0")
    assert np.array_equal(trimmed(marks(text, "#")), trimmed(model.run(model.soup(30, 12), 5)[-1]))
    pane.assert_restored()


def test_a_large_board_is_reduced_until_the_window_grows(pane):
    board = model.soup(140, 40, density=0.05)
    pane.play("--size 140x40 --density 0.05 --style ascii --paused")
    reduced = board.reshape(20, 2, 70, 2).max((1, 3))
    assert np.array_equal(trimmed(marks(pane.wait_for("1:2"), "#")), trimmed(reduced))
    pane.press("z", *["Left", "Up"] * 6)
    corner = "".join(" #"[cell] for cell in board[0, :80]).rstrip()
    pane.wait_for(rf"\A{corner}\n")
    pane.press("z")
    pane.wait_for("1:2")
    pane.tmux("resize-window", "-x", 150, "-y", 45)
    assert np.array_equal(trimmed(marks(pane.wait_for(r"paused  \|"), "#")), trimmed(board))


def test_only_changes_are_sent(pane):
    pane.play("block --size 40 --place blinker@3,3 --paused")
    pane.wait_for("paused  ")
    pane.tmux("pipe-pane", f"cat >{Path.cwd()}/sent")
    pane.press("n")
    deadline = time.monotonic() + 60
    while not (Path("sent").exists() and b"1 generation" in Path("sent").read_bytes()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    assert Path("sent").stat().st_size < 300


@pytest.mark.parametrize("key", ["C-c", "C-\\"])
def test_a_signal_restores_the_terminal(pane, key):
    pane.play("")
    pane.wait_for("30 fps")
    pane.press(key)
    pane.wait_for("ready-0")
    pane.assert_restored()


def test_suspend_and_resume(pane):
    pane.play("--style ascii --paused")
    before = pane.wait_for("paused  ")
    pane.press("C-z")
    pane.wait_for("Stopped")
    pane.assert_restored()
    pane.type("fg")
    assert pane.wait_for("paused  ") == before
    pane.press("n")
    pane.wait_for("^1 generation")


def test_keys_work_when_the_pattern_was_piped(pane):
    pane.play("- --paused", before="echo '3o!' |")
    pane.wait_for("^0 generation +3 alive")
    pane.press("n")
    pane.wait_for("^1 generation")
