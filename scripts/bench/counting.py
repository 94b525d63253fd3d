"""Counting a pattern's population every few generations, in lifegen and in bgolly, on one thread."""
import shlex

from measure import GOLLY, Bench, Measure, Row


def count(bench: Bench, file: str, generations: int, step: int, engine: str = "auto",
          budget_seconds: float = 0.5) -> Measure:
    run = f"{shlex.quote(file)} -n {generations} --step {step} --engine {engine} --threads 1 --format csv --save -"
    return bench.run(f"{bench.program('lifegen')} {run}", budget_seconds=budget_seconds)


def bgolly_command(file: str, last_generation: int, step: int, algorithm: str) -> str:
    return shlex.join(["bgolly", "-a", algorithm, "-s", f"{GOLLY}/Rules/", "-m", str(last_generation), "-i", str(step),
                       file])


def beside_bgolly(bench: Bench, name: str, file: str, generations: int, step: int, algorithms: list[str],
                  budget_seconds: float = 0.5) -> Row:
    """Against the fastest of the algorithms, which must reach the same population."""
    ours = count(bench, file, generations, step, budget_seconds=budget_seconds)
    last_generation, population = ours.stdout.splitlines()[-1].split(",")[:2]
    peers = {algorithm: bench.run(bgolly_command(file, int(last_generation), step, algorithm), "", budget_seconds)
             for algorithm in algorithms}
    algorithm, peer = min(peers.items(), key=lambda item: item[1].seconds)
    if peer.stdout.replace(",", "").split()[-2:] != [f"{last_generation}:", population]:
        raise RuntimeError(f"{name}: the population differs from bgolly's")
    return Row(name, ours, f"bgolly {algorithm}", peer)
