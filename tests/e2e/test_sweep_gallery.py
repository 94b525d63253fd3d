"""index.html, in Chromium."""
from pathlib import Path

import numpy as np
import pytest
from selenium.webdriver import ActionChains
from selenium.webdriver.support.select import Select

import model
from browser import PHONE, canvas_pixels, find, screen_pixels, visit, wait_until
from sweeps import column, rows_of, sweep


def texts(browser, selector):
    return browser.execute_script("return [...document.querySelectorAll(arguments[0])].map(node => node.textContent)",
                                  selector)


def test_ten_thousand_jobs_can_be_paged_sorted_and_filtered(browser):
    sweep("--vary seed=1..2000 --vary density=0.1..0.5:0.1 --size 10 -n 20")
    rows = rows_of()
    visit(browser, "runs/index.html")
    assert find(browser, "#count").text == "1–84 of 10,000"
    find(browser, "#next").click()
    assert texts(browser, ".label")[0] == f"seed {rows[84]['seed']}"

    Select(find(browser, "#sort")).select_by_value("final_population")
    find(browser, "#reverse").click()
    ranked = sorted(rows, key=lambda row: -int(row["final_population"]))
    assert texts(browser, ".label") == [f"seed {row['seed']}" for row in ranked[:84]]

    Select(find(browser, "[name=density]")).select_by_value("0.3")
    find(browser, "#filter").send_keys("settles period >= 2")
    kept = [row for row in ranked if row["density"] == "0.3" and row["kind"] == "settles" and int(row["period"]) >= 2]
    assert kept and texts(browser, ".label") == [f"seed {row['seed']}" for row in kept[:84]]
    assert find(browser, "#plot").accessible_name == f"final population against density, {len(kept)} jobs"

    find(browser, ".card").click()
    assert find(browser, "#command").text == kept[0]["command"]


@pytest.mark.parametrize("colors", ["", "--color-by trail"])
def test_a_thumbnail_is_the_last_frame(browser, colors):
    sweep(f"--vary seed=5 --size 70x23 -n 60 {colors} --bare --cell 1 --save a.rgb")
    visit(browser, "runs/index.html")
    pixels = canvas_pixels(browser, ".card canvas")
    zoom = pixels.shape[0] // 23
    assert np.array_equal(pixels[::zoom, ::zoom], np.fromfile("runs/a.rgb", np.uint8).reshape(-1, 23, 70, 3)[-1])


@pytest.mark.parametrize("extension", ["gif", "mp4"])
def test_thumbnails_play_until_stopped(browser, extension):
    sweep("--vary seed=1,2 --size 16 -n 20 --cell 4 --bare --save", f"a #?/{{seed}}.{extension}")
    visit(browser, "runs/index.html")
    seen = set()
    wait_until(browser, lambda: seen.add(screen_pixels(find(browser, ".card .picture")).tobytes()) or len(seen) > 2)
    find(browser, "#play").click()
    pixels = canvas_pixels(browser, ".card canvas")
    assert np.array_equal(pixels, model.picture(model.run(model.soup(16, 16, 1), 20)[-1], pixels.shape[0] // 16))


def test_the_plot_follows_its_menus_and_leads_to_a_job(browser):
    sweep("--vary density=0.1,0.5,0.9 --size 30 -n 0")
    visit(browser, "runs/index.html")
    before = canvas_pixels(browser, "#plot")
    Select(find(browser, "#plot-y")).select_by_value("entropy")
    assert not np.array_equal(canvas_pixels(browser, "#plot"), before)
    dots = browser.execute_script("return plot.dots")
    assert dots[0]["x"] < dots[1]["x"] < dots[2]["x"] and dots[1]["y"] < min(dots[0]["y"], dots[2]["y"])
    plot = find(browser, "#plot")
    offset = dots[1]["x"] - plot.size["width"] / 2, dots[1]["y"] - plot.size["height"] / 2
    ActionChains(browser).move_to_element_with_offset(plot, *map(round, offset)).click().perform()
    assert find(browser, "dialog h2").text == "density 0.5"


def test_users_text_stays_text_and_failures_show(browser):
    names = ["</template><img src=x onerror=alert(1)>", "{{script}} &amp; '\"", "__proto__"]
    Path("names").write_text("\n".join(names))
    sweep("--vary name=@names --vary pattern=blinker,acorn --loop -n 9", status=1)
    visit(browser, "runs/index.html", PHONE)
    assert texts(browser, ".label")[::2] == [f"name {name}" for name in names]
    assert texts(browser, ".picture p") == column("error")[1::2]
    assert find(browser, "#summary").text == "6 jobs · 3 failed"
    assert browser.execute_script("return document.documentElement.scrollWidth") == PHONE["width"]
