"""Layout, scaling, titles and the graph."""
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

import model
from command import GOLLY, lifegen, refused
from pictures import box, frames, still

DEJAVU = "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf"
CHINESE = "/usr/share/fonts/truetype/wqy/wqy-microhei.ttc"
GRAY = ["--bare", "--cmap", "gray"]


def board_box(picture):
    return box((picture[..., 0] == 255) & (picture[..., 2] == 0))


def title_ink(picture):
    return 255 - picture[:board_box(picture)[1], :, 0]


@pytest.mark.parametrize("cell", [1, 2, 3, 4, 5, 8, 9, 16, 17, 70])
def test_whole_cells_equal_numpy(cell):
    assert np.array_equal(still("--size", "37x21", "--bare", "--cell", cell), model.picture(model.soup(37, 21), cell))


@pytest.mark.parametrize("width, height, cell", [(10, 10, 64), (50, 50, 16), (80, 80, 8), (201, 133, 4), (480, 270, 2),
                                                 (1001, 333, 1)])
def test_default_layout_suits_video(width, height, cell):
    picture = still("--size", f"{width}x{height}")
    left, top, right, bottom = board_box(picture)
    assert np.array_equal(picture[top:bottom, left:right], model.picture(model.soup(width, height), cell))
    assert left % 16 == top % 16 == picture.shape[0] % 2 == picture.shape[1] % 2 == 0
    assert abs(picture.shape[1] - right - left) <= 1


@pytest.mark.parametrize("size", ["80", "300x100", "700", "3000x2000"])
@pytest.mark.parametrize("width, height", [(1280, 720), (333, 501)])
def test_resolution_is_exact_and_cells_are_square(size, width, height):
    picture = still("--size", size, "--resolution", f"{width}x{height}")
    left, top, right, bottom = board_box(picture)
    columns, rows = map(int, (size + "x" + size).split("x")[:2])
    assert picture.shape == (height, width, 3)
    assert abs((right - left) * rows / columns - (bottom - top)) <= 2
    assert max((right - left) / width, (bottom - top) / height) > 0.7
    assert abs(left - (width - right)) <= 16


@pytest.mark.parametrize("side", [45, 75, 125])
def test_fractional_cells_are_shaded_by_coverage(side):
    fine = model.soup(50, 50).repeat(side, 0).repeat(side, 1)
    expected = fine.reshape(side, 50, side, 50).mean((1, 3)) * 255
    assert np.abs(still("--size", 50, "--resolution", f"{side}x{side}", *GRAY)[..., 0] - expected).max() <= 6


def test_fractional_cells_blend_their_states_colors():
    common = ["--rule", "starwars", "--size", 40, "-n", 9, "--bare"]
    expected = still(*common, "--cell", 5).reshape(100, 2, 100, 2, 3).mean((1, 3))
    errors = np.abs(still(*common, "--resolution", "100x100") - expected)
    assert errors.mean() < 1 and np.percentile(errors, 99) < 12


@pytest.mark.parametrize("rule", ["life", "starwars"])
def test_density_rises_with_each_blocks_population(rule):
    common = ["--rule", rule, "--size", 256, "--density", 0.1, *GRAY]
    populations = (still(*common, "--cell", 1)[..., 0] > 0).reshape(64, 4, 64, 4).sum((1, 3))
    grays = still(*common, "--resolution", "64x64")[..., 0]
    assert np.array_equal(grays > 0, populations > 0)
    assert (np.diff([grays[populations == count].mean() for count in range(5)]) > 0).all()


@pytest.mark.parametrize("side", [2**11, 3000, 10**6, 10**15])
def test_a_single_glider_never_vanishes(side):
    picture = still("glider", f"--view={-side // 3},{-side // 3},{side},{side}", "--resolution", "200x200", *GRAY)
    assert picture[..., 0].sum() >= 40


def test_metapixels_on_and_off_differ():
    galaxy = next(GOLLY.rglob("metapixel-galaxy.mc.gz"))
    lit = still(galaxy, "--pad", 0, *GRAY)[..., 0]
    left, top, right, bottom = box(lit > 0)
    metapixels = np.asarray(Image.fromarray(lit[top:bottom, left:right].astype(np.uint8)).resize((15, 15), Image.BOX))
    ranked = np.sort(metapixels.ravel()).astype(int)
    assert ranked[-48] > 2 * ranked[-49], "Kok's galaxy has 48 cells"


def test_a_zoom_changes_smoothly():
    pictures = frames("--size", 2048, "--density", 0.03, "--rule", "B/S012345678", "--frames", 150, "--camera",
                      "0:1024,1024,100", "--camera", "100%:1024,1024,1600", "--resolution", "160x90", *GRAY)
    brightness = pictures.mean((1, 2, 3))
    assert brightness[-1] > 3 * brightness[0]
    assert np.abs(np.diff(brightness)).max() < 0.08 * brightness[-1]


@pytest.mark.parametrize("arguments", [["--rule", "life"], ["--rule", "starwars"], ["--color-by", "trail"]])
def test_shading_does_not_depend_on_the_cpu(arguments):
    zoom = [*arguments, "--size", 600, "--frames", 12, "--camera", "0:300,300,30", "--camera", "100%:280,300,4000",
            "--resolution", "161x91", "--bare", "--save", "-", "--format", "rgb"]
    assert lifegen(*zoom).stdout == lifegen(*zoom, "--cpu", "scalar").stdout


