"""Searches an encoder's settings on one clip, for src/sink/video_settings.c.

    python3 scripts/tune_video.py libx264 -- --size 96x64 --cell 4 --bare -n 100

It changes one setting at a time and keeps what lowers CPU seconds * bytes ** weight without falling under the
PSNR floors, until nothing does. Short, small clips rank settings as long, large ones do.
"""
import argparse
import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

Settings = dict[str, str]

# The search starts from the first value of each.
CHOICES = {
    "libx264": {
        "qp": "20 23 26 29 32 38", "chroma-qp-offset": "0 3 6 -4 -10", "cabac": "1 0", "ref": "2 1 3",
        "me": "dia hex umh", "subme": "0 1 2", "partitions": "p8x8,p4x4 p8x8 none p8x8,p4x4,i4x4", "8x8dct": "0 1",
        "mixed-refs": "1 0", "no-deblock": "1 0", "trellis": "0 1", "bframes": "0 1", "psy": "0",
        "deadzone-inter": "4 21", "deadzone-intra": "4 11",
    },
    "libvpx-vp9": {
        "crf": "20 28 36 44", "cpu-used": "8 7 6 5 4", "tune-content": "screen default", "aq-mode": "0 1 2",
        "deadline": "realtime", "lag-in-frames": "0", "b:v": "0",
    },
}


@dataclass
class Result:
    cpu_seconds: float
    file_bytes: int
    luma_db: float
    chroma_db: float

    def __str__(self) -> str:
        return (f"{self.cpu_seconds:6.3f} s {self.file_bytes / 1e3:8.1f} kB, "
                f"luma {self.luma_db:4.1f} dB, chroma {self.chroma_db:4.1f} dB")


def ffmpeg(*arguments: object) -> str:
    command = ["ffmpeg", "-y", "-hide_banner", "-nostdin", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=True).stderr


def figure(name: str, report: str) -> float:
    return float(re.findall(name + r"([\d.]+|inf)", report)[-1])


def measure(encoder: str, settings: Settings, clip: Path) -> Result:
    if encoder == "libx264":
        options = ["-preset", "ultrafast", "-x264-params", ":".join(map("=".join, settings.items()))]
    else:
        options = [word for key, value in settings.items() for word in (f"-{key}", value)]
    video = clip.with_suffix(".mkv")
    usage = ffmpeg("-benchmark", "-i", clip, "-c:v", encoder, "-threads", 1, "-g", 300, *options, video)
    errors = ffmpeg("-r", 1, "-i", video, "-r", 1, "-i", clip, "-lavfi", "psnr", "-f", "null", "-")
    return Result(figure("utime=", usage), video.stat().st_size, figure(" y:", errors),
                  min(figure(" u:", errors), figure(" v:", errors)))


def search(arguments: argparse.Namespace, clip: Path) -> None:
    choices = {key: values.split() for key, values in CHOICES[arguments.encoder].items()}
    results: dict[str, Result] = {}

    def cost(settings: Settings) -> tuple[float, float]:
        name = " ".join(map("=".join, settings.items()))
        if name not in results:
            results[name] = measure(arguments.encoder, settings, clip)
            print(results[name], name, flush=True)
        result = results[name]
        shortfall = max(0, arguments.luma - result.luma_db) + max(0, arguments.chroma - result.chroma_db)
        return shortfall, result.cpu_seconds * result.file_bytes ** arguments.weight

    best, before = {key: values[0] for key, values in choices.items()}, None
    while best != before:
        before = best
        for key, values in choices.items():
            best = min(({**best, key: value} for value in values), key=cost)
    name = " ".join(map("=".join, best.items()))
    print("best:", results[name], name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--lifegen", default="build/lifegen")
    parser.add_argument("--weight", type=float, default=1, help="how much size counts against time")
    parser.add_argument("--luma", type=float, default=41, help="the least PSNR")
    parser.add_argument("--chroma", type=float, default=36, help="the least PSNR")
    parser.add_argument("encoder", choices=CHOICES)
    parser.add_argument("run", nargs="+", help="lifegen's arguments, after --")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        # Through a lossless format, since lifegen's own Y4M has another matrix than its videos.
        source, clip = Path(folder, "clip.apng"), Path(folder, "clip.y4m")
        subprocess.run([arguments.lifegen, *arguments.run, "--save", source], check=True)
        ffmpeg("-i", source, "-fps_mode", "passthrough", "-pix_fmt", "yuv420p", "-vf",
               "format=rgb24,pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=flags=area:out_color_matrix=bt709", clip)
        search(arguments, clip)


if __name__ == "__main__":
    main()
