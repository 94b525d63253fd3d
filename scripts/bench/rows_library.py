"""The C API against the command line doing the same work."""
import shlex
from typing import Iterator

from measure import Bench, Row

RESTLESS = "34life"  # it never settles, so the command cannot skip whole cycles as it does with ash


def rows(bench: Bench) -> Iterator[Row]:
    library = bench.program("scripts/bench/library")
    for size, generations in ("61x47", 200_000), ("3001x1999", 1000):
        yield Row(f"API: step {size}, a generation a call",
                  bench.run(f"{library} step {size} {generations} {RESTLESS}"),
                  "the command", bench.lifegen(f"--size {size} -n {generations} --rule {RESTLESS} --json"), None)
    for size in "61x47", "451x253":
        ours, command = (bench.run("sh -c " + shlex.quote(f"exec {words} >/dev/null")) for words in (
            f"{library} rgb {size} 300", f"{bench.program('lifegen')} --size {size} --save - --format rgb"))
        yield Row(f"API: render {size} to RGB", ours, "the command", command, None)
    for name in "a.gif", "a.mp4":
        yield Row(f"API: save 131x77 as {name[2:]}", bench.run(f"{library} {name} 131x77 300", name),
                  "the command", bench.lifegen(f"--size 131x77 --save {name}", name), None)
