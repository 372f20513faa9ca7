"""Visio files for tests. Lengths are given in pixels from the top left, and stored in inches."""

import io
import zipfile
from xml.sax.saxutils import quoteattr

from ruleengine import Source
from ruleengine_formats import vsdx

NAMESPACES = (
    "xmlns='http://schemas.microsoft.com/office/visio/2012/main' "
    "xmlns:r='http://schemas.openxmlformats.org/officeDocument/2006/relationships'"
)
HEIGHT = 960


def attributes(values):
    return "".join(f" {name}={quoteattr(str(value))}" for name, value in values.items())


def cells(**values):
    """A pair is a value and its formula."""
    pairs = ((name, v if isinstance(v, tuple) else (v,)) for name, v in values.items())
    return "".join(
        f"<Cell N='{name}'{attributes(dict(zip('VF', pair, strict=False)))}/>"
        for name, pair in pairs
    )


def row(kind="", **values):
    """Its index is filled in by `section`."""
    return kind, cells(**values)


def section(name, *rows, first=0, **values):
    body = "".join(
        f"<Row IX='{index}'{f' T={kind!r}' if kind else ''}>{content}</Row>"
        for index, (kind, content) in enumerate(rows, first)
    )
    return f"<Section N='{name}' IX='0'>{cells(**values)}{body}</Section>"


def geometry(*rows, **values):
    return section("Geometry", *rows, first=1, **values)


def user(**values):
    rows = "".join(f"<Row N='{name}'>{cells(Value=value)}</Row>" for name, value in values.items())
    return f"<Section N='User'>{rows}</Section>"


def polygon(*corners):
    """Corners are fractions of the box, with y up."""
    lines = [row("RelLineTo", X=x, Y=y) for x, y in (*corners[1:], corners[0])]
    return geometry(row("RelMoveTo", X=corners[0][0], Y=corners[0][1]), *lines)


RECTANGLE = polygon((0, 0), (1, 0), (1, 1), (0, 1))


def shape(id, *content, text=None, members=(), **values):
    body = "".join(content) + ("" if text is None else f"<Text>{text}\n</Text>")
    body += f"<Shapes>{''.join(members)}</Shapes>" if members else ""
    return f"<Shape ID='{id}'{attributes(values)}>{body}</Shape>"


def at(x, y, width, height, inside=HEIGHT):
    """`inside` is the height of the page, or of the group."""
    pin = {"PinX": (x + width / 2) / 96, "PinY": (inside - y - height / 2) / 96}
    size = {"Width": width / 96, "Height": height / 96}
    return cells(**pin, **size, LocPinX=(width / 192, "Inh"), LocPinY=(height / 192, "Inh"))


def box(id, x, y, width=120, height=60, *content, **more):
    return shape(id, at(x, y, width, height), RECTANGLE, *content, **more)


def between(start, end):
    """As for a dynamic connector, whose width and height may be negative."""
    (x1, y1), (x2, y2) = ((x / 96, (HEIGHT - y) / 96) for x, y in (start, end))
    ends = cells(BeginX=x1, BeginY=y1, EndX=x2, EndY=y2, ObjType=2)
    size = cells(Width=x2 - x1, Height=y2 - y1, LocPinX=(x2 - x1) / 2, LocPinY=(y2 - y1) / 2)
    return ends + size + cells(PinX=(x1 + x2) / 2, PinY=(y1 + y2) / 2)


def connector(id, points, *content, **more):
    x0, y0 = points[0]
    lines = [row("LineTo", X=(x - x0) / 96, Y=(y0 - y) / 96) for x, y in points[1:]]
    route = geometry(row("MoveTo", X=0, Y=0), *lines, NoFill=1)
    return shape(id, between(points[0], points[-1]), route, cells(EndArrow=4), *content, **more)


def glue(id, source, target):
    return "".join(
        f"<Connect FromSheet='{id}' FromCell='{cell}' ToSheet='{to}' ToCell='PinX'/>"
        for cell, to in (("BeginX", source), ("EndX", target))
        if to
    )


