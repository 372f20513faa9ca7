"""A drawing is judged and mended alike, whatever its units."""

import pytest
from hypothesis import given, strategies as st

from fixing.spoiled import pages
from helpers import native
from ruleengine import fix
from ruleengine._units import scaled
from ruleengine.testing import sketch

EMU, INCH = 12700, 1 / 96


def numbers(value):
    """All that it holds, at any depth."""
    if isinstance(value, dict):
        return numbers(list(value.values()))
    if isinstance(value, tuple | list):
        return [number for part in value for number in numbers(part)]
    return [value] if isinstance(value, int | float) else []


def geometry(result):
    diagram = result.reports[0].diagram
    return numbers([[e.box for e in diagram.elements], [k.points for k in diagram.links]])


def identities(result):
    return [finding.identity for finding in result.findings]


@given(page=pages(), pixel=st.sampled_from([EMU, INCH]))
def test_findings_and_fixes_are_the_same_at_any_pixel(engine, page, pixel):
    [diagram] = engine.read(page.encode())
    plain, other = native(diagram), native(scaled(diagram, pixel))
    assert sorted(identities(engine.check(other))) == sorted(identities(engine.check(plain)))
    expected, outcome = fix(plain, engine=engine), fix(other, engine=engine)
    assert sorted(identities(outcome.result)) == sorted(identities(expected.result))
    in_pixels = [number / pixel for number in geometry(outcome.result)]
    assert in_pixels == pytest.approx(geometry(expected.result), abs=0.01)


@pytest.mark.parametrize(("pixel", "words"), [(EMU, "609600 x 304800"), (INCH, "0.5 x 0.25")])
def test_reports_and_edits_are_in_the_units_of_the_file(engine, pixel, words):
    boxes = {"a": (0, 0, 192, 96), "b": (144, 72, 192, 96)}
    in_units = {name: [side * pixel for side in box] for name, box in boxes.items()}
    data = native(sketch({"pixel": pixel, "label_padding": 0}, **in_units))
    [finding] = engine.check(data).findings
    assert finding.message.endswith(words)
    assert finding.box == pytest.approx([side * pixel for side in (144, 72, 48, 24)])
    [move] = fix(data, engine=engine).corrections[0].edits
    [in_pixels] = fix(native(sketch(**boxes)), engine=engine).corrections[0].edits
    assert move[1:] == pytest.approx((in_pixels.dx * pixel, in_pixels.dy * pixel))
