"""Finding a pattern's fate, against bgolly merely running as far; and what planning a view adds to a run."""
import json
from typing import Iterator

from measure import GOLLY, Bench, Row

PATTERNS = GOLLY / "Patterns"
FATES = {
    "acorn": "acorn",
    "a methuselah of 29,000 generations": f"{PATTERNS}/Life/Methuselahs/lidka-predecessor.rle",
    "a period-59 gun": f"{PATTERNS}/Life/Guns/p59-gun-with-Snark-reflectors.rle",
    "300² soup, open": "--size 300 --seed 11 --edge open",
    "200² soup, torus": "--size 200 --seed 12",
}
PLANS = {
    "gun, GIF": ("gosper", "-2,-2,60,50", "gif"),
    "500² open soup, GIF": ("--size 500 --seed 13 --edge open", "-50,-50,600,600", "gif"),
    "breeder, 4,000 generations, MP4": (f"{PATTERNS}/Life/Breeders/breeder.lif -n 4000 --step 16",
                                        "-400,-1000,3000,1300", "mp4"),
}


def fate_rows(bench: Bench) -> Iterator[Row]:
    for name, start in FATES.items():
        bench.lifegen(f"{start} --save start.rle")
        ours = bench.lifegen("info start.rle --json")
        fate = json.loads(ours.stdout)
        # bgolly has no search. It counts each generation's population up to the first repeat, as a script would.
        generations = fate["settled_at"] + fate["period"] * (12 if fate["kind"] == "gun" else 1)
        yield Row(f"info, {name}", ours, "bgolly, counting", bench.run(f"bgolly -m {generations} -i 1 start.rle"))


def plan_rows(bench: Bench) -> Iterator[Row]:
    for name, (start, view, extension) in PLANS.items():
        run = f"{start} --resolution 640x480 --save out.{extension}"
        fixed = bench.lifegen(f"{run} --view={view}")
        for mode in "fit", "follow":
            yield Row(f"--view {mode}, {name}", bench.lifegen(f"{run} --view {mode}"), "a fixed view", fixed, None)


def rows(bench: Bench) -> Iterator[Row]:
    yield from fate_rows(bench)
    yield from plan_rows(bench)
