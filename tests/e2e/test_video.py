"""Videos, judged by ffprobe and ffmpeg."""
import json
import os
import re
import resource
import shlex
import struct
import subprocess
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import model
from command import ROOT, lifegen, refused

CODECS = {"mp4": "h264", "mov": "h264", "mkv": "h264", "webm": "vp9"}
LUMA_WEIGHTS = np.array([0.2126, 0.7152, 0.0722], np.float32)
SOUP = ["--size", "64x48", "--seed", 7, "--bare"]


def probe(path):
    """The file's and its one stream's properties, and each packet's."""
    answer = json.loads(subprocess.check_output(
        ["ffprobe", "-v", "error", "-of", "json", "-show_format", "-show_streams", "-show_packets", f"file:{path}"]))
    (stream,) = answer["streams"]
    return answer["format"], stream, answer["packets"]


def decode(path, *options):
    result = subprocess.run(["ffmpeg", "-v", "error", "-i", f"file:{path}", "-fps_mode", "passthrough", *options,
                             "-f", "rawvideo", "-"], capture_output=True, check=True)
    assert result.stderr == b""
    return np.frombuffer(result.stdout, np.uint8)


def decode_rgb(path, height, width):
    """By the file's own tags."""
    flags = "neighbor+accurate_rnd+full_chroma_int"
    return decode(path, "-sws_flags", flags, "-pix_fmt", "rgb24").reshape(-1, height, width, 3).astype(np.int16)


