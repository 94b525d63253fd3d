"""The same command gives the same bytes whatever the threads, instruction set, locale, time zone or folder."""
import os
import re
import subprocess
from pathlib import Path

import pytest

from command import attempt, lifegen
from sweeps import contents

NAMES = ["a.mp4", "a.mov", "a.mkv", "a.webm", "a.html", "a.gif", "a.apng", "a.png", "a-%d.png", "a.y4m", "a.rgb",
         "a.rle", "a.cells", "a.mc", "a.rle.gz", "a.cells.gz", "a.mc.gz", "a.csv"]
SAVES = " ".join(f"--save {name}" for name in NAMES)
COMMANDS = [
    f"--size 150x90 --density 0.35 --cell 4 -n 12 --fps 12.5 --hold 0.5 {SAVES}",
    f"in.rle --start 200 --step 7 --frames 8 --view follow --color-by trail --graph --resolution 330x250 {SAVES}",
    "--size 1500x1100 --rule briansbrain --resolution 300x240 -n 5 --save a.gif --save a.mp4 --save a.csv",
    "--size 40 --rule bugs -n 5 --columns 3 --save a.png",
    "--size 60 -n 20 --max-size 60kB --save a.mp4 --save a.gif",
    "sweep --vary density=0.3..0.5:0.1 --vary rule=life,bz,W110 --size 40 -n 9 --cell 2 --save {rule}/{density}.gif "
    "--out .",
]


@pytest.fixture(scope="module")
def turkish(tmp_path_factory):
    """A locale with a decimal comma, in which the capital of i is not I."""
    folder = tmp_path_factory.mktemp("locales")
    subprocess.run(["localedef", "-i", "tr_TR", "-f", "ISO-8859-9", folder / "tr_TR"], check=True)
    return {"LOCPATH": str(folder), "LC_ALL": "tr_TR"}


def test_every_format_is_covered():
    listed = set(re.findall(r"^\S+", lifegen("list", "formats").stdout.decode(), re.MULTILINE))
    assert listed == {name.partition(".")[2] for name in NAMES}


@pytest.mark.parametrize("command", COMMANDS)
def test_the_surroundings_change_no_byte(command, turkish):
    has_avx2 = attempt("info", "block", "--cpu", "avx2").returncode == 0
    surroundings = [
        ("plain", "--threads 1", {"LC_ALL": "C", "TZ": "UTC"}),
        ("başka bir/klasör", "--threads 7 --cpu scalar", {**turkish, "TZ": "XYZ-13:45"}),
        ("third", "--threads 2" + " --cpu avx2" * has_avx2, {"LC_ALL": "C.UTF-8", "USER": "other", "NO_COLOR": "1"}),
    ]
    results = []
    for folder, options, environment in surroundings:
        Path(folder).mkdir(parents=True)
        Path(folder, "in.rle").write_text("bo$3bo$2o2b3o!")
        lifegen(*command.split(), *options.split(), cwd=folder, env={**os.environ, **environment})
        results.append(contents(folder))
    for other in results[1:]:
        assert other.keys() == results[0].keys()
        assert [name for name in other if other[name] != results[0][name]] == []
