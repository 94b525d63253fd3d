"""The commands in examples/sweeps, examples/ci and docs/sweeps.md."""
import os
import re
import subprocess
from pathlib import Path

import pytest

from command import BUILD, ROOT
from sweeps import column, contents

EXAMPLES = ROOT / "examples"


@pytest.fixture(autouse=True)
def installed(monkeypatch):
    monkeypatch.setenv("PATH", f"{BUILD}:{os.environ['PATH']}")
    Path("patterns").mkdir()
    Path("patterns/glider.rle").write_text("bo$2bo$3o!")
    Path("patterns/blinker.rle").write_text("3o!")


def run(*words):
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True).stdout


def test_gnu_parallel(monkeypatch):
    monkeypatch.setenv("PARALLEL_HOME", os.getcwd())
    assert "500 jobs, 0 run now" in run(EXAMPLES / "sweeps/parallel.sh")
    assert column("status") == ["ok"] * 500


def test_slurm_with_a_stand_in_for_sbatch(monkeypatch):
    Path("sbatch").write_text("""#!/bin/sh
        last=0
        for word; do case $word in --array=0-*) last=${word#*=0-};; --wrap=*) command=${word#*=};; esac; done
        for task in $(seq 0 "$last"); do SLURM_ARRAY_TASK_ID=$task sh -c "$command -n 9" || exit; done
        echo 1""")
    Path("sbatch").chmod(0o755)
    monkeypatch.setenv("PATH", f"{os.getcwd()}:{os.environ['PATH']}")
    assert "5000 jobs, 0 run now" in run(EXAMPLES / "sweeps/slurm.sh")


def test_ash_has_the_published_density():
    printed = run(EXAMPLES / "sweeps/ash-density.py", "--size", "512", "--seeds", "4", "--densities", "0.375,0.5")
    densities = [float(number) for number in re.findall(r"ash (0\.\d+)", printed)]
    assert densities == pytest.approx([0.0287] * 2, abs=0.0006)
    assert Path("ash-density.png").stat().st_size < 100_000


def test_the_makefile_renders_a_folder_once():
    assert run("make", "-f", EXAMPLES / "ci/Makefile").count("--save") == 2
    assert sorted(os.listdir("animations")) == ["blinker.gif", "glider.gif"]
    assert "--save" not in run("make", "-f", EXAMPLES / "ci/Makefile")


def test_the_folder_workflows_command():
    run("sh", "-c", re.search(r"run: (lifegen sweep .*)", (EXAMPLES / "ci/render-folder.yml").read_text())[1])
    assert {"blinker.gif", "glider.gif", "index.html"} <= contents("gallery").keys()


def test_the_matrix_workflows_commands(monkeypatch):
    workflow = (EXAMPLES / "ci/sweep-matrix.yml").read_text().replace("${{ strategy.job-total }}", "4")
    monkeypatch.setenv("SWEEP", re.search(r"SWEEP: (.*)", workflow)[1])
    share, finish = re.findall(r"run: (\$SWEEP.*)", workflow)
    for shard in "0123":
        run("sh", "-c", share.replace("${{ matrix.shard }}", shard))
    assert "400 jobs, 0 run now" in run("sh", "-c", finish)


def test_the_manuals_commands_pass_every_check():
    manual = (ROOT / "docs/sweeps.md").read_text().replace("\\\n", "")
    commands = re.findall(r"^lifegen sweep .*", manual, re.MULTILINE)
    assert commands
    for command in commands:
        assert run("sh", "-c", f"{command} --dry-run").startswith("lifegen ")
