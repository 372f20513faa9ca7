from pathlib import Path

import pytest

from ruleengine.testing import element, sketch


def stamped(**properties):
    return sketch(a=(0, 0, 90, 40), b=element(50, 20, 90, 40, properties=properties))


def test_a_waiver_that_names_an_unknown_rule_is_reported_with_the_nearest(engine):
    findings = {f.rule: f for f in engine.check(stamped(waive="overlaps: a stamp")).findings}
    assert findings.keys() == {"overlap", "invalid-waiver"}
    assert '"overlap"' in findings["invalid-waiver"].correction


@pytest.mark.parametrize("key", ["waive", "Waive"])
def test_a_reason_may_hold_a_semicolon(engine, key):
    text = "pitch: apart; Overlap: a stamp; it lies on top;"
    (report,) = engine.check(stamped(**{key: text})).reports
    assert (report.findings, report.waived[0][1]) == ((), "a stamp; it lies on top")


@pytest.mark.parametrize("key", ["file", "zzz"])
def test_a_settings_error_offers_only_keys_that_are_valid(command, key):
    Path("ruleengine.toml").write_text(f'{key} = "x"')
    Path("a.drawio").write_text("<mxfile/>")
    status, _, error = command("run")
    assert status == 2
    assert f'unknown key "{key}"' in error
    assert " file" not in error.partition("nearest")[2]
