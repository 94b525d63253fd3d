"""What rule strings and rule files mean, against bgolly, and where rule files are found."""
import base64
import random
from pathlib import Path

import pytest

from command import GOLLY, lifegen, refused
from golly import algorithm_for, bgolly, macrocell_digest, rle_cells, rule_of

HENSEL = {1: "ce", 2: "ceaikn", 3: "ceaiknjqry", 4: "ceaiknjqrytwz", 5: "ceaiknjqry", 6: "ceaikn", 7: "ce"}
SYMMETRIES = {
    ("vonNeumann", 4): "none rotate4 rotate4reflect reflect_horizontal permute",
    ("Moore", 8): "none rotate4 rotate8 rotate4reflect rotate8reflect reflect_horizontal permute",
    ("hexagonal", 6): "none rotate2 rotate3 rotate6 rotate6reflect permute",
    ("oneDimensional", 2): "none reflect permute",
}
# Every cell takes the state of the one above.
FALL = "@RULE Fall\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:none\n010001\n100000\n"


def assert_runs_as_in_bgolly(rule, start, generations=2):
    """bgolly gets the rule as it was typed, and must write it as lifegen does."""
    Path("start.rle").write_text(f"x = 64, y = 64, rule = {rule}:T64,64\n{start}\n")
    lifegen("start.rle", "-n", generations, "--save", "ours.rle")
    bgolly("-m", generations, "-i", 1, "-o", "golly.rle", "start.rle", algorithm=algorithm_for(rule), rules=".")
    assert rle_cells("ours.rle") == rle_cells("golly.rle")
    assert rule_of("ours.rle") == rule_of("golly.rle")


def random_cells(chance, letters):
    return "$".join("".join(chance.choices(letters, k=64)) for _ in range(64)) + "!"


@pytest.mark.parametrize("seed", range(12))
def test_hensel_letters(seed):
    chance = random.Random(seed)

    def some(letters):
        return chance.choice(["", "-"]) + "".join(chance.sample(letters, chance.randrange(1, len(letters))))

    birth, survival = ("".join(f"{count}{some(letters)}" for count, letters in HENSEL.items()) for _ in range(2))
    rule = f"B{birth}/S{survival}" if seed % 3 else f"{survival}/{birth}/5"
    assert_runs_as_in_bgolly(rule, random_cells(chance, "bo"))


@pytest.mark.parametrize("byte_count", [64, 16, 4])
@pytest.mark.parametrize("states", ["", "/4"])
def test_map(byte_count, states):
    chance = random.Random(byte_count)
    bits = bytes([chance.randrange(128)]) + chance.randbytes(byte_count - 1)
    assert_runs_as_in_bgolly(f"MAP{base64.b64encode(bits).decode().rstrip('=')}{states}", random_cells(chance, "bo"))


@pytest.mark.parametrize("shape, size, symmetry",
                         [(*shape, name) for shape, names in SYMMETRIES.items() for name in names.split()])
def test_a_random_table(shape, size, symmetry):
    chance = random.Random(shape + symmetry)
    names = ["q", "a", "Z", "long_name", "m", "b", "k", "c", "y", "d"]
    lines = ["@RULE Random", "@TABLE", "n_states:4", f"neighborhood:{shape}", f"symmetries:{symmetry}",
             "0" * (size + 2)]
    sets = [",".join(chance.sample("0123", count)) for count in (4, 4, 3, 2)]
    lines += [f"var {name}={{{chance.choice(sets)}}}" for name in names]
    for _ in range(12):
        inputs = [name if chance.random() < 0.6 else chance.choice("0123") for name in chance.sample(names, size + 1)]
        inputs[chance.randrange(size + 1)] = chance.choice(inputs)
        lines.append(",".join([*inputs, chance.choice([*inputs, *"0123"])]))
    Path("Random.rule").write_text("\n".join(lines) + "\n")
    assert_runs_as_in_bgolly("Random", random_cells(chance, ".ABC"))


