"""Video and the .html player."""
import sys
from pathlib import Path
from typing import Iterator

from measure import Bench, Measure, Row

GUN = "--size 80 --gosper --cell 8"
SOUP = "--size 480x270 --cell 4"
SOUP_SOURCE = "s=480x270:ratio=0.5:seed=420"


def gun_source(bench: Bench) -> str:
    """ffmpeg takes a space for a dead cell, and centres the file's lines on the board."""
    bench.lifegen("gosper -o gun.cells")
    lines = [line for line in (bench.folder / "gun.cells").read_text().splitlines() if not line.startswith("!")]
    (bench.folder / "gun.txt").write_text("\n".join(lines).replace(".", " ") + "\n")
    return "f=gun.txt:s=80x80"


def ffmpeg(bench: Bench, source: str, cell: int, frames: int, output: str) -> Measure:
    graph = (f"life={source}:rate=30:life_color=yellow:death_color=red,format=yuv444p,"
             f"scale=iw*{cell}:ih*{cell}:flags=neighbor")
    return bench.run(f"ffmpeg -v error -y -f lavfi -i {graph} -frames:v {frames} -pix_fmt yuv420p {output}", output)


def videos(bench: Bench) -> Iterator[Row]:
    gun = gun_source(bench)
    # ffmpeg takes a minute for the large soup as WebM, so one row has a smaller board and one has fewer frames.
    for name, work, source, cell, frames, output, target, size_target in [
        ("MP4, gun", GUN, gun, 8, 300, "a.mp4", 5, 0.8),
        ("MP4, soup", SOUP, SOUP_SOURCE, 4, 300, "a.mp4", 5, 0.8),
        ("WebM, gun", GUN, gun, 8, 300, "a.webm", 3, 1),
        ("WebM, 128x72 soup", "--size 128x72 --cell 4", "s=128x72:ratio=0.5:seed=420", 4, 300, "a.webm", 3, 1),
        ("WebM, soup", SOUP, SOUP_SOURCE, 4, 40, "a.webm", 3, 1),
        ("MKV, 4K soup", "--size 960x540 --cell 4 --seed 5", "s=960x540:ratio=0.5:seed=5", 4, 10, "a.mkv", 2, None),
        ("MP4, 107x71 soup at 8 px", "--size 107x71 --cell 8 --seed 5", "s=107x71:ratio=0.5:seed=5", 8, 200, "a.mp4", 2,
         None),
        ("MOV, 151x97 soup at 6 px", "--size 151x97 --cell 6 --seed 5", "s=151x97:ratio=0.5:seed=5", 6, 60, "a.mov", 2,
         None),
        ("WebM, 107x71 soup at 6 px", "--size 107x71 --cell 6 --seed 5", "s=107x71:ratio=0.5:seed=5", 6, 30, "a.webm",
         2, None),
        ("Y4M, soup", SOUP, SOUP_SOURCE, 4, 60, "a.y4m", 2, None),
    ]:
        yield Row(f"{name}, {frames} frames", bench.lifegen(f"{work} --bare --frames {frames} -o {output}", output),
                  "ffmpeg", ffmpeg(bench, source, cell, frames, output), target, size_target)


def qualities(bench: Bench) -> Iterator[Row]:
    work = "--size 160x120 --cell 4 --seed 5 --frames 100 -o a.mp4"
    balanced = bench.lifegen(work, "a.mp4")
    for quality in ("fast", "small", "best"):
        yield Row(f"MP4, `--quality {quality}`", bench.lifegen(f"{work} --quality {quality}", "a.mp4"), "`balanced`",
                  balanced, None)


def pages(bench: Bench) -> Iterator[Row]:
    script = Path(__file__).with_name("jshtml.py")
    for name, work in [("gun", "--size 80 --gosper"), ("120x120 soup", "--size 120 --seed 5"),
                       ("480x270 soup", "--size 480x270")]:
        run = f"{work} --frames 50"
        bench.lifegen(f"{run} --bare --cell 1 -o boards.apng")
        yield Row(f"HTML, {name}, 50 frames", bench.lifegen(f"{run} -o a.html", "a.html"), "matplotlib `to_jshtml`",
                  bench.run(f"{sys.executable} {script} boards.apng a.html", "a.html"), size_target=0.1)


def rows(bench: Bench) -> Iterator[Row]:
    for group in (videos, qualities, pages):
        yield from group(bench)
