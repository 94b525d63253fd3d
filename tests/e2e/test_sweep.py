"""What a sweep runs, what it refuses, and what its results say."""
import collections
import os
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import model
from command import attempt, lifegen, refused
from sweeps import column, contents, rows_of, sweep

GLIDER = "x = 3, y = 3\nbo$2bo$3o!\n"


def test_jobs_are_the_product_in_order_and_each_file_is_the_single_commands():
    options = ("--vary seed=1..2 --vary density=0.2..0.3:0.1 --vary rule=life,B36/S23 --size 20 -n 5 --cell 4 "
               "--save {rule}/{density}-{seed}.gif --save {rule}/{density}-{seed}.csv")
    assert sweep(options)["ran"] == 8
    rows = rows_of()
    assert list(rows[0]) == ("seed density rule status kind period settled_at final_population peak_population "
                             "entropy class files command error").split()
    assert [(row["seed"], row["density"], row["rule"]) for row in rows] == [
        (seed, density, rule) for seed in "12" for density in ("0.2", "0.3") for rule in ("life", "B36/S23")]
    assert rows[1]["files"] == "B36_S23/0.2-1.gif|B36_S23/0.2-1.csv"
    for row in rows:
        lifegen(*shlex.split(row["command"])[1:])
        for name in map(Path, row["files"].split("|")):
            assert Path(name.name).read_bytes() == ("runs" / name).read_bytes()


@pytest.mark.parametrize("name", ["a.mp4", "a.apng", "a.png", "a-%02d.png", "a.html", "a.rle"])
def test_other_formats_equal_the_single_commands(name):
    sweep(f"--vary seed=7,8 --size 16 -n 3 --cell 4 --no-reports --save {{seed}}/{name}")
    os.mkdir("single")
    lifegen(*f"--seed 8 --size 16 -n 3 --cell 4 --save single/{name}".split())
    assert contents("single") == contents("runs/8")


def block_entropy(board):
    blocks = 8 * board[:-1, :-1] + 4 * board[:-1, 1:] + 2 * board[1:, :-1] + board[1:, 1:]
    shares = np.unique(blocks, return_counts=True)[1] / blocks.size
    return -(shares * np.log2(shares)).sum() / 4


@pytest.mark.parametrize("generations", [0, 37, 251])
def test_statistics_equal_numpys(generations):
    sweep(f"--vary seed=1..8 --size 14x11 -n {generations}")
    for row in pd.read_csv("runs/results.csv").itertuples():
        boards = model.run(model.soup(14, 11, row.seed), generations)
        assert (row.final_population, row.peak_population) == (boards[-1].sum(), max(map(np.sum, boards)))
        assert row.entropy == pytest.approx(block_entropy(boards[-1]), abs=6e-5)
        first_seen = {}
        cycles = [(first, now - first) for now, board in enumerate(boards)
                  if (first := first_seen.setdefault(board.tobytes(), now)) != now]
        if cycles:
            assert (row.settled_at, row.period) == cycles[0]
        elif boards[-1].any():
            assert row.kind == "unsettled" and np.isnan(row.period)


@pytest.mark.parametrize("options", ["-n 777", "--until settled", "--start 5 --step 7 --frames 30"])
def test_the_short_cut_without_outputs_ends_where_the_whole_run_does(options):
    options += " --vary seed=1..4 --vary rule=life,B0/S8,B01/S2,briansbrain,W110 --size 6x5"
    sweep(options, out="short")
    sweep(options, "--save", "{seed}{rule}.csv", out="whole")
    for name in "kind", "period", "settled_at", "final_population", "peak_population", "entropy", "class":
        assert column(name, "short") == column(name, "whole")
    assert contents("short")["contact-sheet.png"] == contents("whole")["contact-sheet.png"]


def test_without_outputs_or_a_length_it_runs_until_settled():
    sweep("--vary pattern=block,glider,gosper,diehard,r-pentomino")
    assert [[row[name] for name in ("kind", "period", "settled_at", "class")] for row in rows_of()] == [
        ["still", "1", "0", "periodic"], ["spaceship", "4", "0", "periodic"], ["gun", "30", "0", "periodic"],
        ["dies", "1", "130", "uniform"], ["settles", "2", "1103", "complex"]]
    assert column("final_population")[-1] == "116"
    assert sorted(contents()) == ["contact-sheet.png", "index.html", "results.csv"]


@pytest.mark.parametrize("length", ["", "-n 500", "--until settled -n 3000"])
def test_elementary_rules_land_in_wolframs_classes(length):
    sweep(f"--vary size=64,101x50,256 --vary seed=1..3 --vary rule=W0,W4,W30,W110 {length}")
    assert column("class") == ["uniform", "periodic", "chaotic", "complex"] * 9


def test_life_like_rules_land_in_wolframs_classes():
    sweep("--vary rule=B/S,B3/S012345678,maze,seeds,life --size 64 -n 1000")
    assert column("class") == ["uniform", "periodic", "periodic", "chaotic", "complex"]


