"""What a command may write over."""

import os
import re
from argparse import Namespace
from collections.abc import Iterable

from .._problems import NotADiagram, Refused
from .._registry import Registry
from ..batch.triage import is_shape_library
from ..batch.unread import unclaimed_diagram
from ..batch.walking import may_be_diagram, start_of
from ..files.source import Source
from . import common

# What `inspect --format json` writes is a diagram too, but one that names its source.
_INSPECTION = r'\{"version":\d+,"diagrams":\[(\{"path":|\],"failures":)'
_BASELINE = r'version = \d+\s+generator = "ruleengine"'


def refuse_unsafe_output(
    options: Namespace, read: Iterable[str], registry: Registry, as_native: bool = False
) -> None:
    """Refuse an `--output` that is a diagram, settings, or by any name a file that was read.

    Args:
        as_native: The output is native JSON, which may replace an earlier one of its kind.
    """
    if not (output := options.output) or not os.path.isfile(output):
        return
    given = [*common.inputs(options).values(), getattr(options, "profile", None)]
    given += [getattr(options, name, None) for name in ("baseline", "write_baseline")]
    for folder in filter(os.path.isdir, common.inputs(options).values()):
        given += [os.path.join(folder, name) for name in os.listdir(folder)]
    inputs = (path for path in {*read, *given} if path and os.path.exists(path))
    if output.lower().endswith(".toml") or any(os.path.samefile(output, path) for path in inputs):
        raise _refusal(output, "--output would overwrite an input")
    if _starts_with(_BASELINE, output):  # The settings may name one with any ending.
        raise _refusal(output, "--output would overwrite a baseline")
    if _holds_diagram(output, registry) and not (as_native and _starts_with(_INSPECTION, output)):
        raise _refusal(output, "--output would overwrite a diagram")


def _holds_diagram(path: str, registry: Registry) -> bool:
    """A damaged diagram counts, and so does one in a format that is not read."""
    if may_be_diagram(path, registry):
        try:
            if (start := start_of(path)).is_own_output:
                return False
            if not (registry.promises_diagram(path) or is_shape_library(start)):
                registry.read(Source.read(path))
            return True
        except (Refused, OSError):
            return True
        except NotADiagram:
            pass
    return unclaimed_diagram(path, registry) is not None


def _starts_with(pattern: str, path: str) -> bool:
    try:
        return bool(re.match(pattern, start_of(path).head))
    except OSError:
        return False


def refuse_foreign_file(path: str) -> None:
    """Refuse to write where something lies that we did not write."""
    if os.path.islink(path) or (os.path.exists(path) and not _is_ours(Source.read(path))):
        raise _refusal(path, "something that ruleengine did not write is in the way")


def _is_ours(source: Source) -> bool:
    return not source.data or source.is_own_output


def _refusal(path: str, message: str) -> Refused:
    return Refused.because("output/overwrite", message, "move it or write elsewhere", path=path)
