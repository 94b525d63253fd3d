"""The open universe beside bgolly's better algorithm, and --engine auto beside the better engine. One thread."""
from typing import Iterator

from counting import beside_bgolly, count
from measure import GOLLY, Bench, Row, mean_row

PATTERNS = GOLLY / "Patterns"
# Name, file, generations, step, and bgolly's better algorithm for that work.
HEADLINES = [
    ("1024² soup, open, 16,384 generations", "soup.rle", 2**14, 2**14, "QuickLife"),
    ("breeder.lif, 8,192 generations, a row each", f"{PATTERNS}/Life/Breeders/breeder.lif", 2**13, 1, "QuickLife"),
    ("metapixel-p216-gun to 2^20", f"{PATTERNS}/HashLife/metapixel-p216-gun.mc.gz", 2**20, 2**20, "HashLife"),
    ("puzzle.mc to 2^24", f"{PATTERNS}/HashLife/puzzle.mc", 2**24, 2**24, "HashLife"),
    ("1024² soup, open, to 2^20", "soup.rle", 2**20, 2**20, "HashLife"),
]
OTHER_RULES = [
    ("WireWorld primes to 2^18", f"{PATTERNS}/WireWorld/primes.mc", 2**18, 2**18, "RuleLoader"),
    ("WireWorld primes, 2,048 rows", f"{PATTERNS}/WireWorld/primes.mc", 2**11, 1, "RuleLoader"),
    ("Evoloop to 2^13", f"{PATTERNS}/Loops/Evoloop-finite.rle", 2**13, 2**13, "RuleLoader"),
    ("Generations, Sawfish to 2^11", f"{PATTERNS}/Generations/Sawfish.rle", 2**11, 2**11, "Generations"),
    ("Hensel, 512² soup, 4,096 generations", "hensel.rle", 2**12, 2**12, "QuickLife"),
]
AUTO_TARGET = 1 / 1.5


def beside_the_better_engine(bench: Bench, row: Row, file: str, generations: int, step: int) -> Row:
    # Tiles would take from minutes to days over the longest runs.
    engines = ["hashlife"] + ["tiles"] * (generations <= 2**14)
    engine, best = min(((engine, count(bench, file, generations, step, engine)) for engine in engines),
                       key=lambda item: item[1].seconds)
    return Row(f"--engine auto, {row.name}", row.ours, f"--engine {engine}", best, AUTO_TARGET)


def rows(bench: Bench) -> Iterator[Row]:
    bench.lifegen("--size 1024 --seed 31 --edge open --save soup.rle")
    bench.lifegen("--size 512 --seed 32 --edge open --rule B3/S2-i34q --save hensel.rle")
    headlines = []
    for name, file, generations, step, algorithm in HEADLINES:
        headlines.append(beside_bgolly(bench, name, file, generations, step, [algorithm]))
        yield headlines[-1]
        yield beside_the_better_engine(bench, headlines[-1], file, generations, step)
    yield mean_row("Open universe, geometric mean of five rows", headlines, "bgolly", 3)
    for name, file, generations, step, algorithm in OTHER_RULES:
        yield beside_bgolly(bench, name, file, generations, step, [algorithm])