def test_beyond_a_boards_edge_is_margin():
    picture = still("--size", 8, "--view=-2,-1,12,10", "--bare", "--cell", 3)
    assert np.array_equal(picture, np.pad(model.picture(model.soup(8, 8), 3), [(3, 3), (6, 6), (0, 0)],
                                          constant_values=255))


def test_grid_lines_frame_every_cell():
    picture = still("--size", "9x7", "--bare", "--cell", 6, "--grid")
    lines = np.zeros((42, 54), bool)
    lines[::6] = lines[-1] = lines[:, ::6] = lines[:, -1] = True
    assert np.array_equal((picture != model.picture(model.soup(9, 7), 6)).any(2), lines)
    assert b"too small for --grid" in lifegen("--grid", "--cell", 1, "--save", "a.png").stderr


@pytest.mark.parametrize("arguments, cause", [
    (["--size", 20000, "--density", 0, "--cell", 1], "past the limit"),
    (["glider", "--view", "0,0,1e15,1e15", "--cell", 8], "past the limit"),
    (["--size", 500, "--cell", 8, "--resolution", "720p"], "do not fit"),
    (["--size", 8, "--resolution", "30x30"], "no room"),
    (["--title", "生命"], "U+751F"), (["--font", "missing.ttf"], "missing.ttf"),
    (["--font", __file__], "not a usable font")])
def test_impossible_pictures_are_refused(arguments, cause):
    assert cause in refused(*arguments, "--save", "a.png")


def likeness(ink, text, font_file):
    """The correlation with Pillow's drawing of the text, both scaled to the same small box."""
    page = Image.new("L", (3000, 200))
    ImageDraw.Draw(page).text((20, 20), text, 255, ImageFont.truetype(font_file, 96))
    images = [image.crop(box(np.asarray(image) > 60)).resize((5 * len(text), 10), Image.BOX)
              for image in (page, Image.fromarray(ink.astype(np.uint8)))]
    return np.corrcoef([np.asarray(image).ravel() for image in images])[0, 1]


@pytest.mark.parametrize("arguments, text, font_file", [
    (["-n", 17], "17 generation", DEJAVU),
    (["--title", "{pop} {rule} {seed} {x}"], "1246 B3/S23 420 {x}", DEJAVU),
    (["--title", "生命游戏", "--font", CHINESE], "生命游戏", CHINESE)])
def test_the_title_is_centred_text(arguments, text, font_file):
    ink = title_ink(still(*arguments))
    left, _, right, _ = box(ink > 60)
    assert likeness(ink, text, font_file) > 0.85
    assert abs(left - (ink.shape[1] - right)) <= 4


def test_words_stay_put_as_digits_change():
    inks = [title_ink(picture) for picture in frames("--start", 10, "-n", 30, "--cell", 8)]
    changing = box(np.ptp(inks, axis=0) > 0)
    assert changing[2] - changing[0] < 24


def test_words_stay_put_as_the_population_gains_a_digit():
    inks = [title_ink(picture) for picture in frames("r-pentomino", "--size", 30, "-n", 9, "--title", "alive: {pop}")]
    assert len({box(ink > 0)[0] for ink in inks}) == 1


@pytest.mark.parametrize("words", [12, 100])
def test_long_titles_fit(words):
    ink = title_ink(still("--title", "Widely " * words + "{gen}"))
    left, top, right, bottom = box(ink > 0)
    assert 8 <= left and right <= ink.shape[1] - 8 and 0 < top and bottom < ink.shape[0]
    assert right - left > 0.8 * ink.shape[1]


def test_a_name_that_cannot_be_drawn_is_reported(tmp_path):
    (tmp_path / "a.rle").write_text("#N 滑翔机 one\nx = 3, y = 3\n2bo$obo$b2o!\n")
    assert "U+6ED1" in lifegen("a.rle", "--title", "{name}", "--save", "a.png").stderr.decode()


def test_the_graph_draws_the_population_as_the_run_goes():
    pictures = frames("--size", 40, "-n", 20, "--graph", "--colors", "blue,yellow")
    footers = pictures[:, box((pictures[0] == (255, 255, 0)).all(2))[3]:]
    curves = footers[..., 2] - footers[..., 0] > 150
    left, _, right, _ = box(curves[-1])
    columns = np.linspace(left + 1, right - 1, 21).round().astype(int)
    assert np.abs([box(curve)[2] for curve in curves] - columns).max() <= 2
    heights = [np.nonzero(curves[-1][:, column])[0].mean() for column in columns]
    assert np.corrcoef(heights, [board.sum() for board in model.run(model.soup(40, 40), 20)])[0, 1] < -0.99


def test_a_frames_title_does_not_depend_on_those_before():
    common = ["--size", 20, "--cell", 8, "--title", "f{gen}j"]
    pictures = frames(*common, "-n", 101)
    for generation in (1, 9, 10, 11, 100, 101):
        assert np.array_equal(pictures[generation], still(*common, "--start", generation))


@pytest.mark.parametrize("side", [2000, 10**5])
def test_far_views_keep_the_color_of_the_states(side):
    picture = still("x = 9, y = 1, rule = WireWorld\n9C!", f"--view=-9,-9,{side},{side}", "--resolution", "250x250",
                    "--bare", "--colors", "black,white,red,lime")
    assert picture[..., 1].any() and not picture[..., ::2].any()
