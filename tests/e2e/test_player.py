"""The .html player, and the other animations, in Chromium."""
import json
import shlex
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from selenium.webdriver import ActionChains, Keys

import model
from browser import DESKTOP, PHONE, canvas_pixels, find, screen_pixels, visit, wait_until
from command import lifegen, refused

SOUP = ["--size", "40x30", "--seed", 3, "--cell", 4]
BOARDS = model.run(model.soup(40, 30, seed=3), 1100)


def open_page(browser, *arguments, screen=DESKTOP, playing=False):
    """A page waits to be played for those who ask for less motion."""
    lifegen(*arguments, "-o", "page.html")
    motion = {"name": "prefers-reduced-motion", "value": "no-preference" if playing else "reduce"}
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": [motion]})
    visit(browser, "page.html", screen)
    wait_until(browser, lambda: find(browser, "#board").get_dom_attribute("style"))


def shown_frame(browser):
    return int(find(browser, "#board").get_dom_attribute("data-frame"))


def is_playing(browser):
    return find(browser, "#play").get_dom_attribute("aria-label") == "Pause"


def scrub_to(browser, frame):
    browser.execute_script("scrub.value = arguments[0]; scrub.dispatchEvent(new Event('input'))", frame)
    wait_until(browser, lambda: shown_frame(browser) == frame)


def press(browser, *keys):
    ActionChains(browser).send_keys(*keys).perform()


def assert_shows_soup(browser, generation):
    wait_until(browser, lambda: shown_frame(browser) == generation)
    assert np.array_equal(canvas_pixels(browser, "#board"), model.picture(BOARDS[generation], 4))
    assert find(browser, "#generation").text == f"{generation:,}"
    assert find(browser, "#population").text == f"{BOARDS[generation].sum():,}"


def test_buttons_keys_and_the_slider_reach_any_frame(browser):
    open_page(browser, *SOUP, "-n", 1100)
    assert_shows_soup(browser, 0)
    for button, generation in ("forward", 1), ("last", 1100), ("back", 1099), ("first", 0), ("back", 1100):
        find(browser, f"#{button}").click()
        assert_shows_soup(browser, generation)
    find(browser, "#scrub").click()
    assert_shows_soup(browser, 550)
    scrub_to(browser, 500)
    for key, generation in (Keys.LEFT, 499), (Keys.RIGHT, 500), (Keys.END, 1100), (Keys.HOME, 0), (Keys.RIGHT, 1):
        press(browser, key)
        assert_shows_soup(browser, generation)
    assert find(browser, "#title").text == "1 generation"


def test_it_plays_pauses_and_stops_after_its_plays(browser):
    open_page(browser, *SOUP, "-n", 20, "--fps", 100, "--plays", 2, playing=True)
    wait_until(browser, lambda: not is_playing(browser))
    assert_shows_soup(browser, 20)
    press(browser, "l", "-", "-", "+", " ")
    assert find(browser, "#speed").get_property("value") == "0.5"
    wait_until(browser, lambda: shown_frame(browser) > 10)
    wait_until(browser, lambda: shown_frame(browser) < 10)
    assert is_playing(browser)
    find(browser, "#play").click()
    assert not is_playing(browser)
    assert_shows_soup(browser, int(find(browser, "#scrub").get_property("value")))


def test_speed_and_hold_set_the_pace(browser):
    open_page(browser, *SOUP, "-n", 20, "--fps", 10, "--hold", 1)
    frames = browser.execute_async_script("""
        let tick;
        window.requestAnimationFrame = (callback) => (tick = callback);
        speed.value = "2";
        play.click();
        const frames = [];
        for (let now = 0; now <= 1750; now += 250) {
            tick(now);
            await new Promise((resolve) => setTimeout(resolve));
            frames.push(scrub.valueAsNumber);
        }
        arguments[0](frames);""")
    assert frames == [0, 5, 10, 15, 20, 20, 0, 5]