def page(*shapes, connects="", sheet="", **values):
    return "".join(shapes), connects, sheet, values


def style(id, *content, based_on=None):
    kinds = () if based_on is None else ("LineStyle", "FillStyle", "TextStyle")
    bases = attributes(dict.fromkeys(kinds, based_on))
    return f"<StyleSheet ID='{id}'{bases}>{''.join(content)}</StyleSheet>"


_MARGINS = dict.fromkeys(("LeftMargin", "TopMargin", "RightMargin", "BottomMargin"), 4 / 96)
_ROOT_STYLE = style(
    0,
    cells(FillForegnd=1, FillPattern=1, LineColor=0, LinePattern=1, EndArrow=0, **_MARGINS),
    section("Character", row(Font="Calibri", Color=0, Style=0, Size=1 / 6)),
    section("Paragraph", row(SpLine=-1.2, HorzAlign=1)),
)


def _relationships(*targets):
    rows = (
        f"<Relationship Id='r{index}' Target='{target}' "
        f"Type='http://schemas.microsoft.com/visio/2010/relationships/{kind}'/>"
        for index, (kind, target) in enumerate(targets)
    )
    namespace = "http://schemas.openxmlformats.org/package/2006/relationships"
    return f"<Relationships xmlns='{namespace}'>{''.join(rows)}</Relationships>"


def parts(*pages, masters=None, styles="", theme=None):
    """`masters` gives the shapes of each by its name. They are numbered from 1."""
    masters = masters or {}
    related = [("pages", "pages/pages.xml"), ("masters", "masters/masters.xml")]
    found = {
        "_rels/.rels": _relationships(("document", "visio/document.xml")),
        "visio/document.xml": f"<VisioDocument {NAMESPACES}><Colors><ColorEntry IX='24' "
        f"RGB='#123456'/></Colors><StyleSheets>{_ROOT_STYLE}{styles}</StyleSheets></VisioDocument>",
    }
    if theme:
        related.append(("theme", "theme/theme1.xml"))
        found["visio/theme/theme1.xml"] = theme
    found["visio/_rels/document.xml.rels"] = _relationships(*related)
    entries = {"page": "", "master": ""}
    for index, (shapes, connects, sheet, values) in enumerate(pages):
        size = cells(PageWidth=12, PageHeight=HEIGHT / 96)
        names = attributes({"ID": index, "Name": f"Page-{index + 1}", **values})
        entries["page"] += (
            f"<Page{names}><PageSheet>{size}{sheet}</PageSheet><Rel r:id='r{index}'/></Page>"
        )
        found[f"visio/pages/page{index}.xml"] = (
            f"<PageContents {NAMESPACES}><Shapes>{shapes}</Shapes>"
            f"<Connects>{connects}</Connects></PageContents>"
        )
    for index, (name, shapes) in enumerate(masters.items()):
        entries["master"] += (
            f"<Master ID='{index + 1}' NameU='{name}'><Rel r:id='r{index}'/></Master>"
        )
        found[f"visio/masters/master{index}.xml"] = (
            f"<MasterContents {NAMESPACES}><Shapes>{shapes}</Shapes></MasterContents>"
        )
    for kind, count in ("page", len(pages)), ("master", len(masters)):
        tag, targets = f"{kind.title()}s", ((kind, f"{kind}{n}.xml") for n in range(count))
        found[f"visio/{kind}s/{kind}s.xml"] = f"<{tag} {NAMESPACES}>{entries[kind]}</{tag}>"
        found[f"visio/{kind}s/_rels/{kind}s.xml.rels"] = _relationships(*targets)
    return found


def zipped(named):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in named.items():
            archive.writestr(name, content)
    return packed.getvalue()


def drawing(*shapes, connects="", sheet="", **more):
    """A file of one page."""
    return zipped(parts(page(*shapes, connects=connects, sheet=sheet), **more))


def read(data):
    """The first page's elements and links, by id."""
    diagram = vsdx.read(Source("plan.vsdx", data))[0]
    return {item.id: item for item in (*diagram.elements, *diagram.links)}
