"""The formats' readers and writers. Each imports its code when called, so a run loads few."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from ruleengine import Diagram, Source

if TYPE_CHECKING:
    from ruleengine.editing.revision import Revision

Revisions = Mapping[int, "Revision"]
Texts = Mapping[int, Mapping[str | None, str]]


def read_svg(source: Source) -> Sequence[Diagram]:
    from .svg import read

    return read(source)


def read_drawio(source: Source) -> Sequence[Diagram]:
    from .drawio import read

    return read(source)


def write_drawio(source: Source, revisions: Revisions) -> bytes:
    from .drawio.writer import write

    return write(source, revisions)


def relabel_drawio(source: Source, texts: Texts) -> bytes:
    from .drawio.relabelling import relabel

    return relabel(source, texts)


def read_native(source: Source) -> Sequence[Diagram]:
    from .native import read

    return read(source)


def write_native(source: Source, revisions: Revisions) -> bytes:
    from .native_writer import write

    return write(source, revisions)


def relabel_native(source: Source, texts: Texts) -> bytes:
    from .native_relabelling import relabel

    return relabel(source, texts)


def read_ea_payload(source: Source) -> Sequence[Diagram]:
    from .ea.payload import read

    return read(source)


def write_ea_payload(source: Source, revisions: Revisions) -> bytes:
    from .ea.writer import write

    return write(source, revisions)


def read_ea_repository(source: Source) -> Sequence[Diagram]:
    from .ea.repository import read

    return read(source)


def read_ea_xmi(source: Source) -> Sequence[Diagram]:
    from .ea.xmi import read

    return read(source)


def read_bpmn(source: Source) -> Sequence[Diagram]:
    from .bpmn import read

    return read(source)


def write_bpmn(source: Source, revisions: Revisions) -> bytes:
    from .bpmn.writer import write

    return write(source, revisions)


def read_pptx(source: Source) -> Sequence[Diagram]:
    from .pptx import read

    return read(source)


def write_pptx(source: Source, revisions: Revisions) -> bytes:
    from .pptx.writer import write

    return write(source, revisions)


def read_vsdx(source: Source) -> Sequence[Diagram]:
    from .vsdx import read

    return read(source)


def read_archimate(source: Source) -> Sequence[Diagram]:
    from .archimate import read

    return read(source)


def write_archimate(source: Source, revisions: Revisions) -> bytes:
    from .archimate.writer import write

    return write(source, revisions)


def read_excalidraw(source: Source) -> Sequence[Diagram]:
    from .excalidraw import read

    return read(source)


def write_excalidraw(source: Source, revisions: Revisions) -> bytes:
    from .excalidraw.writer import write

    return write(source, revisions)


def read_transcription(source: Source) -> Sequence[Diagram]:
    from .transcription import read

    return read(source)


def apply_render(diagram: Diagram, svg: Source) -> Diagram:
    from .render import apply

    return apply(diagram, svg)
