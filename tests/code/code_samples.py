"""Stand-ins for the tools, and a picture for them to give."""

import json
import sys
from pathlib import Path

CODE = """\
// api and db
digraph {
  api -> db [label="reads"]
  api [label="The gateway of the whole shop"]
  cache [label="Cache"]
}
"""


def _node(key, label, x, width, label_x=None):
    corners = f"{x},20 {x + width},20 {x + width},120 {x},120 {x},20"
    place = f'x="{label_x or x + width / 2}" y="110"'
    return f"""<g class="node"><title>{key}</title>
    <polygon fill="none" stroke="black" points="{corners}"/>
    <text text-anchor="middle" {place} font-family="Arial" font-size="14">{label}</text></g>"""


def picture(api_width=220, link_y=40):
    """As Graphviz writes it. The link runs through the cache: past its name, unless it is low."""
    head = f"490,{link_y - 4} 500,{link_y} 490,{link_y + 4} 490,{link_y - 4}"
    return f"""<svg xmlns="http://www.w3.org/2000/svg" viewBox="-100 0 720 140"><g class="graph">
    <title>%3</title>{_node("api", "The gateway of the whole shop", 230 - api_width, api_width)}
    {_node("cache", "Cache", 320, 100)}{_node("db", "db", 500, 100)}
    <g class="edge"><title>api-&gt;db</title>
    <path fill="none" stroke="black" d="M230,{link_y}L490,{link_y}"/>
    <polygon fill="black" stroke="black" points="{head}"/></g></g></svg>"""


_SCRIPT = """#!{python} -IS
import json, os, sys, time
if "-version" in sys.argv:
    print("PlantUML version {version} (Sun)")
    sys.exit()
call = dict(arguments=sys.argv[1:], given=sys.stdin.buffer.read().decode(), id=os.getpid())
call.update(folder=os.getcwd(), files=os.listdir(), environment=dict(os.environ))
with open({log!r}, "a") as log:
    log.write(json.dumps(call) + "\\n")
time.sleep({sleep})
sys.stdout.write({output!r})
sys.stderr.write({errors!r})
sys.exit({status})
"""


class StandIns:
    def __init__(self, folder: Path):
        self.folder, self._log = folder, folder / "calls.jsonl"
        folder.mkdir(parents=True)

    def add(self, name, output=None, errors="", status=0, sleep=0, version="1.2025.0"):
        output = picture() if output is None else output
        said = {"output": output, "errors": errors, "status": status, "version": version}
        script = _SCRIPT.format(python=sys.executable, log=str(self._log), sleep=sleep, **said)
        (self.folder / name).write_text(script)
        (self.folder / name).chmod(0o755)

    @property
    def calls(self):
        lines = self._log.read_text().splitlines() if self._log.exists() else []
        return [json.loads(line) for line in lines]
