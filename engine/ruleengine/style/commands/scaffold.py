"""Copy the template that best suits a request. Exit 1: nothing matches, or the output exists."""

import os
import re
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ..._problems import Refused
from ..._registry import Registry
from ...batch.project import STANDARD_INPUT, source_at
from ...cli import common
from ...files.source import Source
from ...output.terminal import printable
from . import _shared

if TYPE_CHECKING:
    from ..likeness.library import Library
    from ..likeness.retrieval import Hit
    from ..likeness.templates import Template

_ESCAPES = {r"\n": "\n", r"\=": "=", r"\\": "\\"}


def configure(parser: ArgumentParser, registry: Registry) -> None:
    add = parser.add_argument
    add("request", nargs="*", metavar="REQUEST", help="what to show (default: standard input)")
    help_text = "a folder of templates; may be repeated (default: the bundled ones)"
    add("--references", action="append", default=[], metavar="DIR", help=help_text)
    add("--template", metavar="NAME", help="take this one, whatever the request")
    add(
        "--output",
        type=common.named,
        metavar="FILE",
        help="copy it here; without this, only the ranking is shown",
    )
    help_text = r"replace a label, or one line of a label; may be repeated; \n breaks a line"
    add("--relabel", action="append", type=_pair, default=[], metavar="OLD=NEW", help=help_text)
    add("--name", help="rename the first page")
    add("--force", action="store_true", help="overwrite the output")
    add("--dry-run", action="store_true", help="check everything, and write nothing")
    _shared.add_top(parser)
    common.add_format(parser, "text", "json")


def _pair(text: str) -> tuple[str, ...]:
    pair = re.fullmatch(r"((?:\\.|[^\\=])*)=(.*)", text, re.S)
    if not (pair and pair[1].strip()):
        raise ArgumentTypeError(f"{text!r} is not OLD=NEW")
    return tuple(re.sub(r"\\[n=\\]", lambda found: _ESCAPES[found[0]], s) for s in pair.groups())


def main(options: Namespace, registry: Registry) -> int:
    try:
        return _scaffold(options)
    except Refused as refusal:
        return _shared.finish("" if options.format == "text" else {}, False, refusal.problems)


def _scaffold(options: Namespace) -> int:
    from ..likeness.library import Library
    from ..likeness.reports import hit_data

    request = _request(options)
    library = Library(*options.references, jobs=None)
    hits = library.search(request)[: options.top] if request else []
    best = hits[0].template if hits else None
    chosen = library.named(options.template) if options.template else best
    if library.failures:  # The one that could not be read might have won.
        raise Refused(*library.failures)
    passed, said = _copy(chosen, library, options) if chosen else (False, _no_match(library))
    if options.format == "text":
        return _shared.finish(f"{_ranking(hits, chosen)}{printable(said)}\n", passed, ())
    data = {
        "template": chosen and chosen.path,
        "output": options.output if passed and not options.dry_run else None,
        "message": said,
        "ranking": list(map(hit_data, hits)),
    }
    return _shared.finish(data, passed, ())


def _request(options: Namespace) -> str:
    request = " ".join(options.request)
    if request == STANDARD_INPUT or not (options.request or options.template or sys.stdin.isatty()):
        request = source_at(STANDARD_INPUT).lenient_text()
    if not (request.strip() or options.template):
        raise Refused.because("usage/required", "the request is empty", "say what to show")
    return request.strip()


def _copy(template: "Template", library: "Library", options: Namespace) -> tuple[bool, str]:
    """Whether all went as asked, and what to say."""
    from ..likeness.relabelling import relabel

    labels = dict(options.relabel)
    if clashes := [old for old, new in options.relabel if labels[old] != new]:
        raise Refused.because("usage/label", f'"{clashes[0]}" is given two replacements')
    data = relabel(template.source, labels, name=options.name, engine=library.engine)
    if options.output is None:
        return True, f"Nothing was written: give --output FILE to copy {template.name}."
    output = Path(options.output)
    if os.path.lexists(output) and not options.force:
        return False, f"Nothing was written: {output} exists. Give --force to overwrite it."
    _require_room(output)
    if options.dry_run:
        return True, f"Would copy {template.name} to {output}."
    _save(output, data, options.force)
    return True, f"Copied {template.name} to {output}."


def _require_room(output: Path) -> None:
    blocks = [path for path in output.parents if os.path.lexists(path) and not os.path.isdir(path)]
    if blocks or os.path.isdir(output):
        message = f"{blocks[0]} is no folder" if blocks else "it is a folder"
        fix = "give --output the path of a file"
        raise Refused.because("output/write", f"not written: {message}", fix, path=str(output))


def _save(output: Path, data: bytes, force: bool) -> None:
    from ...files.saving import replace

    if force and os.path.exists(output):
        replace(Source.read(output), data)
        return
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
        output.touch(exist_ok=False)  # It claims the name, which another may have taken since.
    except OSError as error:
        message = f"not written: {error.strerror or error}"
        raise Refused.because("output/write", message, path=str(output)) from None
    try:
        replace(Source(str(output), b""), data)
    finally:
        if not output.stat().st_size:
            output.unlink()


def _no_match(library: "Library") -> str:
    generic = [template.name for template in library.templates if template.metadata.generic]
    example = f", such as {' or '.join(generic[:3])}" if generic else ""
    return f"No template matches the request. Reword it, or name one with --template{example}."


def _ranking(hits: Sequence["Hit"], chosen: "Template | None") -> str:
    rows = [(f"{hit.score:5.1f}", hit.template.name, "; ".join(hit.reasons)) for hit in hits]
    others = chosen.metadata.fallback_templates if chosen else ()
    return common.table(rows) + (f"See also: {printable(', '.join(others))}\n" if others else "")
