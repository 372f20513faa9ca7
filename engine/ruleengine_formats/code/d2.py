"""D2 can be kept off the network, but not from other files. So its code is screened first."""

import re
from collections.abc import Iterator

from ruleengine import Diagram
from ruleengine.reading.code import Code
from ruleengine.reading.programs import Programs, Tool

from .results import diagram_of, needs_outside_resource, syntax_error, tool_failure

_D2 = Tool(
    "d2",
    "install D2 (`brew install d2`, or from conda-forge)",
    arguments=("--bundle=false",),
    # `layout-engine: x` would start the program `d2plugin-x`.
    shuns=lambda folder: any(folder.glob("d2plugin-*")),
)
# Comments, block strings and quoted strings. A quote that follows a letter is an apostrophe.
_STRINGS_AND_COMMENTS = re.compile(
    r'''(?s)""".*?"""|"(?:\\.|[^"\\\n])*"?|(?<!\w)'[^'\n]*'|\#[^\n]*'''
    r"|(?<=:)[ \t]*\|([^\s\w]*+).*?(?:\1\||\Z)|\$\{[^{}\n]*\}"
)
_IMPORT = re.compile(r"(?:\.\.\.|:[ \t]*)(@[^\s;}]*)")
_WORD_JOINER = "\u2060"
_LOCAL_ICON = re.compile(
    r"""(?mi)(?:^|[.{;"'&])[^\S\n]*+icon["']?\s*+:[^\S\n]*+["']?+"""
    r"(?!https?://|\{|null[ \t]*(?:$|[;}]))"
)
_NOWHERE = "https://icon.invalid/"
_BOARDS = ("layers", "scenarios", "steps")
_STATEMENT = re.compile(r"(?P<key>[^{};\n:]*)[^{};\n]*(?P<end>[{};\n]|\Z)")
_NAME = re.compile(r""""[^"]*"|'[^']*'|[^."'\s][^.]*""")
_QUOTES = ('"', "'")


def draw(code: Code, programs: Programs) -> Iterator[Diagram]:
    text, boards = _screened(code), _boards(code.text)
    # One board at a time, since D2 would write several to files that the code has named.
    for board in ("", *boards):
        ran = programs.run(_D2, text, f"--target={board}", "-", "-")
        if stated := re.search(r"-:(\d+):\d+: (.*)", ran.errors):
            raise syntax_error(_D2, stated[2], code.line + int(stated[1]) - 1)
        if engine := re.search(r'D2_LAYOUT "(.*)" is not bundled', ran.errors):
            line = code.line_at(max(code.text.find("layout-engine"), 0))
            raise needs_outside_resource(
                f'the layout engine "{engine[1]}"', "use dagre or elk", line
            )
        if ran.status:
            raise tool_failure(_D2, ran)
        is_only_a_folder = boards and not board and b'class="shape' not in ran.output
        if not is_only_a_folder:
            yield diagram_of(ran.output, code, "#", board or ("root" if boards else ""))


def _screened(code: Code) -> str:
    """The code, with nothing left in it that makes D2 open a file."""
    if imported := _IMPORT.search(_without_strings(code.text)):
        line = code.line_at(imported.start(1))
        raise needs_outside_resource("an import", "write its contents here", line)
    # The search above may misread a string, so also disarm every `@` that could start an import.
    text = re.sub(r"(?<!\w)@", f"{_WORD_JOINER}@", code.text)
    # An icon's size does not depend on its file, and D2 leaves a web address alone.
    text = _LOCAL_ICON.sub(rf"\g<0>{_NOWHERE}", text)
    unescaped = re.sub(r"\\(?:\n\s*)?", "", text)
    may_build_a_tag = "${" in text and "|" in text and re.search(r"<(?!-)", text)
    if _LOCAL_ICON.search(unescaped) or "<image" in unescaped or may_build_a_tag:
        what = "`<image>`, an escaped `icon`, or HTML with variables in it,"
        raise needs_outside_resource(what, "write a plain `icon:`", None)
    return text


def _without_strings(text: str) -> str:
    """Strings and comments become spaces, so that offsets stay valid."""
    return _STRINGS_AND_COMMENTS.sub(lambda found: " " * len(found[0]), text)


def _boards(text: str) -> list[str]:
    """The path of each layer, scenario and step, such as `layers.billing.steps.1`."""
    with_quotes, found = _STRINGS_AND_COMMENTS.sub(_blank_unless_quoted, text), dict[str, None]()
    open_blocks: list[list[str]] = [[]]
    for statement in _STATEMENT.finditer(_without_strings(text)):
        key = with_quotes[statement.start("key") : statement.end("key")]
        path = open_blocks[-1] + [name.strip() for name in _NAME.findall(key)]
        opens_a_block = statement["end"] == "{"
        # A board needs no block of its own: `layers.billing.db: Ledger` makes one too.
        found |= dict.fromkeys(_boards_along(path if opens_a_block else path[:-1]))
        if opens_a_block:
            open_blocks.append(path)
        elif statement["end"] == "}" and len(open_blocks) > 1:
            open_blocks.pop()
    return list(found)


def _boards_along(path: list[str]) -> Iterator[str]:
    for at in range(0, len(path) - 1, 2):
        kind, name = path[at : at + 2]
        is_glob = "*" in name and not name.startswith(_QUOTES)
        if kind not in _BOARDS or is_glob:
            return
        yield ".".join(path[: at + 2])


def _blank_unless_quoted(found: re.Match[str]) -> str:
    is_quoted = found[0].startswith(_QUOTES) and not found[0].startswith('"""')
    return found[0] if is_quoted else " " * len(found[0])
