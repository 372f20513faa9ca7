"""Repositories (`.qea`, `.qeax`). SQLite reads a copy in memory, and never sees the file."""

import os
import re
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from contextlib import closing

from ruleengine import Diagram, Refused, Source, limits

from .conventions import box_of
from .records import (
    Connector,
    ConnectorLayout,
    DiagramObject,
    Model,
    ModelElement,
    Numbers,
    StoredDiagram,
    style_of,
)
from .views import diagrams_of

_SQLITE = b"SQLite format 3\0"
_EDGES = ("RectLeft", "RectTop", "RectRight", "RectBottom")
_WHOLES = {"1": "shared", "2": "composite"}


def read(source: Source) -> list[Diagram]:
    return diagrams_of(_model(source))


def _model(source: Source) -> Model:
    _require_sqlite(source)
    _require_closed(source.path)
    # Bytes 18 and 19 choose write-ahead logging, which a database in memory cannot have.
    data = b"".join((source.data[:18], b"\1\1", memoryview(source.data)[20:]))
    try:
        with closing(sqlite3.connect(":memory:")) as database:
            database.deserialize(data)
            tables = _Tables(database)
            # SQLite notices a missing page, but fills a part of one with zeros.
            if len(data) < tables.size():
                raise sqlite3.DatabaseError("it is cut short")
            return tables.model()
    except (sqlite3.Error, UnicodeDecodeError) as error:
        message = (
            f"the repository is damaged, or is not one that Enterprise Architect wrote: {error}"
        )
        raise Refused.because("input/ea-damaged", message, "restore it from a backup") from None


def _require_sqlite(source: Source) -> None:
    if source.data.startswith(_SQLITE):
        return
    if source.data[4:16] in (b"Standard Jet", b"Standard ACE"):
        fix = "transfer the project to a .qea file, or export it as XMI 2.1"
        cause = "ea-access", "an Access repository (.eap or .eapx), which is not read", fix
    elif re.search(r"\b(CREATE TABLE|INSERT INTO)\b", source.head, re.I):
        fix = "load it into a database first: `sqlite3 model.qea < dump`"
        cause = "sql-dump", "an SQL dump of a repository, not the repository", fix
    else:
        cause = "ea-damaged", "not an SQLite file, as a repository is", "save the model again"
    raise Refused.because(f"input/{cause[0]}", f"this is {cause[1]}", cause[2])


def _require_closed(path: str) -> None:
    for suffix in ("-journal", "-wal"):
        beside = os.path.realpath(path) + suffix
        # SQLite may empty a journal, and not delete it, once all is written.
        if path and os.path.isfile(beside) and os.path.getsize(beside):
            message = (
                "the model is open in Enterprise Architect, or was not closed cleanly, "
                f"so it may be half written: {os.path.basename(beside)} lies beside it"
            )
            raise Refused.because("input/ea-open", message, "close the model there, and try again")


