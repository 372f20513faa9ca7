"""Scenes that travel inside other files."""

import base64
import re

from ruleengine import NotADiagram, Refused, Source
from ruleengine.reading.packed import inflate, png_texts
from ruleengine.reading.signatures import PNG, root_tag

from . import lz_string

_PNG_KEY = b"application/vnd.excalidraw+json"
_PAYLOAD = re.compile(r"<!-- payload-start -->([^<]*+)<!-- payload-end -->")
_DRAWING = re.compile(r"^#++ Drawing\s++```(compressed-json|json)\s", re.M)


def unpacked(source: Source) -> Source:
    """The scene's JSON. For a plain scene, that is the source itself."""
    try:
        if source.data.startswith(PNG):
            return _opened(_in_png(source.data), source.path)
        if root_tag(source) == "svg":
            return _opened(_in_svg(source.text()), source.path)
        if source.head.startswith("---"):
            return Source(source.path, _in_note(source.text()))
    except ValueError as error:
        message = f"the embedded scene cannot be unpacked ({error})"
        raise Refused.because("input/damaged", message, "save or export the file again") from None
    return source


def _in_png(data: bytes) -> str:
    for kind, key, text in png_texts(data):
        if (kind, key) == (b"tEXt", _PNG_KEY):
            return text.decode("latin-1")
    raise NotADiagram("the picture has no scene embedded in it")


def _in_svg(text: str) -> str:
    if not (found := _PAYLOAD.search(text)):
        raise ValueError("its payload is missing")
    return base64.b64decode(found[1]).decode("latin-1" if "payload-version:2" in text else "utf-8")


def _opened(text: str, path: str) -> Source:
    """A picture wraps its scene's bytes in JSON of its own, unless it is a very old one."""
    source = Source(path, text.encode())
    match source.json():
        case {"encoded": str(encoded), **rest}:
            data = encoded.encode("latin-1")
            return Source(path, inflate(data) if rest.get("compressed") else data)
    return source


def _in_note(text: str) -> bytes:
    if not (found := _DRAWING.search(text)):
        raise ValueError("the note has no block of JSON under a Drawing heading")
    block = text[found.end() :].partition("\n```")[0]
    return (block if found[1] == "json" else lz_string.expand(block)).encode()
