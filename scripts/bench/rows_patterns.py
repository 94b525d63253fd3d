"""Reading and writing large pattern files, beside bgolly."""
from typing import Iterator

from measure import GOLLY, Bench, Row

SOURCES = [
    ("10 MB RLE, dense soup", "dense.rle", "--size 3601x3599 --seed 77", "QuickLife"),
    ("10 MB RLE, sparse soup", "sparse.rle", "--size 11001x11003 --seed 78 --density 0.02", "QuickLife"),
    ("10 MB RLE, gzipped", "dense.rle.gz", "--size 3601x3599 --seed 79", "QuickLife"),
    ("10 MB macrocell, soup", "dense.mc", "--size 3001x2999 --seed 80", "HashLife"),
]
COLLECTION = [
    ("Self-Rep/Codd/decoder-4bit-demo.rle.gz", "RuleLoader"),
    ("HashLife/demonoid-c512-hashlife-friendly.mc.gz", "HashLife"),
    ("Self-Rep/Codd/Goucher-replicator.mc.gz", "RuleLoader"),
]
CONVERSIONS = [
    ("10 MB RLE", "dense.rle", "copy.rle", "QuickLife"),
    ("10 MB RLE", "dense.rle", "copy.rle.gz", "QuickLife"),
    ("10 MB RLE", "dense.rle", "copy.mc", "HashLife"),
    ("10 MB macrocell", "dense.mc", "copy.mc", "HashLife"),
]


def loading(bench: Bench, name: str, file: str, algorithm: str) -> Row:
    peer = bench.run(f"bgolly -a {algorithm} -s {GOLLY}/Rules/ -m 0 {file}")
    return Row(f"Load {name}", bench.lifegen(f"{file} -n 0 --threads 1 --save counts.csv"), f"bgolly {algorithm}", peer)


def rows(bench: Bench) -> Iterator[Row]:
    for name, file, start, algorithm in SOURCES:
        bench.run(f"{bench.program('lifegen')} {start} --edge open --save {file}", budget_seconds=0)
        yield loading(bench, name, file, algorithm)
    for path, algorithm in COLLECTION:
        yield loading(bench, path.split("/")[-1], f"{GOLLY}/Patterns/{path}", algorithm)
    for name, file, output, algorithm in CONVERSIONS:
        yield Row(f"Convert {name} to {output.removeprefix('copy')}",
                  bench.lifegen(f"{file} --threads 1 --save {output}", output), f"bgolly {algorithm}",
                  bench.run(f"bgolly -a {algorithm} -m 0 -o {output} {file}", output))
