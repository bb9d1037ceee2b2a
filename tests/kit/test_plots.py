import re

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.figure import Figure

from autograder.kit import plots
from autograder.kit.slider import slider_html


def three_lines(alt="Three lines", label="α", values=("0.1", "0.2", "0.3"), start=1):
    figure = Figure()
    ax = figure.subplots()
    ax.scatter(np.arange(50), np.arange(50), rasterized=True)
    frames = [
        [
            ax.plot([0, 50], [0, 20 * k]),
            ax.scatter([k], [k], rasterized=True),
            ax.annotate("here", (k, k), (30, 5), arrowprops={}),
        ]
        for k in range(3)
    ]
    return slider_html(figure, frames, label, values, start, alt)


def displayed(page, slider=0):
    parts = page.locator(".figure-slider").nth(slider).locator("[data-frames]:visible")
    return [part.get_attribute("data-frames") for part in parts.all()]


def test_arrow_keys_move_only_the_slider_in_focus(page):
    page.set_content(three_lines() + three_lines("Three more"))
    page.get_by_role("slider").first.press("ArrowRight")
    assert displayed(page, 0) == ["2"] * 3
    assert displayed(page, 1) == ["1"] * 3
    assert page.locator("output").all_inner_texts() == ["0.3", "0.2"]


def test_rasterized_artist_stays_in_its_frame(page):
    page.set_content(three_lines())
    assert page.locator("[data-frames] image").count() == 3
    assert page.locator("image").count() == 4


def test_print_shows_the_starting_frame_and_no_control(page):
    page.set_content(three_lines())
    page.emulate_media(media="print")
    assert displayed(page) == ["1"] * 3
    assert page.locator("input").is_hidden()


def test_browser_without_scripts_shows_the_starting_frame_and_no_control(browser):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.set_content(three_lines())
        assert displayed(page) == ["1"] * 3
        assert page.locator("input").is_hidden()


def test_labels_stay_text(page):
    text = """<b>"a" & 'b' $x</b>"""
    page.set_content(three_lines(alt=text, label=text, values=["", "", text]))
    page.get_by_role("slider").press("End")
    assert page.locator("label").inner_text().strip() == f"{text} = {text}"
    assert page.locator("svg").get_attribute("aria-label") == text


def test_same_figure_gives_the_same_html():
    assert three_lines() == three_lines()


def test_two_sliders_share_no_id_and_refer_only_to_their_own():
    first, second = three_lines(), three_lines("Three more")
    ids = set(re.findall(r' id="([^"]+)"', first))
    assert set(re.findall(r'(?:href="|url\()#([^")]+)', first)) <= ids
    assert ids and not ids & set(re.findall(r' id="([^"]+)"', second))


@pytest.mark.parametrize(
    ("slip", "message"), [({"values": ["1"]}, "3 frames but 1 values"), ({"start": 3}, "start=3")]
)
def test_slider_that_does_not_match_its_frames_is_refused(slip, message):
    with pytest.raises(ValueError, match=message):
        three_lines(**slip)


def test_dollar_ticks_are_short():
    axis = Figure().subplots().yaxis
    plots.dollars(axis)
    labels = [axis.get_major_formatter()(amount) for amount in (0, 2500, -200_000, 1.5e6)]
    assert labels == [r"\$0", r"\$2.5k", r"−\$200k", r"\$1.5M"]


def test_shown_figure_is_closed():
    figure = plt.figure()
    plots.show(figure, "Nothing")
    assert not plt.fignum_exists(figure.number)
