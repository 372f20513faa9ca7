import pytest


@pytest.fixture
def errors(engine):
    """The rule and the subjects of each error in a file's bytes, which must be readable."""

    def check(data):
        result = engine.check(data)
        assert result.reports, result.failures
        return [(f.rule, set(f.subjects)) for f in result.findings if f.severity == "error"]

    return check
