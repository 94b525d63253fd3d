"""The journal: resuming, widening and shards."""
import fcntl
import os
import re
import shutil
import signal
import subprocess
import time
import zlib
from pathlib import Path

import pytest

from command import BUILD, LIFEGEN, refused
from sweeps import column, contents, sweep

GIFS = "--size 16 -n 4 --cell 2 --bare --save {seed}.gif"
JOURNAL = Path("runs/journal/all.journal")


def start(options, *more):
    return subprocess.Popen([LIFEGEN, "sweep", *options.split(), *more, "--out", "runs"], stderr=subprocess.DEVNULL)


def record_count():
    return JOURNAL.read_bytes().count(b"\n") - 1 if JOURNAL.exists() else 0


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_sweep_resumes_to_the_same_results(stop):
    options = "--vary seed=1..150 --size 32 -n 30 --cell 4 --bare --save {seed}.gif --save {seed}.csv"
    for records in 1, 40, 90, 151:
        process = start(options)
        while process.poll() is None and record_count() < records:
            time.sleep(0.001)
        process.send_signal(stop)
        assert process.wait() in (0, -stop)
    assert sweep(options)["ran"] == 0
    assert record_count() <= 150 + 3 + 4  # the jobs, the reports, and a line that each kill may cut short
    sweep(options, out="unbroken")
    assert contents() == contents("unbroken")


def test_a_journal_cut_short_or_damaged_loses_only_those_jobs():
    options = f"--vary seed=1..4 {GIFS} --no-reports"
    sweep(options)
    whole = JOURNAL.read_bytes()
    for damaged, lost in (whole[:-1], 1), (whole[:-40], 1), (whole.replace(b"\tok\t", b"\tok\t\0", 2), 2), \
            (whole[:7], 4), (b"", 4):
        JOURNAL.write_bytes(damaged)
        assert sweep(options)["ran"] == lost
        assert sweep(options)["ran"] == 0


def test_only_new_jobs_and_missing_or_altered_files_are_run():
    sweep(f"--vary seed=3..6 --vary density=0.5 {GIFS}")
    first = contents()
    os.remove("runs/3.gif")
    Path("runs/4.gif").write_bytes(first["4.gif"][::-1])
    assert sweep(f"--vary density=0.50 --vary seed=1..8 {GIFS} --jobs 3 --threads 1 --cpu scalar")["ran"] == 6
    assert sweep(f"--vary seed=3..6 --vary density=0.5 {GIFS}")["ran"] == 0
    assert first.items() <= contents().items()


def test_a_missing_frame_of_a_sequence_is_made_again():
    options = "--vary seed=1,2 --size 8 -n 3 --bare --save {seed}/%03d.png"
    sweep(options)
    os.remove("runs/2/002.png")
    assert sweep(options)["ran"] == 1
    assert os.path.exists("runs/2/002.png")


def test_results_of_other_settings_are_not_passed_off():
    sweep(f"--vary seed=1..3 {GIFS}")
    first = contents()
    assert sweep(f"--vary seed=1..3 {GIFS} --cmap winter")["ran"] == 3
    assert sweep(f"--vary seed=1..3 {GIFS}")["ran"] == 3
    assert contents() == first


def test_a_changed_pattern_or_rule_file_is_run_again():
    rule = "@RULE Mine\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:rotate4\n0,1,0,0,0,%d\n"
    Path("Mine.rule").write_text(rule % 0)
    for name in "ab":
        Path(f"{name}.rle").write_text("x = 1, y = 1, rule = Mine\no!")
    options = "--vary pattern=*.rle -n 1"
    sweep(options)
    Path("b.rle").write_text("x = 2, y = 1, rule = Mine\n2o!")
    assert (sweep(options)["ran"], column("final_population")) == (1, ["1", "2"])
    Path("Mine.rule").write_text(rule % 1)
    assert (sweep(options)["ran"], column("final_population")) == (2, ["5", "8"])


def test_shards_share_a_folder_or_are_copied_together():
    options = f"--vary seed=1..40 {GIFS}"
    sweep(options, out="whole")
    assert [process.wait() for process in [start(options, "--shard", f"{i}/3") for i in range(3)]] == [0] * 3
    assert "results.csv" not in contents()
    for index in 0, 2:
        sweep(options, "--shard", f"{index}/3", out=f"machine{index}")
        shutil.copytree(f"machine{index}", "merged", dirs_exist_ok=True, copy_function=shutil.copyfile)
    assert (sweep(options)["ran"], sweep(options, out="merged")["ran"]) == (0, 13)
    assert contents() == contents("merged") == contents("whole")


def test_one_shard_runs_only_once_at_a_time():
    sweep("--vary seed=1")
    with JOURNAL.open() as journal:
        fcntl.flock(journal, fcntl.LOCK_EX)
        assert "another sweep" in refused(*"sweep --vary seed=2 --out runs".split(), status=1)


def test_a_journal_written_as_the_manual_says_is_read():
    line = (b"lifegen --size 8 --seed 1 --generations 5\t\t\tok\tsettles\t2\t3\t77\t99\t0.5000\tperiodic\t\t6\t"
            b"0:00000000\t2,1,ff0000ffff00,B\tlater field\t")
    JOURNAL.parent.mkdir(parents=True)
    JOURNAL.write_bytes(b"lifegen journal 1\n%s%08x\n" % (line, zlib.crc32(line)))
    assert (sweep("--vary seed=1 --size 8 -n 5")["ran"], column("final_population")) == (0, ["77"])


def test_a_journal_of_a_later_format_is_left_alone():
    JOURNAL.parent.mkdir(parents=True)
    JOURNAL.write_text("lifegen journal 2\n")
    assert "upgrade" in refused(*"sweep --vary seed=1 --out runs".split())


def test_after_any_failed_allocation_or_write_it_says_so_and_resumes():
    Path("in.rle").write_text("3o!")
    Path("lengths").write_text("1\n2\n")
    options = "--vary pattern=i?.rle --vary generations=@lengths --size 4 --bare --cell 1 --save {generations}.rgb"
    sweep(options, "--shard", "0/2", out="half")

    def run(**faults):
        shutil.rmtree("runs", ignore_errors=True)
        shutil.copytree("half", "runs")
        return subprocess.run([BUILD / "tests/faults/lifegen", "sweep", *options.split(), "--threads=1", "--out=runs"],
                              env=os.environ | faults, capture_output=True, text=True, timeout=60)

    run(FAULT_COUNTS="counts")
    whole, resumed = contents(), set()
    for name, count in zip(["FAIL_ALLOCATION", "FAIL_WRITE"], Path("counts").read_text().split()):
        for number in range(1, int(count) + 1):
            result = run(**{name: str(number)})
            if result.returncode:
                assert result.returncode == 1 and re.fullmatch("(lifegen: .*\n)+", result.stderr), (name, number)
                assert re.search("memory|at once|full|room|space", result.stderr), (name, number)
                state = JOURNAL.exists() and JOURNAL.read_bytes(), *sorted(contents().items())
                if state in resumed:
                    continue
                resumed.add(state)
                sweep(options)
            assert contents() == whole, (name, number)
