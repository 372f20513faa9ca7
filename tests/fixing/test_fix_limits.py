from unittest.mock import Mock

from spoiled import OVERLAP, errors, node

from drawio.drawio_files import edge, model, mxfile
from ruleengine import fix
from ruleengine.editing import budget
from ruleengine.fixing import context
from ruleengine_formats import drawio
from ruleengine_formats.drawio import editing


def with_little_work(monkeypatch):
    monkeypatch.setattr(context, "Budget", lambda: budget.Budget(1000))


def test_a_tangle_is_left_alone_with_the_reason(engine):
    row = (node(f"n{n}", 150 * n, 0) for n in range(60))
    links = (edge(f"e{n}", f"n{n}", f"n{n + 30}") for n in range(30))
    outcome = fix(model(*row, *links).encode(), engine=engine)
    (correction,) = outcome.corrections
    assert (outcome.changed, correction.stopped, correction.edits) == (False, "left-alone", ())
    assert any("too tangled" in reason for reason in correction.reasons)


def test_the_pages_of_a_file_share_a_limit_and_another_fix_goes_on(engine, monkeypatch):
    with_little_work(monkeypatch)
    data = mxfile(*[OVERLAP] * 12).encode()
    first = fix(data, engine=engine)
    assert {each.stopped for each in first.corrections} == {"done", "work-limit"}
    assert first.result.findings == engine.check(first.data).findings
    assert fix(data, engine=engine).data == first.data
    assert len(errors(fix(first.data, engine=engine).result)) < len(errors(first.result)) < 12


def test_a_fix_that_holds_is_written_once_and_read_back_once(engine, monkeypatch):
    monkeypatch.setattr(drawio, "read_pages", reading := Mock(wraps=drawio.read_pages))
    monkeypatch.setattr(editing, "read_pages", writing := Mock(wraps=editing.read_pages))
    assert fix(mxfile(OVERLAP, OVERLAP).encode(), engine=engine).result.ok
    assert (reading.call_count, writing.call_count) == (2, 1)


def test_the_command_says_that_it_stopped_at_the_work_limit(command, tmp_path, monkeypatch):
    with_little_work(monkeypatch)
    (tmp_path / "a.drawio").write_text(mxfile(*[OVERLAP] * 12))
    status, out, _ = command("fix")
    assert status == 1
    assert "Stopped at the work limit" in out
    assert "(left: the limit on work was reached)" in out
