"""Writes docs/schemas/. The schemas of inputs follow from the classes that load them.

Run it after a change to the model, to profiles or to the JSON report.
"""

import json
from collections.abc import Mapping
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import attrs

from ruleengine import Box, Diagram, Groupings, NotRun, Point, Problem, Severity, limits
from ruleengine._profile_files import ProfileFile
from ruleengine._report import Accepted
from ruleengine.files.loading import _not_stored

FOLDER = Path(__file__).parents[2] / "docs" / "schemas"
NUMBER = {"type": "number", "minimum": -limits.COORDINATE, "maximum": limits.COORDINATE}
TEXT, WHOLE, FLAG = ({"type": name} for name in ("string", "integer", "boolean"))
SCALAR = {"type": ["number", "string", "boolean", "null"]}


def listing(items):
    return {"type": "array", "items": items}


def row(*items):
    return {"type": "array", "prefixItems": items, "minItems": len(items), "items": False}


def table(values):
    return {"type": "object", "additionalProperties": values}


def record(**properties):
    """An object of the report. It has all of these keys, and later versions may add others."""
    return {"type": "object", "properties": properties, "required": list(properties)}


def nullable(schema):
    return {"anyOf": [schema, {"type": "null"}]}


SIZE = NUMBER | {"minimum": 0}
PLAIN = {str: TEXT, int: WHOLE, bool: FLAG, float: NUMBER, NoneType: {"type": "null"}, Any: {}}
NAMED = {Box: ("Box", row(NUMBER, NUMBER, SIZE, SIZE)), Point: ("Point", row(NUMBER, NUMBER))}


class Definitions(dict):
    """The `$defs` of one schema, which grow as types are described."""

    def __init__(self, text=TEXT):
        self.plain = PLAIN | {str: text}

    def of(self, kind):
        origin, parts = get_origin(kind), get_args(kind)
        if kind in self.plain:
            return self.plain[kind]
        if origin is Literal:
            return {"enum": list(parts)}
        if origin in (Union, UnionType):
            return {"anyOf": [self.of(part) for part in parts]}
        if origin is Mapping:
            return table(self.of(parts[1]))
        if origin in (tuple, frozenset) and kind != Point:
            return listing(self.of(parts[0]))
        name, schema = NAMED.get(kind) or (kind.__name__, self.closed(kind))
        self[name] = schema
        return {"$ref": f"#/$defs/{name}"}

    def fields(self, kind):
        hints = get_type_hints(kind).items()
        return {name: self.of(hint) for name, hint in hints if name not in _not_stored(kind)}

    def closed(self, kind):
        if attrs.has(kind):
            required = [f.name for f in attrs.fields(kind) if f.default is attrs.NOTHING]
        else:
            required = [name for name in kind._fields if name not in kind._field_defaults]
        return record(**self.fields(kind)) | {"required": required, "additionalProperties": False}


def diagram(defs):
    schema = record(version={"const": 1}, diagrams=listing(defs.of(Diagram)))
    schema["properties"]["failures"] = {}
    # What the reader tidies before it loads the model.
    for name in ("Diagram", "Element", "Link"):
        defs[name]["properties"]["name"] = nullable(TEXT)
    defs["Diagram"]["properties"] |= {"path": {}, "index": {}}
    defs["Element"]["properties"] |= {"ref": {}, "features": {}, "text": {}}
    defs["Link"]["properties"]["placed"] = FLAG
    defs["Link"]["properties"]["points"] = nullable(defs["Link"]["properties"]["points"])
    return schema | {"additionalProperties": False}


def report(defs):
    defs["Finding"] = record(
        rule=TEXT,
        severity=defs.of(Severity),
        subjects=listing(TEXT),
        message=TEXT,
        correction=TEXT,
        evidence={"type": "object"},
        box=nullable(row(*[{"type": "number"}] * 4)),
        line=nullable(WHOLE),
        fixable=FLAG,
    )
    finding = {"$ref": "#/$defs/Finding"}
    defs["Report"] = record(
        path=TEXT,
        index=WHOLE,
        name=TEXT,
        sha256=nullable(TEXT | {"pattern": "^[0-9a-f]{64}$"}),
        profile=TEXT,
        versions=table(TEXT),
        clean=FLAG,
        passed=FLAG,
        checks=record(passed=WHOLE, run=WHOLE),
        summary=TEXT,
        findings=listing(finding),
        metrics=table(record(value=SCALAR, of=nullable(WHOLE))),
        ran=listing(TEXT),
        not_run=listing(record(**defs.fields(NotRun))),
        suppressed=listing(record(rule=TEXT, reason=TEXT)),
        waived=listing(finding | record(reason=TEXT)),
        signature=TEXT,
        stalled=FLAG,
    )
    schema = record(
        version={"const": 1},
        generator={"const": "ruleengine"},
        ok=FLAG,
        profile=TEXT,
        reports=listing({"$ref": "#/$defs/Report"}),
        failures=listing(record(**defs.fields(Problem))),
        unneeded=listing(record(**defs.fields(Accepted))),
    )
    # It is not required, since reports that older versions wrote do not have it.
    schema["properties"]["unread"] = schema["properties"]["failures"]
    return schema


def document(title, describe, defs):
    schema = describe(defs)
    opening = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": title}
    return json.dumps(opening | schema | {"$defs": defs}, indent=1) + "\n"


def schemas():
    """The text of each, by its file's name."""
    ids = Definitions(text={"type": ["string", "integer"]})
    described = {
        "diagram": ("ruleengine's native diagram", diagram, Definitions()),
        "report": ("ruleengine's report, and receipt", report, Definitions()),
        "profile": ("A ruleengine profile", lambda defs: defs.closed(ProfileFile), Definitions()),
        "groupings": ("ruleengine's groupings", lambda defs: defs.closed(Groupings), ids),
    }
    return {f"{name}.schema.json": document(*parts) for name, parts in described.items()}


if __name__ == "__main__":
    for name, text in schemas().items():
        (FOLDER / name).write_text(text, "utf-8", newline="\n")
