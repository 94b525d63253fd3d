"""Where outputs go, and what is left when a run fails."""
import os
import resource
import signal
import stat
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from command import LIFEGEN, attempt, lifegen, refused

SHORT = ["--size", "20", "--bare", "-n", "5"]
ENDLESS = ["--size", "200", "--cell", "2", "--bare", "-n", "9e7"]


def names():
    return sorted(os.listdir())


def saved(name):
    lifegen(*SHORT, "-o", name)
    content = Path(name).read_bytes()
    Path(name).unlink()
    return content


@contextmanager
def running(*arguments, **options):
    with subprocess.Popen([LIFEGEN, *arguments], stderr=subprocess.PIPE, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_for(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def has_open_draft(process):
    for descriptor in Path(f"/proc/{process.pid}/fd").iterdir():
        try:
            if os.readlink(descriptor).startswith(os.getcwd()):
                return True
        except FileNotFoundError:
            pass
    return False


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_leaves_only_the_old_files(number):
    for name in ("a.gif", "0.png"):
        Path(name).write_text("old")
    with running(*ENDLESS, "-o", "a.gif", "-o", "%d.png", "-o", "a.csv") as process:
        wait_for(lambda: has_open_draft(process))
        time.sleep(0.05)
        process.send_signal(number)
        assert process.wait(60) == -number
    assert {name: Path(name).read_text() for name in names()} == {"a.gif": "old", "0.png": "old"}


@pytest.mark.parametrize("threads", ["1", "3"])
@pytest.mark.parametrize("target", ["a FIFO that nobody opens", "a pipe that nobody reads"])
def test_a_blocked_run_can_be_interrupted(target, threads):
    os.mkfifo("fifo.rgb")
    output = ["-o", "fifo.rgb"] if "FIFO" in target else ["-o", "-", "--format", "rgb"]
    with running(*ENDLESS, "--threads", threads, *output, "-o", "a.csv", stdout=subprocess.PIPE) as process:
        wait_for(lambda: has_open_draft(process))
        time.sleep(0.1)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == -signal.SIGINT
    assert names() == ["fifo.rgb"]


def test_a_fifo_is_written_and_kept():
    expected = saved("a.gif")
    os.mkfifo("a.gif")
    with running(*SHORT, "-o", "a.gif") as process:
        time.sleep(0.05)
        assert Path("a.gif").read_bytes() == expected
        assert process.wait(60) == 0
    assert stat.S_ISFIFO(os.lstat("a.gif").st_mode)


def test_a_closed_pipe_ends_the_run():
    with running(*ENDLESS, "-o", "-", "--format", "rgb", "-o", "a.gif", stdout=subprocess.PIPE) as process:
        process.stdout.read(10)
        process.stdout.close()
        assert process.wait(60) == 1
        assert b"closed the pipe" in process.stderr.read()
    assert names() == []


@pytest.mark.parametrize("name", ["-", "/dev/stdout"])
def test_standard_output_is_piped_or_appended_to(name):
    expected = saved("a.csv")
    assert lifegen(*SHORT, "-o", name, "--format", "csv").stdout == expected
    Path("log").write_bytes(b"before\n")
    with open("log", "ab") as log:
        subprocess.run([LIFEGEN, *SHORT, "--quiet", "-o", name, "--format", "csv"], stdout=log, check=True)
    assert Path("log").read_bytes() == b"before\n" + expected


@pytest.mark.parametrize("name, link", [("a.gif", "a.gif"), ("%d.png", "2.png")])
def test_a_link_and_the_permissions_behind_it_are_kept(name, link):
    Path("real").write_text("old")
    Path("real").chmod(0o604)
    Path(link).symlink_to("real")
    lifegen(*SHORT, "-o", name)
    assert Path(link).is_symlink() and Path("real").stat().st_size > 50
    assert stat.S_IMODE(Path("real").stat().st_mode) == 0o604
    assert not list(Path().glob(".*"))


def test_a_new_file_follows_the_umask():
    lifegen(*SHORT, "-o", "a.gif", "-o", "%d.png", umask=0o027)
    assert {stat.S_IMODE(os.stat(name).st_mode) for name in names()} == {0o640}


def test_a_full_device_spares_the_other_outputs():
    Path("full.csv").symlink_to("/dev/full")
    Path("a.gif").write_text("old")
    assert "disk is full" in refused(*SHORT, "-o", "a.gif", "-o", "%d.png", "-o", "full.csv", status=1)
    assert Path("a.gif").read_text() == "old"


def test_a_file_size_limit_is_an_error_like_any_other():
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))
    assert "too large" in refused(*ENDLESS, "-o", "a.gif", status=1, preexec_fn=limit)


@pytest.mark.parametrize("locked", ["folder", "folder/a.gif"])
def test_what_is_read_only_is_refused_before_the_run(locked):
    Path("folder").mkdir()
    Path("folder/a.gif").write_text("old")
    Path(locked).chmod(0o555)
    without_root_powers = ["setpriv", "--bounding-set=-dac_override"] * (os.geteuid() == 0)
    result = subprocess.run([*without_root_powers, LIFEGEN, *ENDLESS, "-o", "folder/a.gif"], capture_output=True,
                            timeout=60)
    assert result.returncode == 1 and b"permission denied" in result.stderr
    assert Path("folder/a.gif").read_text() == "old"


@pytest.mark.parametrize("name, cause", [("missing/a.gif", "does not exist"), ("folder.gif", "is a folder")])
def test_a_bad_name_is_refused_before_the_run(name, cause):
    Path("folder.gif").mkdir()
    assert cause in refused(*ENDLESS, "-o", name)


def test_a_shorter_sequence_says_that_old_frames_remain():
    assert b"remain" not in lifegen(*SHORT, "-o", "f%03d.png").stderr
    assert b"remain, from f003.png" in attempt("--size", 9, "-n", 2, "-o", "f%03d.png").stderr
    assert names() == [f"f{number:03}.png" for number in range(6)]


def test_nothing_is_replaced_when_a_later_name_is_taken_by_a_folder():
    Path("a.gif").write_text("old")
    Path("4.png").mkdir()
    assert "4.png" in refused(*SHORT, "-o", "a.gif", "-o", "%d.png")
    assert Path("a.gif").read_text() == "old"


def test_a_sequence_spares_its_own_input():
    lifegen(*SHORT, "--cell", 1, "-o", "f1.png")
    assert "f1.png" in refused("f1.png", "-n", 3, "-o", "f%d.png")
