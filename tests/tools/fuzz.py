"""Fuzz the readers, rules, writers and `[define]` tables, with atheris (`pip install atheris`).

    python tests/tools/fuzz.py seed FOLDER            keep the files that our own tests read
    python tests/tools/fuzz.py run FOLDER SECONDS     mutate them
    python tests/tools/fuzz.py replay FILE...         say what is wrong with each

A run goes on past a find, and keeps one input for each kind in FOLDER/finds. A find is an
exception, an internal failure, a crashed rule, a warning, a hang or runaway memory; or a written
file that cannot be read, or that says something else.
"""

import copy
import io
import json
import random
import re
import resource
import signal
import sys
import tempfile
import tomllib
import traceback
import warnings
import zipfile
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import tomli_w
from lxml import etree

ROOT = Path(__file__).parents[2]
READER_TESTS = ["drawio", "ea", "formats", "svg", "robustness/test_inventory.py"]
LARGEST = 16_000
SECONDS_FOR_ONE = 4
MEMORY = 2 * 2**30

NUMBERS = [*map(str, (0, -0.0, 1, -1, 0.5, 1e-9, 1e-320, 90, 1e5, 10**9, -(10**9), 1e308)), "1e999"]
NUMBERS += ["NaN", "inf", "", "²", "٣", "1_0", "0x10", "50%", "9" * 400, "9" * 5000]
VALUES = [None, True, 0, -1, 0.5, 1e-320, 1e9, 1e308, 10**400, float("nan"), "", "\ud800", "\0"]
VALUES += [[], {}, [[]], [None], [0, 0], [[0, 0], [0, 0]], [0, 0, 0, 0], [0, 0, -5, 1e9], {"": 0}]
XML_EDITS = ["alter", "style"] * 3 + ["set", "append", "refer", "unset", "text", "graft", "cut"]
STYLES = [("font-size", "15"), ("fill", "#EEEEEE"), ("autofit", "shrink")]
NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
DEFINE = b"[define"
TOKEN = re.compile(r'"[^"]*"|\w+|\W')
PIECE = re.compile(r"[^; ]*[; ]?")


