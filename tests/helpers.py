"""What many tests share."""

import json
import struct
import sys
import zlib
from pathlib import Path

import pytest

from ruleengine import Source
from ruleengine.editing.revision import Revision
from ruleengine.output.native import as_data
from ruleengine.output.png import has_a_font
from ruleengine_formats import FORMATS

ROOT = Path(__file__).parents[1]
RULEENGINE = Path(sys.executable).with_name("ruleengine")
EXAMPLES = ROOT / "docs" / "examples"
needs_a_font = pytest.mark.skipif(not has_a_font(), reason="a picture needs an installed font")


def native(*diagrams):
    """Diagrams as the bytes of a native JSON file."""
    return json.dumps({"version": 1, "diagrams": [as_data(each) for each in diagrams]}).encode()


def png(kind, body):
    """A PNG file of one chunk."""
    chunk = struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
    return b"\x89PNG\r\n\x1a\n" + chunk


def by_id(diagrams):
    """The elements and links of the only diagram."""
    (diagram,) = diagrams
    return {item.id: item for item in (*diagram.elements, *diagram.links)}


def fired(report, rule=None):
    """The rule, severity and subjects of each finding of a report or a result."""
    return [finding.identity for finding in report.findings if rule in (None, finding.rule)]


def written(name, data, *edits):
    """A file's bytes once the writer of the format `name` has made these edits to its diagram."""
    format, source = next(each for each in FORMATS if each.name == name), Source("", data)
    return format.write(source, {0: Revision(format.read(source)[0], edits)})
