"""PlantUML's SANDBOX profile shuts out every file and address. Its own library stays open."""

import re
from collections.abc import Iterator

from ruleengine import Diagram, Refused
from ruleengine.reading.code import Code
from ruleengine.reading.programs import Programs, Ran, Tool

from .graphviz import NO_FILES
from .results import diagram_of, needs_outside_resource, not_judged, syntax_error, tool_failure

# Profiles came with 1.2020.11, and an older release ignores them in silence. Ways round them were
# still being closed in 2023 (CVE-2023-3432).
_OLDEST_YEAR = 2024
_PLANTUML = Tool(
    "plantuml",
    f"install PlantUML 1.{_OLDEST_YEAR} or later (`brew install plantuml`, or from conda-forge)",
    environment={"PLANTUML_SECURITY_PROFILE": "SANDBOX", **NO_FILES},
    inherits=("JAVA_HOME", "GRAPHVIZ_DOT"),
)
# Given a file, it would write to whatever name follows `@startuml`.
_PIPED = ("-tsvg", "-pipe", "-charset", "UTF-8", "-stdrpt:1")
_BLOCK = re.compile(r"(?ms)^[ \t]*@start\w+[ \t]*([^\n]*).*?(?:^[ \t]*@end\w+|\Z)")
_NEW_PAGE = re.compile(r"(?mi)^[ \t]*newpage\b")
_BLOCK_COMMENT = re.compile(r"(?ms)^[ \t]*/'.*?(?:'/|\Z)")
# The sandbox would draw an apology in place of a picture, and empty data in place of a file's.
_LOADING = re.compile(r"(?mi)^(?![ \t]*').*?(<img[\s:](?![^>\n]*data:)|%load_?json\b)")
_recent_enough: set[str] = set()


def draw(code: Code, programs: Programs) -> Iterator[Diagram]:
    blocks = [
        (Code(block[0], code.line_at(block.start())), block[1].strip())
        for block in _BLOCK.finditer(code.text)
    ]
    if not blocks and code.is_fenced:  # Most sites let a fence stand for these two lines.
        blocks = [(Code(f"@startuml\n{code.text}\n@enduml", code.line - 1), "")]
    if not blocks:
        yield not_judged("it has no @startuml", code)
    for block, name in blocks:
        if loading := _LOADING.search(block.text):
            line = block.line_at(loading.start(1))
            raise needs_outside_resource(
                f"`{loading[1].strip()}`", "use a sprite or write it out", line
            )
        _require_sandbox(programs)
        pages = 1 + len(_NEW_PAGE.findall(_BLOCK_COMMENT.sub("", block.text)))
        for page in range(pages):
            ran = programs.run(_PLANTUML, f"{block.text}\n", *_PIPED, "-pipeimageindex", str(page))
            _require_picture(ran, block)
            yield diagram_of(ran.output, block, "'", name)


def _require_sandbox(programs: Programs) -> None:
    if (path := programs.find(_PLANTUML)) in _recent_enough:
        return
    ran = programs.run(_PLANTUML, "", "-version")
    if not (version := re.search(rb"PlantUML version (1\.(\d{4})\S*)", ran.output)):
        raise tool_failure(_PLANTUML, ran, _PLANTUML.install)
    if int(version[2]) < _OLDEST_YEAR:
        message = f"PlantUML {version[1].decode()} cannot be kept from other files and the network"
        raise Refused.because("render/untrusted", message, _PLANTUML.install)
    _recent_enough.add(path)


def _require_picture(ran: Ran, block: Code) -> None:
    if stated := re.search(r"lineNumber=(\d+)\s+label=(.*)", ran.errors):
        line = block.line + int(stated[1]) - 1
        written = "".join(block.text.split("\n")[int(stated[1]) - 1 :][:1]).strip()
        if re.match(r"!(include\w*|import)\s+[^<\s]|!theme\s.*\sfrom\s+[^<\s]", written):
            instead = "write it out, or take it from PlantUML's library as in `!include <C4/C4>`"
            raise needs_outside_resource(f"`{written}`", instead, line)
        raise syntax_error(_PLANTUML, stated[2], line)
    # It draws these failures as a picture, and may still end with status 0.
    if re.search(
        rb">(Cannot find Graphviz|An error has occur+ed)", ran.output.replace(b"&#160;", b" ")
    ):
        failed = ran._replace(errors="it could not lay the diagram out")
        raise tool_failure(_PLANTUML, failed, "install Graphviz, or add `!pragma layout smetana`")
    if ran.status or b"<svg" not in ran.output:
        raise tool_failure(_PLANTUML, ran)