class _Tables:
    def __init__(self, database: sqlite3.Connection) -> None:
        database.text_factory = lambda raw: raw.decode(errors="replace")
        # As SQLite advises for a file that cannot be trusted, less `quick_check`, which would
        # evaluate the file's own constraints.
        database.executescript("PRAGMA trusted_schema = OFF; PRAGMA cell_size_check = ON")
        self._database = database
        self._numbers = Numbers()
        # A view under a table's name would be the file's own code, and might never end.
        self._tables = {
            str(name).lower()
            for (name,) in database.execute("SELECT name FROM sqlite_master WHERE rootpage > 0")
        }

    def size(self) -> int:
        """In bytes, when the file is whole."""
        (pages,) = self._database.execute("PRAGMA page_count").fetchone()
        (page_size,) = self._database.execute("PRAGMA page_size").fetchone()
        return int(pages * page_size)

    def model(self) -> Model:
        self._enforce_sizes()
        guids = dict(self._rows("t_diagram", "Diagram_ID ea_guid"))
        ids = {
            number: "EAID_" + guid.strip("{}").replace("-", "_") if guid else number
            for number, guid in guids.items()
        }
        model = Model(list(self._views(ids)), dict(self._subjects()), list(self._connectors(ids)))
        self._numbers.require_all_usable()
        return model

    def _enforce_sizes(self) -> None:
        """From what each diagram stores, before all of it is loaded."""
        sizes = Counter(self._rows("t_diagramobjects", "Diagram_ID"))
        sizes.update(self._rows("t_diagramlinks", "DiagramID"))
        limits.enforce(max(sizes.values(), default=0), limits.ITEMS, "the number of items")

    def _rows(self, table: str, columns: str, rest: str = "") -> sqlite3.Cursor:
        """Every value as text, with NULL as blank: SQLite lets any column hold any type."""
        if table not in self._tables:
            raise sqlite3.DatabaseError(f"it has no table {table}")
        # A computed column is the file's own code too.
        if any(column[-1] for column in self._database.execute(f"PRAGMA table_xinfo({table})")):
            raise sqlite3.DatabaseError(f"its table {table} has a computed column")
        values = ", ".join(f"CAST(ifnull({column}, '') AS TEXT)" for column in columns.split())
        return self._database.execute(f"SELECT {values} FROM {table} {rest}")

    def _views(self, ids: Mapping[str, str]) -> Iterator[StoredDiagram]:
        placements, lines = self._placements(), self._lines()
        columns = "Diagram_ID Name Diagram_Type StyleEx PDATA cx cy"
        for number, name, kind, style, options, *size in self._rows(
            "t_diagram", columns, "ORDER BY Diagram_ID"
        ):
            pointer = f"/t_diagram (Diagram_ID: {number})"
            cx, cy = (self._numbers.one(value, pointer) for value in size)
            yield StoredDiagram(
                id=ids[number],
                name=name,
                kind=kind,
                style=style_of(style),
                canvas=(cx, cy),
                hides_links=style_of(options).get("HideRel") == "1",
                shows_aliases=style_of(options).get("UseAlias") == "1",
                placements=placements[number],
                lines=lines[number],
            )

    def _placements(self) -> Mapping[str, list[DiagramObject]]:
        placements = defaultdict(list)
        columns = f"Diagram_ID Object_ID Sequence ObjectStyle {' '.join(_EDGES)}"
        for diagram, subject, depth, style, *edges in self._rows("t_diagramobjects", columns):
            pointer = f"/t_diagramobjects (Diagram_ID: {diagram}, Object_ID: {subject})"
            box = box_of(*(self._numbers.one(edge, pointer) for edge in edges))
            depth = self._numbers.one(depth, pointer)
            placed = DiagramObject(subject, box if all(edges) else None, depth, style_of(style))
            placements[diagram].append(placed)
        return placements

    def _lines(self) -> Mapping[str, dict[str, ConnectorLayout]]:
        lines: defaultdict[str, dict[str, ConnectorLayout]] = defaultdict(dict)
        columns = "DiagramID ConnectorID Style Geometry Path Hidden"
        for diagram, connector, style, geometry, path, hidden in self._rows(
            "t_diagramlinks", columns
        ):
            pointer = f"/t_diagramlinks (DiagramID: {diagram}, ConnectorID: {connector})"
            shifts = self._numbers.shifts(style_of(geometry), pointer)
            bends = self._numbers.bends(path.split(";"), pointer)
            line = ConnectorLayout(style_of(style), shifts, bends, hidden not in ("", "0"))
            lines[diagram].setdefault(connector, line)
        return lines

    def _subjects(self) -> Iterator[tuple[str, ModelElement]]:
        stereotypes = {
            guid: style_of(text.partition("@ENDSTEREO")[0]).get("Name", "")
            for guid, text in self._rows(
                "t_xref", "Client Description", "WHERE Name = 'Stereotypes'"
            )
        }
        names = dict(self._rows("t_object", "ea_guid Name", "WHERE ea_guid <> ''"))
        columns = (
            "Object_ID ea_guid Classifier_guid PDATA1 "
            "Object_Type Name Note Stereotype NType ParentID Backcolor Alias"
        )
        for number, guid, of_object, of_part, *values in self._rows("t_object", columns):
            subject = ModelElement(*values)
            stereotype = subject.stereotype or stereotypes.get(guid, "")
            classifier = names.get(of_object or of_part, "")
            yield number, subject._replace(stereotype=stereotype, classifier=classifier)

    def _connectors(self, ids: Mapping[str, str]) -> Iterator[Connector]:
        columns = (
            "Connector_ID Start_Object_ID End_Object_ID Connector_Type Name Stereotype Direction "
            "DiagramID StyleEx PDATA1 PDATA2 PDATA3 PtStartX PtStartY PtEndX PtEndY "
            "SourceIsAggregate DestIsAggregate"
        )
        for row in self._rows("t_connector", columns, "ORDER BY SeqNo, Connector_ID"):
            number, source, target, kind, name, stereotype, direction, home, style, *rest = row
            pointer = f"/t_connector (Connector_ID: {number})"
            yield Connector(
                id=number,
                source=source,
                target=target,
                kind=kind,
                name=name,
                stereotype=stereotype,
                direction=direction,
                home=ids.get(home, ""),
                points=self._numbers.message(rest[3:7], pointer) if kind == "Sequence" else (),
                style=style_of(style),
                transition=tuple(rest[:3]),
                wholes=tuple(_WHOLES.get(code, "") for code in rest[7:]),
            )
