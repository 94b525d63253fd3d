"""Runs bgolly, and reads the files that it writes with no help from lifegen."""
import re
import subprocess
from pathlib import Path

from command import GOLLY


def bgolly(*arguments, algorithm="HashLife", rules=GOLLY / "Rules"):
    """Returns each generation that it printed, with its population."""
    result = subprocess.run(["bgolly", "-a", algorithm, "-s", f"{rules}/", *map(str, arguments)], capture_output=True,
                            text=True, timeout=120)
    assert result.returncode == 0, result.stdout + result.stderr
    return {int(generation): int(population)
            for generation, population in re.findall(r"^(\d+): (\d+)$", result.stdout.replace(",", ""), re.MULTILINE)}


def algorithm_for(rule):
    """The rule is as Golly writes it."""
    if re.match(r"R\d+,", rule):
        return "Larger than Life"
    if re.match(r"[^B/]*/[^/]*/\d|MAP.*/\d+(:|$)", rule):
        return "Generations"
    if rule.startswith("B0"):
        return "QuickLife"
    return "HashLife" if re.match(r"B[^/]*/S|W\d|MAP", rule) else "RuleLoader"


def header_field(path, pattern, default=None):
    with Path(path).open() as file:
        found = re.search(pattern, file.read(1 << 16), re.MULTILINE)
    return found[1] if found else default


def rule_of(path):
    return header_field(path, r"^(?:#R |x = .*rule = )(\S+)")


def generation_of(path):
    return int(header_field(path, r"^(?:#G |#CXRLE.* Gen=)(\d+)", 0))


def rle_cells(path):
    """Cropped, on one line."""
    return "".join(line for line in Path(path).read_text().splitlines() if line[0] not in "#x")


def macrocell_digest(path):
    """Equal for files with the same cells in the same places, whatever their order of nodes or size of root."""
    digests, level, quadrants = [0], 0, [0] * 4

    def digest(*parts):
        return hash(parts) if any(parts) else 0

    for line in Path(path).read_text().splitlines():
        if line[0] in ".*$":
            digests.append(digest(line.rstrip("$")))
        elif line[0].isdigit():
            level, *numbers = map(int, line.split())
            quadrants = numbers if level == 1 else [digests[number] for number in numbers]
            digests.append(digest(*quadrants))
    for _ in range(level, 70):
        quadrants = [digest(*(inner * (corner == 3 - index) for corner in range(4)))
                     for index, inner in enumerate(quadrants)]
    return quadrants
