"""Sweeps, against GNU parallel running one process a job."""
import shutil
from typing import Iterator

from measure import Bench, Measure, Row

STATISTICS = "--size 64 -n 2000"
GIFS = "--size 64 --frames 100 --cell 4 --bare --save {seed}.gif"
FFMPEG = ("ffmpeg -nostdin -v error -y -f lavfi -i life=s=64x64:seed={}:ratio=0.5:r=30 -frames:v 100 "
          "-vf format=gray,scale=256:256:flags=neighbor -pix_fmt gray peer-{}.gif")
PEER_SHARE = 10  # a peer runs one job in this many, since its time is the same for each


def sweep(bench: Bench, count: int, options: str, output: str = "", runs: int = 3) -> Measure:
    """The best of several, each from an empty folder so that nothing is resumed."""
    words = [str(bench.build / "lifegen"), "sweep", "--vary", f"seed=1..{count}", "--out", "runs", *options.split()]
    measures = []
    for _ in range(runs):
        shutil.rmtree(bench.folder / "runs", ignore_errors=True)
        measures.append(bench.run_once(words, output))
    return min(measures, key=lambda measure: measure.seconds)


def scaled(measure: Measure, factor: int) -> Measure:
    return Measure(measure.seconds * factor, measure.peak_bytes, measure.file_bytes * factor)


def parallel(bench: Bench, count: int, command: str, output: str = "") -> Measure:
    """GNU parallel's own start-up is counted once."""
    seeds = " ".join(map(str, range(1, count // PEER_SHARE + 1)))
    start_up = bench.run("parallel --will-cite true ::: 1", budget_seconds=0.3).seconds
    measure = scaled(bench.run(f"parallel --will-cite {command} ::: {seeds}", output, budget_seconds=0), PEER_SHARE)
    measure.seconds -= start_up * (PEER_SHARE - 1)
    return measure


def rows(bench: Bench) -> Iterator[Row]:
    yield Row("sweep: 200 GIFs of 64² soups, 100 frames at 4 px", sweep(bench, 200, GIFS, "runs/*.gif"),
              "parallel ffmpeg", parallel(bench, 200, FFMPEG, "peer-*.gif"), 20)

    sweep(bench, 1000 // PEER_SHARE, "--size 64 --save {seed}.rle", runs=1)
    bgolly = parallel(bench, 1000, "bgolly -q -q -m 2000 runs/{}.rle")
    statistics = sweep(bench, 1000, STATISTICS, runs=5)
    yield Row("sweep: 1,000 soups of 64², 2,000 generations, statistics", statistics, "parallel bgolly", bgolly, 100)
    yield Row("sweep: the same with --no-reports", sweep(bench, 1000, f"{STATISTICS} --no-reports"),
              "parallel bgolly", bgolly, 100)
    yield Row("sweep: 10,000 such soups", sweep(bench, 10_000, STATISTICS),
              f"10 × 1,000 (in {statistics.peak_bytes / 1e6:.1f} MB)", scaled(statistics, 10), 0.95)
    yield Row("sweep: those 10,000 again, all resumed",
              bench.lifegen(f"sweep --vary seed=1..10000 {STATISTICS} --out runs"), "10 × 1,000",
              scaled(statistics, 10), None)

    for name, count, options in ("200 GIFs", 200, GIFS), ("5,000 soups", 5000, STATISTICS):
        yield Row(f"sweep: {name}, --jobs 2", sweep(bench, count, f"{options} --jobs 2", runs=2),
                  "--jobs 1", sweep(bench, count, f"{options} --jobs 1", runs=2), 1.8)