def decode_luma(path, height, width):
    return decode(path).reshape(-1, height * 3 // 2, width)[:, :height].astype(np.float32)


def luma_of(rgb):
    return 16 + rgb @ LUMA_WEIGHTS * (219 / 255)


def psnr(luma, rgb):
    return 10 * np.log10(255 ** 2 / np.mean((luma - luma_of(rgb)) ** 2))


def soup_boards(generations):
    return np.array(model.run(model.soup(64, 48, seed=7), generations))


def lossless_frames(*arguments):
    """Runs the command with lossless outputs added, and returns their frames, padded as a video's are."""
    lifegen(*arguments, "-o", "frames.rgb", "-o", "last.png")
    width, height = Image.open("last.png").size
    frames = np.fromfile("frames.rgb", np.uint8).reshape(-1, height, width, 3)
    return np.pad(frames, [(0, 0), (0, height % 2), (0, width % 2), (0, 0)], mode="edge")


def top_boxes(content):
    while content:
        size, name = struct.unpack_from(">I4s", content)
        yield name
        content = content[size:]


@pytest.mark.parametrize("extension", CODECS)
def test_a_video_is_tagged_and_timed_exactly(extension):
    result = lifegen("--size", 80, "--gosper", "--cell", 2, "-n", 30, "--quiet", "-o", f"gun.{extension}")
    assert result.stdout == result.stderr == b""
    file, stream, packets = probe(f"gun.{extension}")
    expected = {"codec_name": CODECS[extension], "pix_fmt": "yuv420p", "color_space": "bt709", "color_range": "tv",
                "color_primaries": "bt709", "color_transfer": "bt709", "avg_frame_rate": "30/1", "has_b_frames": 0}
    assert {key: stream[key] for key in expected} == expected
    assert stream["profile"] in ("Constrained Baseline", "Main", "High", "Profile 0")
    assert [float(packet["pts_time"]) for packet in packets] == pytest.approx(np.arange(31) / 30, abs=6e-4)
    assert float(file["duration"]) == pytest.approx(31 / 30, abs=1e-6 if extension in ("mp4", "mov") else 1e-3)


@pytest.mark.parametrize("extension, cell, quality", [
    *[(extension, cell, "balanced") for extension in ("mp4", "webm") for cell in (1, 2, 3, 4, 5, 6, 8)],
    *[(extension, cell, quality) for extension in ("mp4", "webm") for cell, quality in
      [(4, "fast"), (1, "small"), (2, "best")]]])
def test_every_cell_reads_back(extension, cell, quality):
    lifegen(*SOUP, "-n", 12, "--cell", cell, "--quality", quality, "-o", f"soup.{extension}")
    boards = soup_boards(12)
    pictures = np.array([model.picture(board, cell) for board in boards])
    luma = decode_luma(f"soup.{extension}", *pictures.shape[1:3])
    cell_means = luma.reshape(13, 48, cell, 64, cell).mean((2, 4))
    assert np.array_equal(cell_means > luma_of(model.AUTUMN).mean(), boards)
    assert psnr(luma, pictures) >= (35 if quality == "small" else 40)


@pytest.mark.parametrize("extension", ["mp4", "webm"])
@pytest.mark.parametrize("cell, alive", [(1, 0x30), (2, 0x28), (4, 0x28), (4, 0x40), (6, 0x28), (8, 0x28)])
def test_faint_cells_read_back(extension, cell, alive):
    lifegen(*SOUP, "-n", 12, "--cell", cell, "--colors", "202020," + f"{alive:x}" * 3, "-o", f"soup.{extension}")
    cell_means = decode_luma(f"soup.{extension}", 48 * cell, 64 * cell).reshape(13, 48, cell, 64, cell).mean((2, 4))
    assert np.array_equal(cell_means > luma_of(np.full(3, (0x20 + alive) / 2)), soup_boards(12))
    assert "4:4:4" not in probe(f"soup.{extension}")[1]["profile"]


@pytest.mark.parametrize("extension", ["mp4", "webm"])
@pytest.mark.parametrize("cell", [1, 3])
def test_cells_that_share_their_chroma_read_back_from_a_faint_luma(extension, cell):
    lifegen(*SOUP, "-n", 12, "--cell", cell, "--colors", "black,navy", "-o", f"soup.{extension}")
    cell_means = decode_luma(f"soup.{extension}", 48 * cell, 64 * cell).reshape(13, 48, cell, 64, cell).mean((2, 4))
    assert np.array_equal(cell_means > luma_of(np.array([0, 0, 0x40])), soup_boards(12))


@pytest.mark.parametrize("look", ["--cell 3 --color-by trail", "--cell 8"])
def test_the_best_webm_is_lossless(look):
    frames = lossless_frames(*SOUP, "-n", 6, *look.split(), "--quality", "best", "-o", "a.webm")
    assert np.abs(decode_luma("a.webm", *frames.shape[1:3]) - luma_of(frames)).max() < 0.51


@pytest.mark.parametrize("extension, cell, colors", [
    ("mp4", 4, "ff0000,ffff00"), ("mp4", 4, "102040,40e080"), ("mp4", 4, "ffffff,000000"), ("mp4", 8, "ff0000,ffff00"),
    ("mp4", 8, "ffffff,0040c0"), ("webm", 4, "ff0000,ffff00"), ("webm", 8, "102040,40e080"),
    ("y4m", 2, "102040,40e080")])
def test_flat_colors_keep_their_values(extension, cell, colors):
    lifegen(*SOUP, "-n", 60, "--cell", cell, "--colors", colors, "-o", f"soup.{extension}")
    centres = decode_rgb(f"soup.{extension}", 48 * cell, 64 * cell)[:, cell // 2::cell, cell // 2::cell]
    boards = soup_boards(60)
    for state, color in enumerate(colors.split(",")):
        assert np.abs(np.median(centres[boards == state], 0) - list(bytes.fromhex(color))).max() <= 4


@pytest.mark.parametrize("look", [
    "--size 80 --gosper", "--size 45x31 --cell 3 --bare", "--size 100 --cell 4 --graph",
    "--size 50 --cell 4 --grid --bare --rule bz",
    "--size 90 --cell 4 --color-by trail --cmap magma", "--size 700 --resolution 400x300",
    "--size 64 --camera 0:32,32,64 --camera 100%:20,20,9 --resolution 320x240", "--size 64 --cell 4 --rule bz",
    "--size 50 --cell 4 --grid --bare --rule replicator --colors white,black", "--size 60 --edge open --view follow",
    "--size 200 --camera 0:100,100,74 --camera 100%:105,103,74 --resolution 296x200 --bare --rule replicator "
    "--colors white,black",
    "--size 200 --camera 0:100,100,40 --camera 100%:106,103,40 --resolution 320x208 --bare --color-by trail",
    "--size 200 --camera 0:100,100,75 --resolution 300x202 --bare --rule replicator --colors white,black",
    "--size 1 --cell 1 --bare", "--size 50 --cell 5 --bare --rule replicator --colors white,black"])
def test_any_picture_reaches_40_db(look):
    frames = lossless_frames(*look.split(), "-n", 6, "-o", "a.mp4", "-o", "a.webm")
    for path in ("a.mp4", "a.webm"):
        luma = decode_luma(path, *frames.shape[1:3])
        assert len(luma) == 7 and psnr(luma, frames) >= 40


@pytest.mark.parametrize("look", [
    "--size 45x31 --cell 3 --bare", "--size 33 --cell 1 --bare", "glider --size 9 --cell 6 --graph",
    "--size 21 --cell 4 --color-by trail", "glider --size 9 --cell 24", "lwss --view follow --resolution 331x201",
    "--size 20 --cell 8 --resolution 300x230 --bare"])
def test_y4m_holds_the_exact_conversion(look):
    frames = lossless_frames(*look.split(), "-n", 12, "-o", "a.y4m").astype(float)
    count, height, width, _ = frames.shape
    luma = frames @ [0.299, 0.587, 0.114]
    planes = [16 + luma * 219 / 255]
    for channel, span in (2, 1.772), (0, 1.402):
        chroma = 128 + (frames[..., channel] - luma) * 224 / 255 / span
        planes.append(chroma.reshape(count, height // 2, 2, width // 2, 2).mean((2, 4)))
    expected = np.hstack([plane.reshape(count, -1) for plane in planes])
    assert np.abs(decode("a.y4m").reshape(count, -1) - expected).max() <= 1


@pytest.mark.parametrize("extension", ["mp4", "webm", "y4m"])
def test_the_last_frame_is_held(extension):
    lifegen(*SOUP, "-n", 5, "--cell", 2, "--fps", 10, "--hold", 1.5, "-o", f"a.{extension}")
    assert float(probe(f"a.{extension}")[0]["duration"]) == pytest.approx(0.5 + 1.5)
    alive = decode_luma(f"a.{extension}", 96, 128)[:, ::2, ::2] > 145
    assert np.array_equal(alive, soup_boards(5)[np.minimum(range(20), 5)])


@pytest.mark.parametrize("generations", [5, 6])
def test_a_held_frame_is_nearly_free(generations):
    lifegen(*SOUP, "-n", generations, "--cell", 4, "--hold", 1, "-o", "a.webm")
    sizes = [int(packet["size"]) for packet in probe("a.webm")[2]]
    assert max(sizes[generations + 1:]) < sizes[generations] / 2


@pytest.mark.parametrize("fps, frames", [("29.97", 10), ("0.01", 3), ("1000", 1)])
def test_any_frame_rate_gives_the_exact_duration(fps, frames):
    lifegen("--size", 8, "--cell", 2, "--frames", frames, "--fps", fps, "-o", "a.mp4", "-o", "a.webm")
    for path in ("a.mp4", "a.webm"):
        file, _, packets = probe(path)
        assert len(packets) == frames
        assert float(file["duration"]) == pytest.approx(float(frames / Fraction(fps)), abs=1e-3)


@pytest.mark.parametrize("extension", ["mp4", "mov"])
def test_the_index_comes_first_even_in_a_pipe(extension):
    content = lifegen(*SOUP, "-n", 60, "--cell", 3, "--save", "-", "--format", extension).stdout
    boxes = list(top_boxes(content))
    assert boxes.index(b"moov") < boxes.index(b"mdat")
    Path("piped").write_bytes(content)
    assert np.array_equal(decode_luma("piped", 144, 192)[:, 1::3, 1::3] > 141, soup_boards(60))


@pytest.mark.parametrize("name", ["pipe:1.mp4", "file:other.mp4", "concat:a|b.webm"])
def test_a_name_is_never_a_url(name):
    assert lifegen("glider", "-n", 2, "-o", name).stdout == b""
    assert os.listdir() == [name] and len(probe(name)[2]) == 3


@pytest.mark.parametrize("extension", ["mp4", "webm"])
def test_the_machine_does_not_change_the_bytes(extension):
    arguments = ["--size", "200x170", "--cell", 4, "-n", 8, "--save", "-", "--format", extension]
    one_core = {min(os.sched_getaffinity(0))}
    alone = lifegen(*arguments, "--cpu", "scalar", preexec_fn=lambda: os.sched_setaffinity(0, one_core)).stdout
    assert alone == lifegen(*arguments, "--threads", 7).stdout


@pytest.mark.parametrize("extension", CODECS)
def test_the_command_is_a_tag_that_other_programs_read(extension):
    path = Path(f"a.{extension}")
    title = "жизнь 'x' \"y\" $z;=\\"
    lifegen("--size", 200, "-o", "large.rle")
    lifegen("large.rle", "--cell", 1, "-n", 1, "--title", title, "-o", path)
    stored = json.loads(lifegen("info", path, "--json").stdout)
    assert title in shlex.split(stored["command"]) and "large.rle" in stored["inputs"]
    assert "{command}\n{inputs}".format(**stored) in probe(path)[0]["tags"].values()


@pytest.mark.parametrize("extension", ["mp4", "webm"])
def test_info_explains_foreign_and_damaged_videos(extension):
    subprocess.run(["ffmpeg", "-v", "error", "-f", "lavfi", "-i", "color=s=16x16:d=0.1", "-metadata", "comment=holiday",
                    f"foreign.{extension}"], check=True)
    assert "holiday" not in refused("info", f"foreign.{extension}")
    Path("cut").write_bytes(Path(f"foreign.{extension}").read_bytes()[:40])
    assert "damaged or cut short" in refused("info", "cut")


@pytest.mark.parametrize("extension, cell", [("mp4", 4), ("webm", 2)])
def test_quality_trades_size_for_fidelity(extension, cell):
    sizes, errors = [], []
    for quality in "small", "balanced", "best":
        frames = lossless_frames(*SOUP, "-n", 10, "--cell", cell, "--quality", quality, "-o", f"a.{extension}")
        sizes.append(os.path.getsize(f"a.{extension}"))
        errors.append(np.abs(decode_rgb(f"a.{extension}", *frames.shape[1:3]) - frames).mean())
    assert sizes[0] < sizes[1] and errors[2] < errors[1]


def test_a_long_video_can_be_sought():
    lifegen("--size", 8, "--cell", 2, "--bare", "-n", 700, "-o", "a.mp4", "-o", "a.webm")
    for path in ("a.mp4", "a.webm"):
        assert [i for i, packet in enumerate(probe(path)[2]) if "K" in packet["flags"]] == [0, 300, 600]


@pytest.mark.parametrize("size", ["16385x2", "8200x8200"])
def test_a_picture_past_the_limit_is_refused(size):
    assert "a video is at most" in refused("--size", size, "--cell", 1, "--bare", "-o", "a.mp4")


@pytest.mark.parametrize("extension", ["mp4", "webm", "y4m"])
def test_a_failed_write_spares_the_old_file(extension):
    path = Path(f"a.{extension}")
    path.write_text("old")
    line = refused(*SOUP, "--cell", 3, "-n", 60, "-o", path, status=1, restore_signals=False,
                   preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000)))
    assert path.name in line and path.read_text() == "old"


def with_libavformat(source):
    """An environment in which libavformat is built from this C, or is unreadable if there is none."""
    major = subprocess.check_output(["pkg-config", "--modversion", "libavformat"], text=True).split(".")[0]
    library = Path(f"libavformat.so.{major}")
    library.touch()
    if source:
        subprocess.run(["cc", "-shared", "-fPIC", "-o", library, "-xc", "-"], input=source, text=True, check=True)
    return {**os.environ, "LD_LIBRARY_PATH": f"{Path.cwd()}:{os.environ.get('LD_LIBRARY_PATH', '')}"}


def test_without_ffmpeg_only_video_is_refused():
    environment = with_libavformat("")
    assert re.search(r"install .*libavformat\d+", refused("glider", "-o", "a.mp4", status=1, env=environment))
    lifegen("glider", "-n", 2, "-o", "a.gif", "-o", "a.y4m", "-o", "a.html", env=environment)


@pytest.mark.parametrize("extension, encoder", [("mp4", "libx264"), ("webm", "libvpx-vp9")])
def test_a_missing_encoder_is_named(extension, encoder):
    functions = re.findall(r"X\((\w+)\)", (ROOT / "src/sink/ffmpeg.h").read_text())
    environment = with_libavformat("".join(f"void *{name}(void) {{ return 0; }}" for name in functions))
    assert f"without {encoder}; install" in refused("glider", "-o", f"a.{extension}", status=1, env=environment)


def test_an_absurd_count_is_not_called_a_lack_of_memory():
    assert "out of memory" not in refused("info", ROOT / "tests/fuzz/seeds/provenance/absurd-count.mp4")