def test_patterns_are_globbed_and_sorted():
    Path("in/folder.rle").mkdir(parents=True)
    for name in "b.rle", "a 1.rle", "c.d.rle":
        Path("in", name).write_text(GLIDER)
    sweep("--vary pattern=in/*.rle,block --save {pattern}.cells")
    assert column("pattern") == ["in/a 1.rle", "in/b.rle", "in/c.d.rle", "block"]
    assert column("files") == ["a_1.cells", "b.cells", "c.d.cells", "block.cells"]


def test_a_file_of_values_is_taken_as_it_stands():
    Path("colors").write_bytes(b"\xef\xbb\xbfblack,white\r\n\r\nnavy,gold")
    sweep("--vary colors=@colors --vary grid=no,yes --size 8 --save {colors}-{grid}.png")
    assert column("colors") == ["black,white"] * 2 + ["navy,gold"] * 2
    assert ["--grid" in command for command in column("command")] == [False, True] * 2


def test_any_value_makes_one_safe_name_and_stays_text():
    titles = ["../x", "/etc/y", "..", "-", "a%db", "=1+1", "@sum", "-2+3", 'say "hi"; $(no)', "é", "w" * 300]
    Path("titles").write_text("\n".join(titles))
    sweep("--vary name=@titles --size 4 --save {name}/a.rle")
    assert sorted(os.listdir()) == ["runs", "titles"]
    assert len(list(Path("runs").glob("[!.]*/a.rle"))) == len(titles)
    assert column("name") == [f"'{title}" if title in ("=1+1", "@sum", "-2+3") else title for title in titles]
    assert not any(cell.startswith(("=", "@", "+")) for row in rows_of() for cell in row.values())
    for title, command in zip(titles, column("command")):
        assert title in shlex.split(command)


@pytest.mark.parametrize("options, cause", [
    ("", "something to vary"),
    ("--vary seed", "NAME=VALUES"),
    ("--vary sede=1", "did you mean"),
    ("--vary seed=1,,2", "empty"),
    ("--vary seed=5..1", "swap its ends"),
    ("--vary seed=random", "as numbers"),
    ("--vary seed=1 --vary seed=2", "twice"),
    ("--vary seed=1 --seed 2", "fixed value"),
    ("--vary threads=1,2", "cannot vary"),
    ("--vary seed=1..1e5 --vary size=1..1e5", "more than 100000000 jobs"),
    ("--vary seed=@missing", "missing"),
    ("--vary seed=1..9,x", "job seed=x"),
    ("--vary density=0.5..1.5:0.5", "job density=1.5"),
    ("--vary rule=life,lfie", "job rule=lfie"),
    ("--vary grid=maybe", "yes,no"),
    ("--vary pattern=*.rle", "no file matches"),
    ("--vary pattern=block,-", "only once"),
    ("--vary pattern=block,gosper --size 10", "job pattern=gosper"),
    ("--vary pattern=block --seed 1", "cannot go with"),
    ("--vary fps=30,60 --save {fps}.gif", "job fps=60"),
    ("--vary cell=4,400 --size 500 --save {cell}.png", "job cell=400"),
    ("--vary edge=torus,klein --rule W30", "job edge=klein"),
    ("--vary seed=1,2 --save a.gif", "add {seed}"),
    ("--vary seed=1,11 --vary size=11,1 --save {seed}{size}.gif", "two jobs would write runs/111.gif"),
    ("--vary seed=1,11 --save {seed}%d.png", "two jobs"),
    ("--vary seed=1,2 --save a-{seed}.png --save {seed}/%d.png --save 2/0{seed}.png", "2/01.png"),
    ("--vary name=a/b,a:b --save {name}.gif", "a/b or a:b"),
    ("--vary seed=1 --save {seed}.gif --save ./1.gif", "twice"),
    ("--vary seed=1 --save {sed}.gif", "did you mean seed"),
    ("--vary seed=1 --save {seed.gif", "no '}'"),
    ("--vary seed=1 --save ../{seed}.gif", "out of"),
    ("--vary seed=1 --save -", "under the --out folder"),
    ("--vary seed=1 --save {seed}.xyz", "xyz"),
    ("--vary name=results --save {name}.csv", "for itself"),
    ("--vary seed=1 --save journal/{seed}.gif", "for itself"),
])
def test_what_can_be_checked_is_refused_before_any_job(options, cause):
    assert cause in refused("sweep", *shlex.split(options), "--out", "runs")


@pytest.mark.parametrize("options", [
    "--vary pattern=a.rle,b.rle --save {pattern}.rle",
    "--vary pattern=b,link --save {pattern}.rle",
    "--vary seed=@results.csv",
    "--vary pattern=contact-sheet.png",
    "--vary pattern=1.png --save %d.png",
])
def test_no_jobs_input_is_replaced(options):
    for name in "a.rle", "b.rle":
        Path(name).write_text(GLIDER)
    os.symlink("b.rle", "link")
    Path("b").write_text(GLIDER)
    Path("results.csv").write_text("1\n")
    for name in "contact-sheet.png", "1.png":
        Image.new("L", (3, 3)).save(name)
    assert "input" in refused("sweep", *shlex.split(options), "--out", ".")