def test_history_of_any_rule_follows_that_rule():
    lifegen("--size", 40, "--rule", "B36/S2-a3", "-n", 30, "--save", "plain.rgb", "--bare", "--colors", "black,white")
    lifegen("--size", 40, "--rule", "B36/S2-a3History", "-n", 30, "--save", "history.rgb", "--bare",
            "--colors", "black,white,black,white,black,white,black")
    assert Path("history.rgb").read_bytes() == Path("plain.rgb").read_bytes()


def test_hrot_equals_the_same_rule_of_range_one():
    for name, rule in ("a", "R1,C2,S1-2,5,B3,6,NM"), ("b", "B36/S125"):
        lifegen("--size", 40, "--rule", rule, "-n", 30, "--save", f"{name}.mc")
    assert macrocell_digest("a.mc") == macrocell_digest("b.mc")


def position_after_a_step(*arguments):
    lifegen(*arguments, "-n", 1, "--save", "out.rle")
    return Path("out.rle").read_text().split()[1]


def test_the_patterns_folder_comes_first_then_the_rule_path_then_golly():
    for folder in "near", "far":
        Path(folder).mkdir()
    Path("near/dot.rle").write_text("x = 1, y = 1, rule = Banks-I\no!\n")
    assert position_after_a_step("near/dot.rle") == "Pos=0,0"
    Path("far/Banks-I.rule").write_text(FALL)
    assert position_after_a_step("near/dot.rle", "--rule-path", "far") == "Pos=0,1"
    Path("near/Banks-I.rule").write_text(FALL.replace("010001", "000011"))
    assert position_after_a_step("near/dot.rle", "--rule-path", "far") == "Pos=1,0"


def test_a_file_beside_the_pattern_beats_a_built_in_name():
    Path("Maze.rule").write_text(FALL)
    Path("dot.rle").write_text("x = 1, y = 1, rule = Maze\no!\n")
    assert position_after_a_step("dot.rle") == "Pos=0,1"


def test_a_typed_rule_may_be_a_path_with_a_grid():
    Path("my rules").mkdir()
    Path("my rules/Fall.rule").write_text(FALL.replace("\n", "\r\n"), "utf-8-sig")
    assert position_after_a_step("o!", "--rule", "my rules/Fall.rule:T9,9") == "Pos=0,1"
    assert rule_of("out.rle") == "Fall:T9,9"
    assert "Gone.rule: no such file" in refused("--rule", Path("Gone.rule").resolve(), "--save", "out.png")


@pytest.mark.parametrize("name", ["../Fall", "../Fall.rule", "sub/../../Fall", GOLLY / "Rules/Codd.rule"])
def test_a_name_in_a_pattern_stays_in_the_rule_folders(name):
    Path("inside/sub").mkdir(parents=True)
    Path("Fall.rule").write_text(FALL)
    Path("inside/dot.rle").write_text(f"x = 1, y = 1, rule = {name}\no!\n")
    assert "dot.rle, line 1" in refused("inside/dot.rle", "--rule-path", "inside", "--save", "out.png")


@pytest.mark.parametrize("transitions", [
    ["a,a,b,b,c,c,d,d,0,1"],
    [",".join(map(str, range(start, start + 10))) for start in range(100)],
    [",".join(map(str, range(start, start + 10))) for start in range(20)],
], ids=["variables", "symmetries", "tree"])
def test_a_table_past_the_limits_is_refused(transitions):
    everything = ",".join(map(str, range(256)))
    lines = ["@RULE Vast", "@TABLE", "n_states:256", "neighborhood:Moore", "symmetries:permute",
             *(f"var {name}={{{everything}}}" for name in "abcd"), *transitions]
    Path("Vast.rule").write_text("\n".join(lines))
    assert "limit" in refused("--rule", "Vast.rule", "--save", "out.png")
