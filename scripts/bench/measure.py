"""What every benchmark row is made of: timed processes and their comparison."""
import shlex
import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Optional

GOLLY = Path("/usr/share/golly")


@dataclass
class Measure:
    seconds: float
    peak_bytes: int = 0
    file_bytes: int = 0
    stdout: str = ""


@dataclass
class Row:
    name: str
    ours: Measure
    peer_name: str
    peer: Measure
    target: Optional[float] = 2.0  # the least speed ratio; None where the "peer" is only the plain case
    size_target: Optional[float] = None  # the greatest ratio of file sizes

    @property
    def ratio(self) -> float:
        return self.peer.seconds / self.ours.seconds


def mean_row(name: str, rows: list[Row], peer_name: str, target: float) -> Row:
    return Row(name, Measure(statistics.geometric_mean(row.ours.seconds for row in rows)), peer_name,
               Measure(statistics.geometric_mean(row.peer.seconds for row in rows)), target)


@dataclass
class Bench:
    """Runs commands in a scratch folder."""
    build: Path
    folder: Path

    def run(self, command: str, output: str = "", budget_seconds: float = 1.5) -> Measure:
        """The best of as many runs as start within the budget, up to nine. `output` globs the files to weigh.

        Given any budget, a quick command gets three, since a first run may wait for a virtual machine's memory.
        """
        words = shlex.split(command)
        deadline = time.perf_counter() + budget_seconds
        runs = [self.run_once(words, output)]
        least = 3 if budget_seconds and runs[0].seconds < 0.7 else 1
        while len(runs) < least or (len(runs) < 9 and time.perf_counter() < deadline):
            runs.append(self.run_once(words, output))
        return min(runs, key=lambda measure: measure.seconds)

    def lifegen(self, arguments: str, output: str = "") -> Measure:
        return self.run(f"{self.program('lifegen')} {arguments}", output)

    def program(self, name: str) -> str:
        return shlex.quote(str(self.build / name))

    def run_once(self, words: list[str], output: str) -> Measure:
        for path in self.files(output):
            path.unlink()
        # A child of this process would report Python's own memory as its peak, so a small program starts it.
        result = subprocess.run([self.build / "scripts/bench/stopwatch", *words], cwd=self.folder, text=True,
                                stdin=subprocess.DEVNULL, capture_output=True)
        if result.returncode:
            raise RuntimeError(f"{shlex.join(words)} failed: {result.stderr}")
        seconds, peak_bytes = result.stderr.split()[-2:]
        file_bytes = sum(path.stat().st_size for path in self.files(output))
        return Measure(float(seconds), int(peak_bytes), file_bytes, result.stdout)

    def files(self, pattern: str) -> list[Path]:
        return [path for path in self.folder.glob(pattern) if path.is_file()] if pattern else []