@pytest.mark.parametrize("name", ["results.csv", "index.html", "contact-sheet.png"])
def test_a_report_that_it_did_not_write_is_spared(name):
    report = Path("runs", name)
    report.parent.mkdir()
    report.write_text("mine")
    assert name in refused(*"sweep --vary seed=1,2 --out runs".split())
    sweep("--vary seed=1,2 --no-reports")
    assert contents() == {name: b"mine"}
    report.unlink()
    sweep("--vary seed=1,2")
    sweep("--vary seed=1..3")
    report.write_bytes(report.read_bytes() + b"my notes")
    assert "edited" in refused(*"sweep --vary seed=1..3 --out runs".split())


def test_a_failed_job_is_recorded_and_tried_again():
    options = "--vary pattern=blinker,r-pentomino,pulsar --loop -n 50 --save {pattern}.gif"
    assert sweep(options, status=1)["failed"] == 1
    assert column("status") == ["ok", "failed", "ok"]
    assert column("files") == ["blinker.gif", "", "pulsar.gif"]
    assert "loop" in column("error")[1]
    again = attempt("sweep", *options.split(), "--out", "runs")
    assert again.returncode == 1 and b"job pattern=r-pentomino" in again.stderr and b"\x1b" not in again.stderr


def test_a_dry_run_prints_commands_that_do_the_same_and_creates_nothing():
    options = "--vary seed=1..5 --size 10 -n 2 --save {seed}.gif"
    commands = lifegen("sweep", *options.split(), "--out", "dry", "--dry-run", "--shard", "1/2").stdout.decode()
    assert os.listdir() == []
    os.mkdir("dry")
    for command in commands.splitlines():
        lifegen(*shlex.split(command)[1:])
    sweep(options, "--shard", "1/2")
    assert contents("dry") == contents() and sorted(contents()) == ["2.gif", "4.gif"]


def test_a_shard_of_a_million_jobs():
    assert sweep("--vary size=4,5 --vary seed=1..5e5 -n 1 --shard 7/100000")["ran"] == 10


def test_the_summary_names_the_reports():
    summary = sweep("--vary seed=1..3 --size 8")
    assert {output["path"]: output["size"] for output in summary["outputs"]} == {
        f"runs/{name}": len(content) for name, content in contents().items()}
    assert (summary["jobs"], summary["ran"], summary["reused"], summary["failed"]) == (3, 3, 0, 0)


def tiles_of(path):
    """The rectangles of the sheet that are not grey, in reading order."""
    sheet = np.asarray(Image.open(path).convert("RGB"))
    colorful = np.ptp(sheet, axis=2) > 0

    def stretches(marks):
        return np.flatnonzero(np.diff(marks, prepend=False, append=False)).reshape(-1, 2)
    return [[sheet[top:bottom, left:right] for left, right in stretches(colorful[top:bottom].any(0))]
            for top, bottom in stretches(colorful.any(1))]


def test_the_contact_sheet_shows_the_last_frames_in_order():
    sweep("--vary seed=1..7 --size 20x12 -n 9 --columns 3")
    rows = tiles_of("runs/contact-sheet.png")
    assert list(map(len, rows)) == [3, 3, 1]
    for seed, tile in enumerate(sum(rows, []), 1):
        assert np.array_equal(tile, model.picture(model.run(model.soup(20, 12, seed), 9)[-1], tile.shape[1] // 20))


def test_open_patterns_of_any_size_get_equal_tiles():
    sweep("--vary pattern=block,glider,gosper,acorn --cmap winter")
    assert {tile.shape for tile in sum(tiles_of("runs/contact-sheet.png"), [])} == {(256, 256, 3)}


def test_the_contact_sheet_keeps_each_jobs_colouring():
    sweep("--vary color-by=trail,age --vary cmap=winter,spring --size 16 -n 20 --bare --cell 1 "
          "--save {color-by}-{cmap}.png")
    for name, tile in zip(column("files"), sum(tiles_of("runs/contact-sheet.png"), []), strict=True):
        zoom = tile.shape[0] // 16
        assert np.array_equal(tile[::zoom, ::zoom], Image.open(f"runs/{name}").convert("RGB"))


def test_the_contact_sheet_holds_more_colours_than_one_palette():
    colors = [(red, green, 255) for red in range(0, 200, 10) for green in range(0, 200, 10)]
    Path("colors").write_text("\n".join("#%02x%02x%02x,black" % color for color in colors))
    sweep("--vary colors=@colors --size 4 --density 0 --columns 50")
    shown = [tile[0, 0] for row in tiles_of("runs/contact-sheet.png") for tile in row]
    assert np.abs(np.array(shown, int) - colors).max() <= 12


@pytest.mark.parametrize("options, shape", [("--vary rule=W0..W255 --size 31x16", {16: 16}),
                                            ("--vary seed=1..1100 --size 8 -n 0", {32: 32})])
def test_the_contact_sheet_holds_up_to_1024_jobs(options, shape):
    sweep(options)
    assert collections.Counter(map(len, tiles_of("runs/contact-sheet.png"))) == shape
