"""Where findings would be quadratic they are grouped or capped, and the report says so."""

from drawio.drawio_files import edge, model, vertex


def report_on(engine, *cells):
    (report,) = engine.check(model(*cells).encode()).reports
    return report


def cut_short(report):
    return {(entry.rule, entry.reason) for entry in report.not_run if entry.kind == "partial"}


def test_copies_on_one_spot_are_one_finding(engine):
    report = report_on(engine, *(vertex(f"n{n}", value="Billing") for n in range(200)))
    assert [len(finding.subjects) for finding in report.findings] == [200]


def test_a_heap_fails_and_says_that_not_all_of_it_is_listed(engine):
    report = report_on(
        engine, *(vertex(f"n{n}", 4 * n, 4 * n, 400 + 5 * n, 400, value=n) for n in range(100))
    )
    assert not report.passed
    assert ("overlap", "stopped after 1000 findings") in cut_short(report)


def test_links_that_all_strike_each_other_s_labels_are_not_all_compared(engine):
    links = (edge(f"e{n}", "a", "b", "labelBackgroundColor=none", value=n) for n in range(200))
    report = report_on(engine, vertex("a"), vertex("b", 300), *links)
    reasons = [reason for rule, reason in cut_short(report) if rule == "label-route-clearance"]
    assert any("too many" in reason for reason in reasons)


def test_labels_that_all_lie_on_each_other_are_not_all_compared(engine):
    texts = [vertex(f"t{n}", n / 10, 0, style="text", value=f"Note {n}") for n in range(300)]
    report = report_on(engine, *texts)
    assert not report.passed
    assert any(rule == "label-collision" and "too many" in why for rule, why in cut_short(report))
