"""The visual report, in a real browser."""

import shutil
from pathlib import Path

import pytest
from output_samples import crossed, hostile, save, tidy

from ruleengine.testing import element, link, sketch

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="the HTML report needs chromium on PATH")
FAR_PAIR = {"c": element(3000, 2000, 90, 40, line=9), "d": (3050, 2020, 90, 40)}


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def report(browser, command):
    """Opens the report on the folder. Any request or complaint of the page fails the test."""
    page, events = browser.new_page(reduced_motion="reduce", offline=True), []
    page.set_default_timeout(10_000)
    address = Path("report.html").resolve().as_uri()
    page.on("request", lambda request: request.url == address or events.append(request.url))
    page.on("console", lambda message: events.append(message.text))
    page.on("pageerror", lambda error: events.append(str(error)))

    def opened(*arguments):
        command("run", "--format", "html", "--output", "report.html", *arguments)
        page.goto(address)
        return page

    yield opened
    page.close()
    assert events == []


def highlighted(page):
    return page.locator(".subject").evaluate_all("all => all.map(each => each.dataset.id)")


def test_a_click_highlights_the_right_boxes_and_zooms_to_them(report):
    save("a.json", crossed(**FAR_PAIR))
    page = report()
    box = page.locator("[data-id=c] > rect")
    before = box.bounding_box()
    page.get_by_role("button", name='"c"').click()
    after, canvas = box.bounding_box(), page.locator("#canvas").bounding_box()
    assert highlighted(page) == ["c", "d"]
    assert after["width"] > 3 * before["width"]
    assert canvas["x"] < after["x"] < canvas["x"] + canvas["width"] - after["width"]
    assert page.locator(".halo").first.bounding_box()["x"] == pytest.approx(after["x"], abs=8)


def test_a_link_that_only_shares_a_subjects_number_is_not_highlighted(report):
    far = link("c", "c", (900, 900), (990, 900), id="a")
    save("a.json", crossed(far, {"separate_link_ids": True}, c=(810, 880, 90, 40)))
    page = report()
    page.get_by_role("button", name="overlap").click()
    assert highlighted(page) == ["a", "b"]


def test_it_works_by_keyboard(report):
    save("a.json", crossed(**FAR_PAIR), tidy())
    page = report()
    page.locator(".card").first.press("Enter")
    page.locator("#detail").wait_for()
    seen = []
    for key in ("j", "j", "k", "Escape"):
        page.keyboard.press(key)
        seen.append("".join(highlighted(page)))
    assert seen == ["ab", "cd", "ab", ""]
    page.keyboard.press("n")
    page.get_by_text("No measurable defect").wait_for()
    page.keyboard.press("Escape")
    page.locator(".card:nth-child(2):focus").wait_for()


def test_paging_passes_over_the_diagrams_that_the_filters_hide(report):
    save("a.json", crossed(), tidy(), crossed())
    page = report()
    page.get_by_label("Rule").select_option("overlap")
    page.locator(".card").first.press("Enter")
    page.locator("#canvas:focus").press("n")
    assert page.evaluate("location.hash") == "#3"


def test_one_good_diagram_beside_a_broken_file_does_not_open_as_a_pass(report):
    save("a.json", tidy())
    Path("broken.drawio").write_text("<mxfile>")
    assert report().locator("h1 .badge").inner_text() == "FAIL"


def test_filters_hide_findings_and_their_marks(report):
    save("a.json", crossed(link("a", "nowhere")))
    page = report()
    page.get_by_label("Rule").select_option("overlap")
    assert page.locator(".finding:visible code").all_inner_texts() == ["overlap"]
    assert page.locator(".pin:visible").count() == 1
    page.get_by_role("button", name="2 errors").click()
    assert page.locator(".finding:visible, .pin:visible").count() == 0


def test_it_shows_what_was_waived_not_run_and_measured(report):
    stamp = element(50, 20, 90, 40, properties={"waive": "overlap: a stamp"})
    save("a.json", sketch(a=(0, 0, 90, 40), b=stamp))
    page = report()
    for heading, words in {"Waived": "a stamp", "Not run": "pitch", "Metrics": "objects"}.items():
        assert words in page.locator("details", has_text=heading).text_content()
    assert "overlap" in page.locator("#rule option").all_text_contents()


def test_a_gallery_has_badges_and_draws_only_what_is_in_sight(report):
    save("a.json", crossed(), *[tidy()] * 79)
    Path("broken.drawio").write_text("<mxfile>")
    page = report("--profile", "showcase")
    badges = page.locator(".card .badge").all_text_contents()
    assert badges == ["SHOWCASE · FAIL", *["SHOWCASE · PASS"] * 79]
    page.locator(".thumbnail > svg").first.wait_for()
    assert page.locator(".thumbnail > svg").count() < 40
    assert "broken.drawio" in page.locator("#notices").inner_text()
    page.get_by_label("Rule").select_option("overlap")
    assert page.locator(".card:not([hidden])").count() == 1


def test_it_follows_the_systems_theme_until_it_is_switched(report):
    save("a.json", tidy())
    page = report()
    shade = "getComputedStyle(document.body).backgroundColor"
    light = page.evaluate(shade)
    page.emulate_media(color_scheme="dark")
    dark = page.evaluate(shade)
    page.get_by_label("light and dark").click()
    assert dark != light == page.evaluate(shade)


def test_a_label_stays_text(report):
    save("a.json", hostile())
    page = report()
    page.locator(".finding").click()
    assert len(highlighted(page)) == 2
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 2)
    for place in (".finding", "#canvas", "#heading"):
        assert '</script><img src="x.png">&amp; ]]>' in page.locator(place).text_content()


def test_a_run_that_found_nothing_says_so(report):
    assert "no diagram was found" in report().locator("#notices").inner_text()


def test_waived_findings_are_not_called_no_defect(report, command):
    save("a.json", crossed())
    command("run", "--write-baseline", "old.toml")
    page = report("--baseline", "old.toml")
    assert page.locator("aside .empty").inner_text() == "Nothing was found beyond 1 waived finding."
    assert page.get_by_role("button", name="overlap").is_visible()


def test_files_that_were_not_read_are_shown_beside_a_lone_diagram(report):
    save("a.json", tidy())
    Path("flow.gliffy").write_text("{}")
    assert report().locator("#notices").get_by_text("flow.gliffy").is_visible()
