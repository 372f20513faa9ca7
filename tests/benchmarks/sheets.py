"""One drawing in each format. A sheet is a list of nodes, and the pairs of them that are linked."""

import json
from typing import NamedTuple


class Node(NamedTuple):
    x: float
    y: float
    width: float = 120
    height: float = 60
    name: str = "Billing"
    parent: int | None = None
    image: str = ""

    @property
    def centre(self):
        return self.x + self.width / 2, self.y + self.height / 2


def _route(source, target):
    return (source.x + source.width, source.centre[1]), (target.x, target.centre[1])


def drawio(sheets):
    def vertex(i, node, nodes):
        left, top = (0, 0) if node.parent is None else nodes[node.parent][:2]
        image = node.image and f"shape=image;image=data:image/png,{node.image};"
        return (
            f'<mxCell id="n{i}" value="{node.name}" vertex="1" style="{image}whiteSpace=wrap" '
            f'parent="{1 if node.parent is None else f"n{node.parent}"}"><mxGeometry as="geometry" '
            f'x="{node.x - left}" y="{node.y - top}" width="{node.width}" height="{node.height}"/>'
            "</mxCell>\n"
        )

    def edge(i, source, target):
        style = "edgeStyle=orthogonalEdgeStyle" * (i % 2)
        return (
            f'<mxCell id="e{i}" edge="1" parent="1" source="n{source}" target="n{target}" '
            f'value="uses" style="{style}"><mxGeometry relative="1" as="geometry"/></mxCell>\n'
        )

    def page(number, nodes, links):
        cells = [vertex(i, node, nodes) for i, node in enumerate(nodes)]
        cells += (edge(i, *ends) for i, ends in enumerate(links))
        return (
            f'<diagram id="p{number}" name="Page {number}"><mxGraphModel><root><mxCell id="0"/>'
            f'<mxCell id="1" parent="0"/>{"".join(cells)}</root></mxGraphModel></diagram>'
        )

    return f"<mxfile>{''.join(page(i, *sheet) for i, sheet in enumerate(sheets))}</mxfile>"


def native(sheets):
    def element(i, node):
        parent = None if node.parent is None else f"n{node.parent}"
        style = {"image": f"data:image/png,{node.image}"} if node.image else {}
        return {"id": f"n{i}", "name": node.name, "box": node[:4], "parent": parent, "style": style}

    def link(i, ends, nodes):
        points = [nodes[end].centre for end in ends]
        return {"id": f"e{i}", "source": f"n{ends[0]}", "target": f"n{ends[1]}", "points": points}

    diagrams = [
        {
            "elements": [element(*each) for each in enumerate(nodes)],
            "links": [link(*each, nodes) for each in enumerate(links)],
        }
        for nodes, links in sheets
    ]
    return json.dumps({"version": 1, "diagrams": diagrams})


def svg(sheets):
    ((nodes, links),) = sheets
    marks = []
    for node in nodes:
        place = f'x="{node.x}" y="{node.y}" width="{node.width}" height="{node.height}"'
        marks.append(f'<rect {place} fill="#FFF" stroke="#000"/>')
        marks.append(f'<text x="{node.centre[0]}" y="{node.y + 20}">{node.name}</text>')
        marks.append(node.image and f'<image {place} href="data:image/png;base64,{node.image}"/>')
    for source, target in links:
        a, b = nodes[source], nodes[target]
        path = f"M{a.x + a.width} {a.centre[1]}L{b.x} {b.centre[1]}"
        marks.append(f'<path d="{path}" stroke="#000" marker-end="url(#head)"/>')
    head = '<marker id="head"><path d="M0 0L6 3L0 6z"/></marker>'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" text-anchor="middle">{head}{"".join(marks)}</svg>'
    )


def excalidraw(sheets):
    ((nodes, links),) = sheets
    parts = []
    for i, node in enumerate(nodes):
        box = dict(zip(("x", "y", "width", "height"), node, strict=False))
        parts.append({"id": f"n{i}", "type": "rectangle", **box})
        text = {"x": node.centre[0] - 40, "y": node.centre[1] - 12, "width": 80, "height": 25}
        parts.append(
            {"id": f"t{i}", "type": "text", "text": node.name, "containerId": f"n{i}", **text}
        )
    for i, (source, target) in enumerate(links):
        (x, y), (to_x, to_y) = _route(nodes[source], nodes[target])
        arrow = {"id": f"e{i}", "type": "arrow", "x": x, "y": y, "width": 0, "height": 0}
        ends = {
            "startBinding": {"elementId": f"n{source}"},
            "endBinding": {"elementId": f"n{target}"},
        }
        parts.append(arrow | ends | {"points": [[0, 0], [to_x - x, to_y - y]]})
    return json.dumps({"type": "excalidraw", "elements": parts})