class Mutator:
    """Raw bytes rarely get past a parser, so this edits trees, with parts of other seeds."""

    def __init__(self, seeds):
        self.random = random.Random()
        self.attributes, self.nodes, self.members = {}, {}, {}
        self.words = _words_by_module()
        definitions = b"".join(seed for seed in seeds if seed.startswith(DEFINE))
        self.tokens = [*TOKEN.findall(definitions.decode(errors="replace")), *NUMBERS]
        parts = (part for seed in seeds for part in _parts(seed).values())
        for tree in map(_parsed, {*seeds, *parts}):
            if isinstance(tree, etree._Element):
                for node in tree.iter("*"):
                    self.attributes.setdefault(node.tag, {}).update(dict.fromkeys(node.items()))
                    self.nodes.setdefault(tree.tag, []).append(node)
            for holder, key in _places(tree):
                self.members.setdefault(key, []).append(holder[key])

    def __call__(self, data, most, seed):
        import atheris

        self.random.seed(seed)
        if (parts := _parts(data)) and self.random.random() < 0.98:
            [name] = self.random.choices([*parts], [len(part) + 1 for part in parts.values()])
            mutant = _zipped(parts | {name: self(parts[name], 4 * most, seed + 1)})
            return mutant if len(mutant) <= most else data
        if data.startswith(DEFINE) and self.random.random() < 0.95:
            with suppress(ValueError, TypeError, LookupError, AttributeError):  # It is no table.
                mutant = self._edited_definition(tomllib.loads(data.decode()))
                return mutant if len(mutant) <= most else data
        if (tree := _parsed(data)) is None or self.random.random() < 0.05:
            return atheris.Mutate(data, most)
        is_xml = isinstance(tree, etree._Element)
        for _ in range(self.random.choice([1, 1, 2, 4, 8])):
            with suppress(ValueError):  # The edit cannot be spelled in XML.
                self._edit_xml(tree) if is_xml else self._edit_json(tree)
        mutant = etree.tostring(tree) if is_xml else json.dumps(tree).encode()
        return mutant if len(mutant) <= most else data

    def _edited_definition(self, settings):
        """One value is replaced, or one token of a condition or a message."""
        pick = self.random.choice
        table = pick(list(settings["define"].values()))
        key = pick([*table, "require", "where", "message", "correction"])
        tokens = TOKEN.findall(table.get(key, "")) or [""]
        at = self.random.randrange(len(tokens))
        tokens[at] = pick(["", pick(self.tokens), tokens[at] + pick(self.tokens), tokens[at] * 300])
        table[key] = "".join(tokens) if self.random.random() < 0.95 else pick(VALUES)
        return tomli_w.dumps(settings).encode()

    def _edit_xml(self, root):
        pick = self.random.choice
        nodes = list(root.iter("*"))
        node = pick(nodes)
        key, value = pick(list(self.attributes.get(node.tag) or [("id", "1")]))
        match pick(XML_EDITS):
            case "alter" if node.attrib:
                key, value = pick(node.items())
                node.set(key, self._altered(value))
            case "style":
                added = self._style(root.tag.startswith("mx"))
                node.set("style", f"{node.get('style', 'html=1')};{added}")
            case "set":
                node.set(key, value)
            case "append":
                node.set(key, node.get(key, "") + self._altered(value))
            case "refer" if node.attrib:
                node.set(pick(node.keys()), pick(["", "#"]) + pick(nodes).get("id", ""))
            case "unset":
                node.attrib.pop(key, None)
            case "text":
                node.text = self._altered(node.text or value)
            case "graft":
                donor = pick(pick([nodes, self.nodes.get(root.tag, nodes)]))
                alike = [each for each in nodes[1:] if each.tag == donor.tag]
                (pick(alike).addnext if alike else node.append)(copy.deepcopy(donor))
            case "cut" if node is not root:
                node.getparent().remove(node)

    def _edit_json(self, tree):
        pick = self.random.choice
        if not (places := list(_places(tree))):
            return
        holder, key = pick(places)
        match pick(["alter"] * 3 + ["odd", "borrow", "add", "cut"]):
            case "alter" if isinstance(holder[key], str):
                holder[key] = self._altered(holder[key])
            case "alter" if isinstance(holder[key], int | float):
                holder[key] = pick([0, -1, 1e-9, 1e5, 1e9, -1e9, self.random.randint(0, 400)])
            case "odd":
                holder[key] = copy.deepcopy(pick(VALUES))
            case "add" if isinstance(holder, list):
                holder.append(copy.deepcopy(holder[key]))
            case "add":
                key = pick([name for name in self.members if isinstance(name, str)])
                holder[key] = copy.deepcopy(pick(self.members[key]))
            case "cut":
                del holder[key]
            case _:
                holder[key] = copy.deepcopy(pick(self.members.get(key, VALUES)))

    def _style(self, is_drawio):
        """Declarations in the words that one module looks for."""
        pick, words = self.random.choice, self.random.choice(self.words)
        sign = "=" if is_drawio else ":"
        keys = [pick([pick(words), pick(words), "shape", "edgeStyle"]) for _ in range(4)]
        return "".join(f"{key}{sign}{pick(pick([words, NUMBERS[:12], ['1']]))};" for key in keys)

    def _altered(self, text):
        """A style, a path or a label, with one number or one piece changed."""
        pick = self.random.choice
        if (numbers := list(NUMBER.finditer(text))) and self.random.random() < 0.7:
            found, new = pick(numbers), pick([pick(NUMBERS), str(self.random.randint(-50, 400))])
        else:
            found = pick(list(PIECE.finditer(text)))
            piece, cut = found[0], self.random.randint(0, len(found[0]))
            new = pick(["", piece * 2, piece * 200, piece[:cut], piece[:cut] + pick(NUMBERS) + ";"])
        return text[: found.start()] + new + text[found.end() :]


def _words_by_module():
    modules = sorted((ROOT / "engine" / "ruleengine_formats").glob("*/**/*.py"))
    found = (re.findall(r'"([\w.-]+)"', module.read_text()) for module in modules)
    return [words for words in found if len(words) > 5]


def _parsed(data):
    with suppress(etree.XMLSyntaxError):
        return etree.fromstring(data, etree.XMLParser(resolve_entities=False))
    with suppress(ValueError, RecursionError):
        return json.loads(data)


def _parts(data):
    """The files in a sound zip."""
    with suppress(Exception), zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}
    return {}


def _zipped(parts):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in parts.items():
            archive.writestr(name, data)
    return packed.getvalue()


def _places(tree):
    """Each list or object of a JSON tree, with each of its keys."""
    waiting = [tree]
    while waiting:
        if isinstance(holder := waiting.pop(), dict | list):
            for key in holder if isinstance(holder, dict) else range(len(holder)):
                yield holder, key
                waiting.append(holder[key])


class Hang(BaseException):
    """Not an `Exception`, which the engine would catch."""


def _hang(*_):
    raise Hang


def _edits(diagram, pick):
    """One edit of each kind, to items picked at random."""
    from ruleengine import Move, MoveLabel, PaintAbove, Resize, SetRoute, SetStyle

    if boxes := [each for each in diagram.elements if each.box]:
        yield Move(pick(boxes).id, 35, -12.5)
        yield Resize((chosen := pick(boxes)).id, chosen.box.grown(9))
        yield PaintAbove(pick(boxes).id, pick(boxes).id)
        yield SetStyle(pick(boxes).id, *pick(STYLES))
    if links := [each for each in diagram.links if each.points]:
        (x0, y0), *_, (x1, y1) = (chosen := pick(links)).points
        bends = pick([(), ((x0, y1),), ((x0, y0 - 30), (x1, y0 - 30)), ((x0 + 5, y1 + 9),)])
        yield SetRoute(chosen.id, ((x0, y0), *bends, (x1, y1)))
        yield MoveLabel(pick(links).id, 10, 20)


