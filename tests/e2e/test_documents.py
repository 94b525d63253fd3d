"""The README's commands and the example scripts run, and the docs' links lead somewhere."""
import os
import re
import subprocess
from pathlib import Path

import pytest

from command import BUILD, ROOT

ENVIRONMENT = {**os.environ, "PATH": f"{BUILD}:{os.environ['PATH']}"}
TESTS = "".join(path.read_text() for path in (ROOT / "tests").rglob("test_*.py") if path.name != Path(__file__).name)
# An example with a test of its own is named there.
SCRIPTS = [path.name for path in sorted((ROOT / "examples").glob("*.sh")) if path.name not in TESTS]


def test_the_readmes_commands_run():
    commands = "".join(re.findall(r"```sh\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL))
    printed = subprocess.check_output(["bash", "-ec", commands], env=ENVIRONMENT, text=True)
    assert "generation 5206 with 633 cells" in printed and "lifegen --size 80 --gosper --save gosper.mp4" in printed
    assert all(Path(name).stat().st_size for name in re.findall(r"--save (\S+)", commands))


@pytest.mark.parametrize("script", SCRIPTS)
def test_an_example_script_makes_its_files(script):
    shortened = {"FRAMES": "12", "RESOLUTION": "320x180"}
    subprocess.run([ROOT / "examples" / script], env={**ENVIRONMENT, **shortened}, check=True)
    assert os.listdir() and all(path.stat().st_size for path in Path().iterdir())


def test_links_lead_somewhere():
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    links = [(page, target) for page in pages for target in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text())]
    assert len(links) > 20
    assert [(page.name, target) for page, target in links if not (page.parent / target).exists()] == []


def test_the_committed_images_stay_small():
    assert sum(path.stat().st_size for path in (ROOT / "docs/images").iterdir()) < 3_000_000
