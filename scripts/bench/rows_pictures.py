"""Colourings, cameras, cell sizes and titles."""
import os
from typing import Iterator

from measure import GOLLY, Bench, Measure, Row

METAPIXELS = GOLLY / "Patterns/HashLife/metapixel-galaxy.mc.gz"
SOUP = "--size 480x270 --cell 4"


def ffmpeg(bench: Bench, size: str, cell: int, frames: int, output: str, life: str = "") -> Measure:
    colors, pixels, saved = (":life_color=yellow:death_color=red", "yuv444p", "yuv420p") if output.endswith("mp4") \
        else ("", "gray", "gray")
    graph = (f"life=s={size}:ratio=0.5:seed=1:rate=30{colors}{life},format={pixels},"
             f"scale=iw*{cell}:ih*{cell}:flags=neighbor")
    return bench.run(f"ffmpeg -v error -y -f lavfi -i {graph} -frames:v {frames} -pix_fmt {saved} {output}", output)


def sizes(bench: Bench) -> Iterator[Row]:
    for size, cell, frames in [("802x454", 1, 60), ("302x170", 3, 60), ("182x106", 5, 60), ("61x37", 16, 60),
                               ("480x270", 8, 15)]:
        for output in ("a.gif", "a.mp4"):
            ours = bench.lifegen(f"--size {size} --seed 91 --cell {cell} --bare --frames {frames} -o {output}", output)
            yield Row(f"{output[2:].upper()}, {size} soup at {cell} px, {frames} frames", ours, "ffmpeg",
                      ffmpeg(bench, size, cell, frames, output))


def titles(bench: Bench) -> Iterator[Row]:
    for name, work in [("gun", "--size 80 --gosper --cell 8 --frames 300"), ("soup", f"{SOUP} --frames 100")]:
        for output in ("a.gif", "a.mp4"):
            yield Row(f"Titled {output[2:].upper()}, {name}", bench.lifegen(f"{work} -o {output}", output), "`--bare`",
                      bench.lifegen(f"{work} --bare -o {output}", output), target=1 / 1.3)


def colorings(bench: Bench) -> Iterator[Row]:
    work = f"{SOUP} --bare --frames 60"
    yield Row("MP4, `trail`, soup", bench.lifegen(f"{work} --color-by trail -o a.mp4", "a.mp4"), "ffmpeg `mold`",
              ffmpeg(bench, "480x270", 4, 60, "a.mp4", ":mold=10:mold_color=red:death_color=orange"), target=3)
    plain = bench.lifegen(f"{work} -o a.gif", "a.gif")
    for option in ["--color-by age", "--color-by trail", "--color-by change", "--color-by heat", "--grid"]:
        yield Row(f"GIF, `{option}`, soup", bench.lifegen(f"{work} {option} -o a.gif", "a.gif"), "plain", plain, None)


def cameras(bench: Bench) -> Iterator[Row]:
    """Painting is what 1080p adds to a thumbnail of the same run, and encoding is what H.264 adds to raw video."""
    for name, work in [
        ("metapixels", f"{METAPIXELS}"),
        ("a zoom out of metapixels", f"{METAPIXELS} --camera 0:0,0,200 --camera 100%:0,0,60000"),
        ("a zoom into Star Wars", "--rule starwars --size 2000 --camera 0:1000,1000,2000 --camera 100%:900,900,50"),
        ("a pan over a soup", "--size 1000 --camera 0:300,300,333 --camera 100%:700,600,333"),
    ]:
        # On one core, since the encoder has threads of its own.
        command = f"taskset -c {min(os.sched_getaffinity(0))} {bench.program('lifegen')} {work} --bare --frames 40"
        stepped = bench.run(f"{command} --resolution 32x18 -o /dev/null --format y4m")
        painted = bench.run(f"{command} --resolution 1080p -o /dev/null --format y4m")
        encoded = bench.run(f"{command} --resolution 1080p -o a.mp4")
        yield Row(f"Paint 1080p and convert to YUV, {name}", Measure(painted.seconds - stepped.seconds),
                  "H.264 on those frames", Measure(encoded.seconds - painted.seconds),
                  target=1 if name == "metapixels" else None)


def rows(bench: Bench) -> Iterator[Row]:
    for group in (sizes, titles, colorings, cameras):
        yield from group(bench)
