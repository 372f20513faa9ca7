"""The visual report, in a real browser."""

import re
import shutil
from pathlib import Path

import pytest
from output_samples import PHONE, crossed, hostile, many_overlaps, save, tidy

from ruleengine import Box, Lettering, Run
from ruleengine.testing import element, link, sketch
from ruleengine_rules.text.colors import contrast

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
    page.on(
        "request", lambda request: request.url.startswith(address) or events.append(request.url)
    )
    page.on("console", lambda message: events.append(message.text))
    page.on("pageerror", lambda error: events.append(str(error)))

    def opened(*arguments, verb="run", at=""):
        command(verb, "--format", "html", "--output", "report.html", *arguments)
        page.goto("about:blank")
        page.goto(address + at)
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
    page.locator(".card + .card:focus").wait_for()


def test_paging_passes_over_the_diagrams_that_the_filters_hide(report):
    save("a.json", crossed(), tidy(), crossed())
    page = report()
    page.get_by_label("Rule").select_option("overlap")
    page.locator(".card").first.press("Enter")
    page.locator("#canvas:focus").press("n")
    assert page.evaluate("location.hash") == "#rule=overlap&file=a.json&page=3"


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
    assert page.locator("#filters button:visible").all_inner_texts() == ["1 error"]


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
        words = page.locator(place).text_content().replace(" ", "")  # The picture wraps them.
        assert '</script><imgsrc="x.png">&amp;]]>' in words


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


def chosen(page):
    return page.locator(".finding[aria-pressed=true]").all_inner_texts()


def listed(page):
    return page.locator(".card:not([hidden]) h2").all_text_contents()


def chips(page):
    return page.locator("#filters button:visible").all_inner_texts()


def test_a_link_to_a_finding_outlives_a_new_report(report):
    save("b.json", crossed({"name": "Shop"}, **FAR_PAIR), tidy())
    page = report()
    page.locator(".card").first.click()
    page.get_by_role("button", name='"c"').click()
    address = page.evaluate("location.hash")
    assert address == "#file=b.json&page=Shop&finding=overlap:c,d"

    save("a.json", crossed())
    save("b.json", tidy(), sketch({"name": "Shop"}, **FAR_PAIR))
    page = report(at=address)
    assert (len(chosen(page)), highlighted(page)) == (1, ["c", "d"])
    assert page.title().startswith("b.json · Shop · ")


@pytest.mark.parametrize("at", ["#file=a.json&finding=overlap:c,d", "#file=gone.json"])
def test_a_link_to_what_is_gone_says_so(report, at):
    save("a.json", crossed())
    notice = report(at=at).get_by_role("status").inner_text()
    assert notice == f"Not in this report: {at.rpartition('=')[2]}"


def test_filters_outlive_a_reload_and_back_undoes_each(report):
    save("a.json", crossed())
    save("b.json", sketch(link("a", "nowhere"), a=(0, 0, 90, 40)))
    save("c.json", tidy())
    page = report()
    page.get_by_role("button", name="2 failing").click()
    page.get_by_label("Rule").select_option("overlap")
    page.reload()
    assert (listed(page), page.get_by_label("Rule").input_value()) == (["a.json"], "overlap")
    page.go_back()
    page.get_by_role("heading", name="2 of 3 diagrams").wait_for()
    assert (listed(page), page.get_by_label("Rule").input_value()) == (["a.json", "b.json"], "")


def test_a_count_follows_the_filters_and_shows_what_it_counts(report):
    save("shop/a.json", crossed(**FAR_PAIR))
    save("bank/b.json", crossed())
    save("bank/c.json", sketch())
    page = report()
    assert chips(page) == ["2 failing", "3 errors", "1 warning"]
    assert page.locator(".folder").all_text_contents() == ["bank/", "bank/", "shop/"]
    page.get_by_label("Find a diagram").press_sequentially("BANK")
    assert chips(page) == ["1 failing", "1 error", "1 warning"]
    page.get_by_role("button", name="1 error").click()
    assert listed(page) == ["b.json"]


def test_the_next_diagram_is_a_click_away_and_opens_at_its_top(report):
    save("a.json", many_overlaps("One"), many_overlaps("Two"))
    page = report(at="#file=a.json&page=One")
    page.locator(".finding").last.click()
    assert page.locator("aside").evaluate("list => list.scrollTop") > 0
    page.get_by_label("Next diagram").click()
    assert page.locator("aside").evaluate("list => list.scrollTop") == 0
    assert (page.locator("#paging span").inner_text(), chosen(page)) == ("2 of 2", [])
    assert page.get_by_label("Next diagram").is_disabled()


