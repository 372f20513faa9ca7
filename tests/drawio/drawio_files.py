"""Small draw.io files, written as text."""

import base64
import zlib
from urllib.parse import quote

from helpers import by_id
from ruleengine import Source
from ruleengine.interpret.stage import interpret
from ruleengine_formats.drawio import read

LAYER = '<mxCell id="0"/><mxCell id="1" parent="0"/>'


def attributes(**values):
    return " ".join(f'{key}="{value}"' for key, value in values.items() if value is not None)


def point(x, y, role=None):
    return f"<mxPoint {attributes(x=x, y=y, **{'as': role})}/>"


def vertex(id, x=0, y=0, width=100, height=40, style="", *, relative=None, inner="", **more):
    cell = attributes(**{"id": id, "vertex": 1, "parent": 1, "style": style, **more})
    box = attributes(x=x, y=y, width=width, height=height, relative=relative)
    return f'<mxCell {cell}><mxGeometry {box} as="geometry">{inner}</mxGeometry></mxCell>'


def edge(id, source=None, target=None, style="", *, via=(), inner="", **more):
    ends = {"source": source, "target": target}
    cell = attributes(**{"id": id, "edge": 1, "parent": 1, "style": style, **ends, **more})
    if via:
        inner += f'<Array as="points">{"".join(point(*each) for each in via)}</Array>'
    return f'<mxCell {cell}><mxGeometry relative="1" as="geometry">{inner}</mxGeometry></mxCell>'


def model(*cells, layer=LAYER, **settings):
    body = "\n".join((layer, *cells))
    return f"<mxGraphModel {attributes(**settings)}><root>{body}\n</root></mxGraphModel>"


def mxfile(*pages):
    tags = (f'<diagram id="p{n}" name="Page {n}">{page}</diagram>' for n, page in enumerate(pages))
    return "<mxfile>\n" + "\n".join(tags) + "\n</mxfile>"


def compressed(text):
    return base64.b64encode(zlib.compress(quote(text).encode(), wbits=-15)).decode()


def diagrams(file):
    data = file.encode() if isinstance(file, str) else file
    return [interpret(each) for each in read(Source("", data))]


def items(*cells, **options):
    return by_id(diagrams(model(*cells, **options)))
