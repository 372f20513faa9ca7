"""Comparing, scaffolding and measuring diagrams. It plugs in as a pack does."""

from .._registry import Registry, hookimpl
from .commands import compare, measure, scaffold, tool


@hookimpl
def ruleengine_register(registry: Registry) -> None:
    registry.add_command("compare", "score a diagram's likeness to references", compare)
    summary = "start a diagram from the template that suits a request"
    registry.add_command("scaffold", summary, scaffold)
    registry.add_command("measure", "learn a house style from diagrams, as a profile", measure)
    registry.add_tools(tool.compare)
