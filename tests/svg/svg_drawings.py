"""One scene, written as each producer writes it: three boxes, and a link from Shop to Bank."""

from base64 import b64encode

from ruleengine import Source
from ruleengine.interpret.stage import interpret
from ruleengine_formats.svg import read

MARKER = '<marker id="m" orient="auto"><path d="M0 0L8 4L0 8z"/></marker>'
LINE = 'd="M120 50L310 50" fill="none" stroke="black"'
HEAD = 'points="310,45 320,50 310,55"'


def svg(body, attributes='viewBox="0 0 600 400"'):
    root = f'<svg xmlns="http://www.w3.org/2000/svg" font-family="Arial" {attributes}>'
    return f"{root}\n{body}\n<defs>{MARKER}</defs></svg>".encode()


def diagram_of(data):
    (diagram,) = map(interpret, read(Source("", data)))
    return diagram


def relations(diagram):
    names = {element.id: element.name for element in diagram.elements}
    return [
        (names.get(link.source), "->" if link.directed else "--", names.get(link.target))
        for link in diagram.links
    ]


def box(name, x, y, more=""):
    return (
        f'<rect x="{x}" y="{y}" width="100" height="60" fill="#eef" stroke="black" {more}/>'
        f'<text x="{x + 50}" y="{y + 35}" font-size="14" text-anchor="middle">{name}</text>'
    )


def arrow(data, more='marker-end="url(#m)"'):
    return f'<path d="{data}" fill="none" stroke="black" {more}/>'


def _boxes(template, audit):
    places = {"Shop": (20, 20), "Bank": (320, 20), "Audit": audit}
    return "\n".join(
        template.format(key=name.lower(), code=_code(name.lower()), box=box(name, *place))
        for name, place in places.items()
    )


def _code(key):
    return b64encode(key.encode()).decode()


def freehand(audit):
    return svg(_boxes("{box}", audit) + f'<path {LINE} marker-end="url(#m)"/>')


def graphviz(audit):
    nodes = _boxes('<g class="node"><title>{key}</title>{box}</g>', audit)
    edge = f'<g class="edge"><title>bank&#45;&gt;shop</title><path {LINE}/><polygon {HEAD}/></g>'
    return svg(f'<g id="graph0" class="graph"><title>G</title>{nodes}{edge}</g>')


def _mermaid(audit, node, link):
    root = 'id="d" viewBox="0 0 600 400" aria-roledescription="flowchart-v2"'
    return svg(link + _boxes(node, audit), root)


def mermaid_10(audit):
    link = f'<path class="flowchart-link LS-shop LE-bank" {LINE} marker-end="url(#m)"/>'
    return _mermaid(audit, '<g class="node" id="flowchart-{key}-1">{box}</g>', link)


def mermaid_11(audit):
    link = f'<path class="flowchart-link" data-id="L_shop_bank_0" {LINE} marker-end="url(#m)"/>'
    return _mermaid(audit, '<g class="node" id="d-flowchart-{key}-1">{box}</g>', link)


def mermaid_13(audit):
    link = (
        f'<g class="flowchart-link" data-ast="e:bank&gt;shop"><path {LINE}/><polygon {HEAD}/></g>'
    )
    return _mermaid(audit, '<g class="node" data-id="{key}">{box}</g>', link)


def plantuml(audit):
    nodes = _boxes('<g class="entity" id="e-{key}" data-qualified-name="{key}">{box}</g>', audit)
    ends = 'data-entity-1="e-bank" data-entity-2="e-shop"'
    return svg(f'<?plantuml 1?>{nodes}<g class="link" {ends}><polygon {HEAD}/><path {LINE}/></g>')


def plantuml_2020(audit):
    nodes = _boxes("<!--MD5=[ab]\nentity {key}-->{box}", audit)
    link = f"<!--MD5=[cd]\nreverse link bank to shop--><path {LINE}/><polygon {HEAD}/>"
    return svg(f"<g>{nodes}{link}</g>")


def d2(audit):
    nodes = _boxes('<g class="{code}">{box}</g>', audit)
    line = f'<path class="connection" {LINE} marker-end="url(#m)"/>'
    link = f'<g class="{_code("(bank &lt;- shop)[0]")}">{line}</g>'
    return svg(f"<svg>{nodes}{link}</svg>", 'viewBox="0 0 600 400" data-d2-version="0.7"')


def archify(audit):
    nodes = _boxes('<g data-node-id="{key}" data-node-label="{key}">{box}</g>', audit)
    for name in ("Shop", "Bank", "Audit"):
        nodes = nodes.replace(f'label="{name.lower()}"', f'label="{name}"')
    link = f'<path data-edge-from="shop" data-edge-to="bank" {LINE} marker-end="url(#m)"/>'
    return svg(link + nodes)


PRODUCERS = [
    *(freehand, graphviz, mermaid_10, mermaid_11, mermaid_13),
    *(plantuml, plantuml_2020, d2, archify),
]
APART = (170, 200)
