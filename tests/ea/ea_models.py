"""Small repositories, exports and renders, written as Enterprise Architect writes them."""

import sqlite3
from contextlib import closing

TABLES = {
    "t_diagram": "Diagram_ID Name Diagram_Type cx cy ea_guid StyleEx PDATA",
    "t_diagramobjects": "Diagram_ID Object_ID RectLeft RectTop RectRight RectBottom Sequence "
    "ObjectStyle",
    "t_object": "Object_ID Object_Type Name Alias Note Stereotype ParentID NType Backcolor ea_guid "
    "Classifier_guid PDATA1",
    "t_connector": "Connector_ID Name Connector_Type Direction Start_Object_ID End_Object_ID "
    "Stereotype DiagramID SeqNo PtStartX PtStartY PtEndX PtEndY StyleEx PDATA1 PDATA2 PDATA3 "
    "SourceIsAggregate DestIsAggregate",
    "t_diagramlinks": "DiagramID ConnectorID Style Geometry Path Hidden",
    "t_xref": "Name Client Description",
}


def placed(number, name, box, kind="Class", style=None, **columns):
    """The rows of one element on diagram 1."""
    x, y, width, height = box
    rect = {"RectLeft": x, "RectTop": -y, "RectRight": x + width, "RectBottom": -y - height}
    where = {"Diagram_ID": 1, "Object_ID": number, "Sequence": number, "ObjectStyle": style}
    return [
        ("t_object", {"Object_ID": number, "Name": name, "Object_Type": kind, **columns}),
        ("t_diagramobjects", where | rect),
    ]


def connector(number, source, target, kind="Association", **columns):
    ends = {"Start_Object_ID": source, "End_Object_ID": target}
    return [("t_connector", {"Connector_ID": number, "Connector_Type": kind, **ends, **columns})]


def line(number, **columns):
    row = {"DiagramID": 1, "ConnectorID": number, "Style": "Mode=3;", **columns}
    return [("t_diagramlinks", row)]


def repository(*parts, sql="", **diagram):
    with closing(sqlite3.connect(":memory:")) as database:
        for table, columns in TABLES.items():
            database.execute(f"CREATE TABLE {table} ({', '.join(columns.split())})")
        first = {"Diagram_ID": 1, "Name": "Harbour", "ea_guid": "{AB-12}", **diagram}
        for table, row in [("t_diagram", first), *(row for part in parts for row in part)]:
            marks = ", ".join("?" * len(row))
            values = list(row.values())
            database.execute(f"INSERT INTO {table} ({', '.join(row)}) VALUES ({marks})", values)
        database.executescript(sql)
        return database.serialize()


def rect(x, y, width, height, fill="#FFFFFF"):
    size = f'width="{width}" height="{height}"'
    return f'<g style="fill:{fill}; stroke:#000000"><rect x="{x}" y="{y}" {size}/></g>'


def text(x, baseline, width, words):
    return f'<text x="{x}" y="{baseline}" textLength="{width}" font-size="10">{words}</text>'


def render(*marks):
    page = '<rect width="900" height="600" fill="#FFFFFF"/>'
    start = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 900 600">'
    return f"{start}{page}{''.join(marks)}</svg>".encode()


def errors(result):
    assert not result.failures
    return sorted((f.rule, *sorted(f.subjects)) for f in result.findings if f.severity == "error")