def bpmn(sheets):
    model, planes = [], []
    for page, (nodes, links) in enumerate(sheets):
        drawn = []
        for i, node in enumerate(nodes):
            place = f'x="{node.x}" y="{node.y}" width="{node.width}" height="{node.height}"'
            model.append(f'<task id="n{page}_{i}" name="{node.name}"/>')
            drawn.append(f'<BPMNShape bpmnElement="n{page}_{i}"><Bounds {place}/></BPMNShape>')
        for i, (a, b) in enumerate(links):
            ends = f'sourceRef="n{page}_{a}" targetRef="n{page}_{b}"'
            points = "".join(
                '<waypoint x="{}" y="{}"/>'.format(*p) for p in _route(nodes[a], nodes[b])
            )
            model.append(f'<sequenceFlow id="e{page}_{i}" {ends}/>')
            drawn.append(f'<BPMNEdge bpmnElement="e{page}_{i}">{points}</BPMNEdge>')
        planes.append(f"<BPMNDiagram><BPMNPlane>{''.join(drawn)}</BPMNPlane></BPMNDiagram>")
    start = '<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL">'
    return f'{start}<process id="p">{"".join(model)}</process>{"".join(planes)}</definitions>'


def graphviz(sheets):
    """An imitation of its SVG, since laying out so many nodes would take it minutes."""
    ((nodes, links),) = sheets
    groups = []
    for i, node in enumerate(nodes):
        (x, y), right, bottom = node[:2], node.x + node.width, node.y + node.height
        corners = f"{right},{y} {x},{y} {x},{bottom} {right},{bottom} {right},{y}"
        groups.append(
            f'<g id="node{i}" class="node"><title>n{i}</title>'
            f'<polygon fill="none" stroke="black" points="{corners}"/><text text-anchor="middle" '
            f'x="{node.centre[0]}" y="{node.centre[1] + 4}" font-family="Times,serif" '
            f'font-size="14.00">{node.name}</text></g>'
        )
    for i, (source, target) in enumerate(links):
        a, b = nodes[source], nodes[target]
        start, neck, y = a.x + a.width, b.x - 10, a.centre[1]
        head = f"{neck},{y - 3.5} {b.x},{y} {neck},{y + 3.5} {neck},{y - 3.5}"
        groups.append(
            f'<g id="edge{i}" class="edge"><title>n{source}&#45;&gt;n{target}</title>'
            f'<path fill="none" stroke="black" d="M{start},{y}C{start},{y} {neck},{y} {neck},{y}"/>'
            f'<polygon fill="black" stroke="black" points="{head}"/></g>'
        )
    return (
        '<!-- Generated by graphviz version 2.43.0 (0) --><svg xmlns="http://www.w3.org/2000/svg">'
        f'<g id="graph0" class="graph"><title>G</title>{"".join(groups)}</g></svg>'
    )


def archimate(sheets):
    """The Open Group's exchange format."""
    ((nodes, links),) = sheets
    elements, relationships, drawn = [], [], []
    for i, node in enumerate(nodes):
        kind, name = 'xsi:type="Capability"', f"<name>{node.name}</name>"
        place = f'x="{node.x}" y="{node.y}" w="{node.width}" h="{node.height}"'
        elements.append(f'<element identifier="c{i}" {kind}>{name}</element>')
        drawn.append(f'<node identifier="n{i}" elementRef="c{i}" xsi:type="Element" {place}/>')
    for i, (a, b) in enumerate(links):
        ends, shown = f'source="c{a}" target="c{b}"', f'source="n{a}" target="n{b}"'
        relationships.append(f'<relationship identifier="r{i}" {ends} xsi:type="Flow"/>')
        drawn.append(f'<connection identifier="e{i}" relationshipRef="r{i}" {shown}/>')
    return (
        '<model xmlns="http://www.opengroup.org/xsd/archimate/3.0/" identifier="m" '
        'xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">'
        f"<elements>{''.join(elements)}</elements>"
        f"<relationships>{''.join(relationships)}</relationships><views><diagrams>"
        f'<view identifier="v" xsi:type="Diagram">{"".join(drawn)}</view>'
        "</diagrams></views></model>"
    )
