"""GIF, APNG and PNG against ffmpeg's `life` source, which starts from the same cells, and against gifsicle."""
from dataclasses import dataclass, replace
from typing import Iterator, Optional

from measure import Bench, Measure, Row


@dataclass
class Work:
    name: str
    start: str
    width: int
    height: int
    cell_px: int
    frames: int

    def ours(self, bench: Bench, output: str, look: str = "--bare") -> Measure:
        return bench.lifegen(f"{self.start} --size {self.width}x{self.height} --cell {self.cell_px} {look} "
                             f"--frames {self.frames} -o ours{output}", "ours*")

    def ffmpeg(self, bench: Bench, output: str) -> Measure:
        bench.run_once([str(bench.build / "lifegen"), *self.start.split(), "--size", f"{self.width}x{self.height}",
                        "-o", "start.cells"], "")
        rows = [row for row in (bench.folder / "start.cells").read_text().splitlines() if not row.startswith("!")]
        (bench.folder / "start.txt").write_text("".join(row.replace(".", " ") + "\n" for row in rows))
        return bench.run(f"ffmpeg -v error -f lavfi -i life=f=start.txt:s={self.width}x{self.height}:r=30,format=gray,"
                         f"scale={self.width * self.cell_px}:{self.height * self.cell_px}:flags=neighbor "
                         f"-frames:v {self.frames} -pix_fmt gray peer{output}", "peer*")

    def label(self, kind: str) -> str:
        return f"{kind}: {self.name} {self.width}×{self.height} at {self.cell_px} px, {self.frames} frames"


GUN = Work("gun", "--gosper", 80, 80, 8, 300)
SOUP = Work("soup", "--seed 420", 480, 270, 4, 300)
UNTUNED = [
    Work("soup", "--seed 1", 1001, 703, 1, 30),
    Work("soup", "--seed 2", 211, 157, 3, 60),
    Work("thin soup", "--seed 3 --density 0.1", 173, 99, 5, 60),
    Work("soup", "--seed 4", 240, 135, 16, 6),
]


def gif_row(bench: Bench, work: Work, target: float, size_target: float) -> Row:
    peer = work.ffmpeg(bench, ".gif")
    peer.file_bytes = bench.run("gifsicle -O3 peer.gif -o small.gif", "small.gif", budget_seconds=0).file_bytes
    return Row(work.label("GIF"), work.ours(bench, ".gif"), "ffmpeg; size: gifsicle -O3", peer, target, size_target)


def ffmpeg_row(bench: Bench, work: Work, kind: str, output: str, target: float, size_target: Optional[float]) -> Row:
    return Row(work.label(kind), work.ours(bench, output), "ffmpeg", work.ffmpeg(bench, output), target, size_target)


def rows(bench: Bench) -> Iterator[Row]:
    for work in (GUN, SOUP):
        row = gif_row(bench, work, 35, 0.9)
        yield row
        yield Row(work.label("Titled GIF"), work.ours(bench, ".gif", ""), "bare", replace(row.ours, file_bytes=0),
                  1 / 1.3)
    yield ffmpeg_row(bench, replace(SOUP, frames=100), "PNG sequence", "%d.png", 25, 0.35)
    yield ffmpeg_row(bench, GUN, "APNG", ".apng", 20, 1)
    yield ffmpeg_row(bench, replace(SOUP, frames=30), "APNG", ".apng", 20, 1)
    for work in UNTUNED:
        yield gif_row(bench, work, 2, 1)
        yield ffmpeg_row(bench, work, "PNG sequence", "%d.png", 2, 1)
    shaded = replace(SOUP, frames=60)
    for kind, output in (("GIF", ".gif"), ("APNG", ".apng")):
        yield Row(shaded.label(f"{kind}, trail"), shaded.ours(bench, output, "--bare --color-by trail"), "two colours",
                  shaded.ours(bench, output), None)
    yield Row("PNG still: soup 50×50", bench.lifegen("--size 50 -o ours.png", "ours*"), "true", bench.run("true"),
              1 / 8)