def _write_back(engine, data):
    """Have a writer store some edits, and read its file again."""
    from ruleengine import Refused, Source
    from ruleengine._edits import is_supported
    from ruleengine.editing.revision import Revision

    format, diagrams = engine.read_with_format(source := Source("", data))
    if not (format.write and format.is_writable(source) and diagrams[0].pixel == 1):
        return
    edits = _edits(diagrams[0], random.Random(data).choice)
    revision = Revision(diagrams[0], [edit for edit in edits if is_supported(edit, format.edits)])
    try:
        written = Source("", format.write(source, {0: revision}))
    except Refused:
        return
    try:
        before, after = (format.read(each)[0] for each in (source, written))
    except Refused as refusal:
        if "usable number" in str(refusal) or "1e9" in str(refusal):  # It was moved past the limit.
            return
        raise
    names = [sorted(item.name for item in (*d.elements, *d.links)) for d in (before, after)]
    assert names[0] == names[1], f"the {format.name} writer changed the text"


def _check_with_definitions(data):
    """Load a profile, and run it on a diagram. None if the profile is refused."""
    from ruleengine import Engine, Refused

    with tempfile.TemporaryDirectory() as folder:
        (profile := Path(folder, "own.toml")).write_bytes(data)
        try:
            return Engine(str(profile)).check(ROOT / "docs" / "examples" / "shop.drawio")
        except Refused:
            return None


def checker():
    """A function from a file's bytes to what went wrong, if anything did. Every rule is on."""
    from ruleengine import Engine, Registry, RuleSettings, Settings

    rules = dict.fromkeys(Registry.installed().rules, RuleSettings(enabled=True))
    engine = Engine(settings=Settings(rules=rules))
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    signal.signal(signal.SIGVTALRM, _hang)
    warnings.simplefilter("error")

    def fault(data):
        signal.setitimer(signal.ITIMER_VIRTUAL, SECONDS_FOR_ONE)
        try:
            if data.startswith(DEFINE):
                if (result := _check_with_definitions(data)) is None:
                    return None
            elif (result := engine.check(data)).reports:
                _write_back(engine, data)
        except (Exception, Hang) as error:
            frames = traceback.extract_tb(error.__traceback__)
            last = [frames[-1], *(each for each in frames if "ruleengine" in each.filename)][-1]
            return f"{type(error).__name__} in {Path(last.filename).name} {last.name}"
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        faults = [each.message for each in result.failures if each.code.startswith("internal/")]
        skipped = (entry for report in result.reports for entry in report.not_run)
        faults += (f"{each.rule}: {each.reason}" for each in skipped if each.kind == "crashed")
        return next(iter(faults), None)

    return fault


def _keep(folder, name, data):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / sha256(name).hexdigest()[:12]).write_bytes(data)


def seed(folder):
    import pytest

    from ruleengine import Source

    made = Source.__init__

    def keeping(self, path, data):
        made(self, path, data)
        if 0 < len(data) <= LARGEST:
            _keep(Path(folder, "corpus"), data, data)

    Source.__init__ = keeping
    for example in (ROOT / "docs" / "examples").glob("*.*"):
        Source.read(example)
    for profile in (ROOT / "profiles").glob("*/*.toml"):
        for id, table in tomllib.loads(profile.read_text()).get("define", {}).items():
            Source("", tomli_w.dumps({"define": {f"own/{id}": table}}).encode())
    pytest.main(["-q", *(str(ROOT / "tests" / name) for name in READER_TESTS)])


def run(folder, seconds):
    import atheris

    corpus, finds, kinds = Path(folder, "corpus"), Path(folder, "finds"), set()
    seeds = [path.read_bytes() for path in sorted(corpus.iterdir())]

    def one(data):
        if (found := fault(data)) and (kind := re.sub(r"'.*|\d+", "", found)) not in kinds:
            kinds.add(kind)
            _keep(finds, kind.encode(errors="replace"), data)
            print(f"FIND {found!a:.200}", flush=True)

    # Readers are imported on first use, so the whole run stays inside this block.
    with atheris.instrument_imports(include=["ruleengine_formats", "ruleengine.defined"]):
        fault = checker()
        flags = [f"-max_total_time={seconds}", f"-max_len={LARGEST}", f"-artifact_prefix={finds}-"]
        flags += ["-timeout=120", "-len_control=0", "-print_final_stats=1"]
        atheris.Setup([sys.argv[0], str(corpus), *flags], one, custom_mutator=Mutator(seeds))
        atheris.Fuzz()


def replay(*files):
    fault = checker()
    for file in files:
        print(f"{file}: {fault(Path(file).read_bytes()) or 'nothing'!a:.200}")


if __name__ == "__main__":
    {"seed": seed, "run": run, "replay": replay}[sys.argv[1]](*sys.argv[2:])
