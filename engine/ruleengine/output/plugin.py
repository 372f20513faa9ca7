"""The built-in outputs of `run`. Those that load more than plain text needs do so on first use."""

from .._registry import Output, OutputContext, Registry, hookimpl
from .._report import Report, Result
from . import github, json, text


def _sarif(result: Result, context: OutputContext) -> str:
    from .sarif import render

    return render(result, context.rules)


def _junit(result: Result, _: OutputContext) -> str:
    from .junit import render

    return render(result)


def _html(result: Result, context: OutputContext) -> str:
    from .html import render

    return render(result, context.rules)


def _with_drawing(report: Report) -> Report:
    from .html import with_drawing

    return with_drawing(report)


def _text(result: Result, context: OutputContext) -> str:
    return text.render(result, context.colour, receipts=context.receipts, not_run=context.not_run)


@hookimpl
def ruleengine_register(registry: Registry) -> None:
    registry.add_outputs(
        Output("text", _text),
        Output("json", lambda result, _: json.render(result)),
        Output("sarif", _sarif),
        Output("github", lambda result, _: github.render(result)),
        Output("junit", _junit),
        Output("html", _html, keep=_with_drawing),
    )
