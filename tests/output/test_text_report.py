from attrs import evolve

from helpers import native
from ruleengine import Engine
from ruleengine.output.text import render
from ruleengine.testing import link, sketch


def test_what_limits_many_diagrams_of_a_file_is_said_once():
    rough = link("a", "b", (90, 20), (200, 20), route_error=20)
    page = sketch(rough, a=(0, 0, 90, 40), b=(200, 0, 90, 40))
    result = Engine().check(native(*(evolve(page, name=f"page {n}") for n in range(4))))
    (line,) = (line for line in render(result).splitlines() if "only approximate" in line)
    assert "(4 diagrams): partial[" in line
