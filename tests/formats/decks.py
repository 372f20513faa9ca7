"""Small PowerPoint decks, written in pixels."""

import io
import zipfile

from helpers import by_id
from ruleengine import Source
from ruleengine_formats.pptx import read

EMU = 9525
_BASE = "http://schemas.openxmlformats.org"
_RELATIONS = f"{_BASE}/officeDocument/2006/relationships"
NAMESPACES = (
    f'xmlns:a="{_BASE}/drawingml/2006/main" xmlns:p="{_BASE}/presentationml/2006/main" '
    f'xmlns:r="{_RELATIONS}"'
)
LINE = '<a:ln w="9525"><a:solidFill><a:srgbClr val="333333"/></a:solidFill>{}</a:ln>'
THEME = f"""<a:theme {NAMESPACES}><a:themeElements><a:clrScheme>
<a:dk1><a:srgbClr val="000000"/></a:dk1><a:lt1><a:srgbClr val="FFFFFF"/></a:lt1>
<a:accent1><a:srgbClr val="4472C4"/></a:accent1></a:clrScheme>
<a:fontScheme><a:majorFont><a:latin typeface="Cambria"/></a:majorFont>
<a:minorFont><a:latin typeface="Calibri"/></a:minorFont></a:fontScheme>
<a:fmtScheme><a:fillStyleLst><a:solidFill><a:schemeClr val="phClr"/></a:solidFill></a:fillStyleLst>
</a:fmtScheme></a:themeElements></a:theme>"""


def fill(color):
    return f'<a:solidFill><a:srgbClr val="{color}"/></a:solidFill>'


PAINTED = fill("DAE8FC") + LINE.format("")


def _pair(tag, names, values):
    pairs = zip(names, values, strict=True)
    return f"<a:{tag} " + " ".join(f'{name}="{round(v * EMU)}"' for name, v in pairs) + "/>"


def xfrm(box, turn="", inner=None, tag="a:xfrm"):
    parts = _pair("off", "xy", box[:2]) + _pair("ext", ("cx", "cy"), box[2:])
    if inner:
        parts += _pair("chOff", "xy", inner[:2]) + _pair("chExt", ("cx", "cy"), inner[2:])
    return f"<{tag} {turn}>{parts}</{tag}>"


def number(name):
    """The id that a shape of this name has in the file."""
    return int.from_bytes(name.encode()) % 1_000_003


def _identity(name, more=""):
    return f'<p:cNvPr id="{number(name)}" name="{name}" {more}/>'


def paragraphs(text, run='sz="1200"'):
    lines = text.split("\n")
    return "".join(f"<a:p><a:r><a:rPr {run}/><a:t>{line}</a:t></a:r></a:p>" for line in lines)


def shape(name, box, text=None, *, preset="rect", paint=PAINTED, turn="", **more):
    """Its text is its name, unless given. `more` may have `body`, `run`, `ph`, `style`, `marks`."""
    words = paragraphs(name if text is None else text, more.get("run", 'sz="1200"'))
    placeholder = f"<p:ph {more['ph']}/>" if "ph" in more else ""
    return f"""<p:sp><p:nvSpPr>{_identity(name, more.get("marks", ""))}<p:cNvSpPr/>
<p:nvPr>{placeholder}</p:nvPr></p:nvSpPr>
<p:spPr>{xfrm(box, turn) if box else ""}<a:prstGeom prst="{preset}"/>{paint}</p:spPr>
{more.get("style", "")}<p:txBody>{more.get("body", "<a:bodyPr/>")}{words}</p:txBody></p:sp>"""


def text_box(name, box, text=None, **more):
    return shape(name, box, text, **{"paint": "", **more})


def connector(name, box, *ends, preset="straightConnector1", turn="", guides="", heads=None):
    """Each of `ends` is a shape's name and the number of a site."""
    tags = zip(("stCxn", "endCxn"), ends, strict=False)
    glue = "".join(f'<a:{tag} id="{number(end)}" idx="{site}"/>' for tag, (end, site) in tags)
    line = LINE.format('<a:tailEnd type="triangle"/>' if heads is None else heads)
    return f"""<p:cxnSp><p:nvCxnSpPr>{_identity(name)}<p:cNvCxnSpPr>{glue}</p:cNvCxnSpPr><p:nvPr/>
</p:nvCxnSpPr><p:spPr>{xfrm(box, turn)}
<a:prstGeom prst="{preset}"><a:avLst>{guides}</a:avLst></a:prstGeom>{line}</p:spPr></p:cxnSp>"""


def group(box, inner, *members, turn=""):
    return f"""<p:grpSp><p:nvGrpSpPr>{_identity("Group")}<p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr>
<p:grpSpPr>{xfrm(box, turn, inner)}</p:grpSpPr>{"".join(members)}</p:grpSp>"""


def graphic(name, box, content):
    return f"""<p:graphicFrame><p:nvGraphicFramePr>{_identity(name)}<p:cNvGraphicFramePr/><p:nvPr/>
</p:nvGraphicFramePr>{xfrm(box, tag="p:xfrm")}
<a:graphic><a:graphicData>{content}</a:graphicData></a:graphic></p:graphicFrame>"""


def page(shapes, tag="sld", after=""):
    tree = f"<p:cSld><p:spTree>{''.join(shapes)}</p:spTree></p:cSld>"
    return f"<p:{tag} {NAMESPACES}>{tree}{after}</p:{tag}>"


def relationships(*targets):
    """Each is a kind and a part. Their ids are r0, r1 and so on."""
    rows = (
        f'<Relationship Id="r{index}" Type="{_RELATIONS}/{kind}" Target="/{part}"/>'
        for index, (kind, part) in enumerate(targets)
    )
    return f"<Relationships>{''.join(rows)}</Relationships>"


def deck(*shapes, later=(), layout=(), master=(), after="", size=(1280, 720), parts=None):
    """The shapes are on the first slide. `later` has those of each further one."""
    slides = [page(shapes, after=after), *map(page, later)]
    listed = "".join(f'<p:sldId id="{256 + n}" r:id="r{n}"/>' for n in range(len(slides)))
    width, height = (side * EMU for side in size)
    files = {
        "_rels/.rels": relationships(("officeDocument", "ppt/presentation.xml")),
        "ppt/presentation.xml": f"""<p:presentation {NAMESPACES}><p:sldIdLst>{listed}</p:sldIdLst>
            <p:sldSz cx="{width}" cy="{height}"/></p:presentation>""",
        "ppt/_rels/presentation.xml.rels": relationships(
            *(("slide", f"ppt/slide{n}.xml") for n in range(len(slides)))
        ),
        "ppt/layout.xml": page(layout, "sldLayout"),
        "ppt/_rels/layout.xml.rels": relationships(("slideMaster", "ppt/master.xml")),
        "ppt/master.xml": page(master, "sldMaster"),
        "ppt/_rels/master.xml.rels": relationships(("theme", "ppt/theme.xml")),
        "ppt/theme.xml": THEME,
    }
    for n, slide in enumerate(slides):
        files[f"ppt/slide{n}.xml"] = slide
        files[f"ppt/_rels/slide{n}.xml.rels"] = relationships(("slideLayout", "ppt/layout.xml"))
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in (files | (parts or {})).items():
            if text is not None:
                archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def items(data):
    return by_id(read(Source("", data)))
