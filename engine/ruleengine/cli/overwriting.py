"""What a command may write over."""

import os
from argparse import Namespace
from collections.abc import Iterable
from typing import TYPE_CHECKING

from .._problems import Refused
from ..files.source import Source
from . import common

if TYPE_CHECKING:
    from .._registry import Registry


def spare_inputs(options: Namespace, read: Iterable[str], registry: "Registry") -> None:
    """Refuse an `--output` that is a diagram, settings, or by any name a file that was read."""
    if not (output := options.output) or not os.path.isfile(output):
        return
    given = [*common.inputs(options).values(), getattr(options, "profile", None)]
    given += [getattr(options, name, None) for name in ("baseline", "write_baseline")]
    renders = os.listdir(options.svg) if options.svg and os.path.isdir(options.svg) else []
    given += [os.path.join(options.svg, name) for name in renders]
    inputs = (path for path in {*read, *given} if path and os.path.exists(path))
    precious = registry.promises_diagram(output) or output.lower().endswith(".toml")
    if precious or any(os.path.samefile(output, path) for path in inputs):
        raise _refusal(output, "--output would overwrite an input")


def spare_others(path: str) -> None:
    """Refuse to write where something lies that we did not write."""
    if os.path.islink(path) or (os.path.exists(path) and not _is_ours(Source.read(path))):
        raise _refusal(path, "something that ruleengine did not write is in the way")


def _is_ours(source: Source) -> bool:
    return not source.data or source.is_own_output


def _refusal(path: str, message: str) -> Refused:
    return Refused.because("output/overwrite", message, "move it or write elsewhere", path=path)
