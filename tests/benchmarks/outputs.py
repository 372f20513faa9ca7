"""Time each output format beside the check itself, on small and large inputs."""

from functools import partial

from large import diagram
from timing import best, heading, row

from ruleengine import Engine
from ruleengine.output import github, html, json, junit, sarif, text


def main():
    engine = Engine()
    renders = {each: each.render for each in (text, json, github, junit)}
    renders |= {each: partial(each.render, rules=engine.registry.rules) for each in (sarif, html)}
    names = [each.__name__.rpartition(".")[2] for each in renders]
    heading("Boxes", *(f"{name} (ms)" for name in ("check", *names)))
    for size in (50, 2_000, 20_000):
        check = partial(engine.check, diagram(size, 1).encode())
        result = check()
        works = check, *(partial(render, result) for render in renders.values())
        row(size, *(1000 * best(work) for work in works))


if __name__ == "__main__":
    main()
