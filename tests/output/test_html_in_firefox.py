"""The visual report in Firefox, by WebDriver BiDi: Playwright drives only a build of its own."""

import json
import shutil
import subprocess
import time
from pathlib import Path

import pytest
from output_samples import PHONE, crossed, many_overlaps, save, tidy

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
pytestmark = pytest.mark.skipif(not FIREFOX, reason="this needs firefox on PATH")


class Tab:
    def __init__(self, socket):
        self._socket, self._context, self.complaints = socket, None, []
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])
        self._context = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **params):
        params |= {"context": self._context} if self._context else {}
        self._socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        while (answer := json.loads(self._socket.recv(timeout=60)))["type"] == "event":
            self.complaints.append(answer["params"]["text"])
        assert answer["type"] == "success", answer
        return answer["result"]

    def value(self, expression):
        code, target = f"JSON.stringify({expression})", {"context": self._context}
        answer = self.send("script.evaluate", expression=code, target=target, awaitPromise=False)
        return json.loads(answer["result"]["value"])

    def wait_for(self, expression):
        for _ in range(200):
            if self.value(f"Boolean({expression})"):
                return
            time.sleep(0.05)
        pytest.fail(f"never true: {expression}")

    def box(self, selector):
        return self.value(f"document.querySelector('{selector}').getBoundingClientRect()")

    def touch(self, *strokes):
        """Each stroke is one finger's first and last point."""

        def finger(number, stroke):
            start, end = ({"type": "pointerMove", "x": int(x), "y": int(y)} for x, y in stroke)
            down, up = ({"type": step, "button": 0} for step in ("pointerDown", "pointerUp"))
            source = {"type": "pointer", "id": f"f{number}", "parameters": {"pointerType": "touch"}}
            return source | {"actions": [start, down, end, up]}

        self.send("input.performActions", actions=[finger(*each) for each in enumerate(strokes)])

    def click(self, selector):
        box = self.box(selector)
        move = {"type": "pointerMove", "x": int(box["x"] + 9), "y": int(box["y"] + 9)}
        steps = [move, *({"type": step, "button": 0} for step in ("pointerDown", "pointerUp"))]
        self.send(
            "input.performActions", actions=[{"type": "pointer", "id": "m", "actions": steps}]
        )


@pytest.fixture(scope="module")
def tab(tmp_path_factory):
    from websockets.sync.client import connect

    profile = tmp_path_factory.mktemp("firefox")
    (profile / "user.js").write_text('user_pref("ui.prefersReducedMotion", 1);')
    arguments = [FIREFOX, "--headless", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) as browser:
        try:
            address = next(line.split()[-1] for line in browser.stderr if "ws://" in line)
            with connect(f"{address}/session", proxy=None) as socket:
                yield Tab(socket)
        finally:
            browser.terminate()


@pytest.fixture
def report(tab, command):
    def opened(verb="run", at=""):
        command(verb, "--format", "html", "--output", "report.html")
        address = Path("report.html").resolve().as_uri() + at
        tab.send("browsingContext.setViewport", viewport=PHONE)
        tab.send("browsingContext.navigate", url=address, wait="complete")
        return tab

    yield opened
    assert tab.complaints == []


def texts(selector):
    return f"[...document.querySelectorAll('{selector}')].map(each => each.textContent)"


def test_the_address_outlives_a_reload_and_back_undoes_a_filter(report):
    save("a.json", crossed())
    save("b.json", tidy())
    tab = report()
    tab.click(".control.failing")
    tab.send("browsingContext.reload", wait="complete")
    assert tab.value(texts(".card:not([hidden]) h2")) == ["a.json"]
    tab.wait_for("document.querySelector('.thumbnail .mark')")
    tab.send("browsingContext.traverseHistory", delta=-1)
    tab.wait_for("!document.querySelector('.card[hidden]')")


def test_a_linked_finding_is_in_sight_on_a_phone_and_two_fingers_zoom(report):
    save("a.json", many_overlaps("Shop"))
    tab = report(at="#file=a.json&finding=overlap:n20,n21")
    box, canvas = tab.box("[data-id=n20] > rect"), tab.box("#canvas")
    assert canvas["top"] < box["top"] < box["bottom"] < canvas["bottom"]
    assert tab.box("aside")["height"] > 200
    assert 18 < tab.box(".chosen .pin circle")["width"] < 22
    tab.touch([(170, 200), (150, 200)], [(210, 200), (230, 200)])
    assert tab.box("[data-id=n20] > rect")["width"] == pytest.approx(2 * box["width"], rel=0.1)


def test_a_fix_is_shown_before_and_after(report):
    save("a.json", crossed())
    tab = report("fix")
    tab.click(".finding.mended")
    assert tab.value(texts("figcaption")) == ["Before", "After"]
    assert tab.value("document.querySelectorAll('.subject').length") == 4