def test_on_a_phone_the_list_has_room_and_a_fault_on_a_long_link_is_legible(report):
    lettering = Lettering((Run(Box(-20, -7, 40, 14), 12, text="Stock"),))
    wall = element(2000, 0, 90, 40, label_box=Box(2025, 13, 40, 14), lettering=lettering)
    long = link("a", "b", (90, 20), (4000, 20))
    save("a.json", sketch(long, a=(0, 0, 90, 40), b=(4000, 0, 90, 40), wall=wall), tidy())
    page = report(at="#file=a.json")
    page.set_viewport_size(PHONE)
    page.get_by_role("button", name="link-through-element").click()
    words = page.locator("[data-id=wall] text").bounding_box()
    assert words["height"] > 12
    assert 0 < words["x"] < PHONE["width"] - words["width"]
    assert page.locator("aside").bounding_box()["height"] > 200
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_two_fingers_zoom_about_their_middle(report):
    save("a.json", crossed(**FAR_PAIR))
    page = report()
    page.set_viewport_size(PHONE)
    page.get_by_role("button", name="Fit").click()
    box, touch = page.locator("[data-id=a] > rect"), page.context.new_cdp_session(page)
    before = box.bounding_box()
    for step, reach in ("touchStart", 10), ("touchMove", 20), ("touchMove", 30), ("touchEnd", 0):
        fingers = [{"x": before["x"], "y": before["y"] + down} for down in (-reach, reach) if down]
        touch.send("Input.dispatchTouchEvent", {"type": step, "touchPoints": fingers})
    after = box.bounding_box()
    assert after["width"] == pytest.approx(3 * before["width"], rel=0.1)
    assert (after["x"], after["y"]) == pytest.approx((before["x"], before["y"]), abs=3)


def test_a_rule_that_did_not_run_names_the_flag_that_would_help(report):
    save("a.json", tidy())
    reasons = report().locator("details", has_text="Not run").text_content()
    assert all(flag in reasons for flag in ("--groupings", "--expect", "--reference", "--svg"))


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_numbers_and_filters_have_contrast(report, scheme):
    save("a.json", sketch(link("a", "b", lacks="ends"), a=(0, 0, 90, 40), b=(50, 20, 90, 40)))
    page = report(at="#severity=warning")
    page.emulate_media(color_scheme=scheme)
    inks = "e => [getComputedStyle(e).color, getComputedStyle(e).backgroundColor]"
    for selector in ".warning .number", ".error .number", ".control.warning", ".control.error":
        channels = (re.findall(r"\d+", ink) for ink in page.locator(selector).evaluate(inks))
        assert contrast(*("#" + bytes(map(int, each)).hex() for each in channels)) >= 4.5


def test_a_baseline_leaves_each_pin_with_its_own_finding(report, command):
    save("a.json", crossed())
    command("run", "--write-baseline", "old.toml")
    save("a.json", crossed(**FAR_PAIR))
    page = report("--baseline", "old.toml")
    assert page.locator(".pin:visible").all_text_contents() == ["1"]
    page.locator(".pin:visible").click()
    assert highlighted(page) == ["c", "d"]


@pytest.mark.parametrize("is_trial", [False, True])
def test_a_fix_is_shown_before_and_after(report, is_trial):
    save("a.json", crossed(link("a", "nowhere")))
    original = Path("a.json").read_bytes()
    page = report(*["--diff"] * is_trial, verb="fix")
    assert (Path("a.json").read_bytes() == original) == is_trial
    assert page.locator("h1 .badge").inner_text() == f"DEFAULT · {'WOULD ' * is_trial}FAIL"
    assert "Left: it has no automatic repair" in page.locator(".finding.error").inner_text()

    page.locator(".finding.mended").click()
    assert page.locator("figcaption").all_inner_texts() == ["Before", "After"]
    boxes = [Box(**each.bounding_box()) for each in page.locator(".subject > rect").all()]
    before, after = boxes[:2], boxes[2:]
    assert Box.gap(*before) < 0 < Box.gap(*after)
    assert Box(**page.locator("figure").last.bounding_box()).holds(Box.union(after))


def test_a_fixs_gallery_can_list_only_what_changed(report):
    save("a.json", tidy())
    save("b.json", crossed())
    page = report(verb="fix")
    page.get_by_role("button", name="1 changed").click()
    assert listed(page) == ["b.json"]
    assert "1 mended" in page.locator(".card:visible").inner_text()