def test_a_phone_fits_it_and_can_tap_and_drag(browser):
    open_page(browser, *SOUP, "-n", 50, "--title", "x" * 80, screen=PHONE)
    assert browser.execute_script("return [innerWidth, document.documentElement.scrollWidth]") == [390, 390]
    box = find(browser, "#board").rect

    def touch(*offsets):
        kinds = ["touchStart"] + ["touchMove"] * (len(offsets) - 1)
        for kind, offset in zip(kinds, offsets):
            point = {"x": box["x"] + 50 + offset, "y": box["y"] + 50}
            browser.execute_cdp_cmd("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
        browser.execute_cdp_cmd("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    touch(0, 40, 84)
    assert_shows_soup(browser, 10)
    assert not is_playing(browser)
    touch(0)
    wait_until(browser, lambda: is_playing(browser))


def test_cells_are_crisp_and_even_on_the_screen(browser):
    open_page(browser, *SOUP, "-n", 1)
    pixels = screen_pixels(find(browser, "#board"))
    assert np.array_equal(pixels, model.picture(BOARDS[0], pixels.shape[1] // 40))


@pytest.mark.parametrize("look", [
    "--size 37x23 --cell 1", "--size 30 --grid", "--size 31 --cell 3 --rule briansbrain",
    "--size 33 --cell 5 --rule R1/T3/C9/NM", "--size 40 --color-by trail --cmap viridis", "lwss --view follow",
    "acorn --resolution 333x201", "--size 20 --camera 0:0,3,30 --camera 100%:31,20,30 --resolution 210x150",
    "--size 1x9", "--size 30 --edge dead --color-by age", "--size 30 --color-by heat", "--size 30 --colors red,red",
    "--size 64 --camera 0:32,32,64 --camera 100%:20,20,9 --resolution 320x240"])
def test_the_canvas_equals_the_png(browser, look):
    open_page(browser, *look.split(), "--bare", "-n", 9, "-o", "%d.png")
    for frame in 1, 2, 9, 6:
        scrub_to(browser, frame)
        assert np.array_equal(canvas_pixels(browser, "#board"), Image.open(f"{frame}.png").convert("RGB"))


def test_the_graph_is_drawn(browser):
    open_page(browser, *SOUP, "--graph", "-n", 30, "-o", "last.png")
    scrub_to(browser, 30)
    graph = canvas_pixels(browser, "#graph")
    assert np.array_equal(graph, np.asarray(Image.open("last.png").convert("RGB"))[-len(graph):])


def test_hostile_text_stays_text(browser):
    text = "</title></script><img src=x onerror=alert(1)> \"'&amp; &#60; <!-- жизнь"
    Path("named.rle").write_text(f"#N {text} {{{{script}}}}\nx = 3, y = 1\n3o!\n")
    open_page(browser, "named.rle", "--title", text, "-n", 2)
    assert find(browser, "#title").text == text
    assert browser.title == text + " {{script}}"
    assert browser.execute_script("return document.images.length") == 0
    content = Path("page.html").read_bytes()
    command = json.loads(lifegen("info", "page.html", "--json").stdout)["command"]
    assert command == find(browser, "code").get_property("textContent")
    Path("page.html").unlink()
    lifegen(*shlex.split(command)[1:])
    assert Path("page.html").read_bytes() == content


def test_a_page_cut_short_says_so(browser):
    open_page(browser, *SOUP, "-n", 600)
    Path("page.html").write_bytes(Path("page.html").read_bytes()[:-100])
    visit(browser, "page.html")
    wait_until(browser, lambda: find(browser, "#board").get_dom_attribute("style"))
    press(browser, Keys.END)
    assert "cut short" in wait_until(browser, lambda: find(browser, "#problem").text)


def test_the_gun_takes_little_room():
    lifegen("--size", 80, "--gosper", "--save", "gosper.html")
    assert Path("gosper.html").stat().st_size < 50_000


@pytest.mark.parametrize("look", ["", "--rule briansbrain", "--color-by trail", "--color-by change"])
def test_a_run_that_follows_from_its_neighbourhoods_costs_little_more_than_its_start(look):
    sizes = []
    for generations in 30, 300:
        lifegen("--size", 120, *look.split(), "-n", generations, "-o", "a.html")
        sizes.append(Path("a.html").stat().st_size)
    assert sizes[1] - sizes[0] < 270 * 120 * 120 / 200


def test_a_large_board_is_right_in_every_reel(browser):
    open_page(browser, "--size", "1500x1000", "--seed", 3, "--cell", 1, "-n", 14)
    assert Path("page.html").read_text().count("data-frames=") > 1
    boards = model.run(model.soup(1500, 1000, seed=3), 14)
    for frame in 14, 11:
        scrub_to(browser, frame)
        assert np.array_equal(canvas_pixels(browser, "#board"), model.picture(boards[frame], 1))


def test_a_page_past_the_limit_is_refused():
    assert "a page shows at most" in refused("--size", "16385x2", "--cell", 1, "--bare", "-o", "a.html")


@pytest.mark.parametrize("extension", ["mp4", "webm", "gif", "apng"])
def test_animations_play_to_their_last_frame(browser, extension):
    is_video = extension in ("mp4", "webm")
    lifegen(*SOUP, "--bare", "-n", 14, "-o", f"a.{extension}", *([] if is_video else ["--plays", 1]))
    tag = "video autoplay muted" if is_video else "img"
    Path("page.html").write_text(f"<body style='margin: 0'><{tag} id=media src=a.{extension}>")
    visit(browser, "page.html")

    def centres():
        return screen_pixels(find(browser, "#media"))[2::4, 2::4].astype(int)

    if is_video:
        wait_until(browser, lambda: browser.execute_script("return media.ended"))
        assert browser.execute_script("return media.duration") == pytest.approx(0.5, abs=1e-3)
    wait_until(browser, lambda: np.array_equal(centres()[..., 1] > 128, BOARDS[14]))
    assert np.abs(np.median(centres()[BOARDS[14] == 0], 0) - model.AUTUMN[0]).max() <= 4
