"""Runs the built program."""
import os
import resource
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("LIFEGEN_BUILD", ROOT / "build"))
LIFEGEN = BUILD / "lifegen"
GOLLY = Path("/usr/share/golly")


def in_little_memory():
    """A sanitizer reserves terabytes as it starts, so its builds go without the limit."""
    if b"san_init" not in LIFEGEN.read_bytes():
        resource.setrlimit(resource.RLIMIT_DATA, (128 << 20, 128 << 20))


def attempt(*arguments, stdin=b"", timeout=120, **options):
    return subprocess.run([LIFEGEN, *map(str, arguments)], input=stdin, capture_output=True, timeout=timeout, **options)


def lifegen(*arguments, **options):
    """Expects success. The result's stdout and stderr are bytes."""
    result = attempt(*arguments, **options)
    assert result.returncode == 0, result.stderr.decode(errors="replace")
    return result


def refused(*arguments, status=2, **options):
    """Expects one line of error and no new file, and returns the line."""
    before = sorted(Path().rglob("*"))
    result = attempt(*arguments, **options)
    lines = result.stderr.decode().splitlines()
    assert (result.returncode, len(lines)) == (status, 1), result.stderr
    assert sorted(Path().rglob("*")) == before
    return lines[0]
