"""The engine's own commands. They plug in as a pack's do."""

from .._registry import Registry, hookimpl
from . import explain, fix, inspect, plugins, profiles, rules, run, serve, test


@hookimpl
def ruleengine_register(registry: Registry) -> None:
    registry.add_command("run", "judge diagrams", run)
    registry.add_command("fix", "repair what can be repaired, in place", fix)
    registry.add_command("inspect", "show what the engine sees", inspect)
    registry.add_command("rules", "list the rules", rules)
    registry.add_command("explain", "describe one rule", explain)
    registry.add_command("test", "run the rules' own examples", test)
    registry.add_command("profiles", "list the profiles", profiles)
    registry.add_command("plugins", "list the installed plugins", plugins)
    registry.add_command("serve", "answer agents over MCP on standard input and output", serve)
