"""`fix` against `run` on one large diagram, through the whole command.

It should take at most 3 times as long at 50 boxes, and 15 times at 2,000.
"""

import tempfile
from pathlib import Path

import large
import timing

from ruleengine import check, fix

AT_MOST = {50: 3, 2000: 15}


def errors(result):
    return sum(finding.severity == "error" for finding in result.findings)


def main():
    timing.heading("Boxes", "run, s", "fix, s", "Times", "At most", "Errors", "Left", "Stopped")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "large.drawio")
        for boxes, most in AT_MOST.items():
            text = large.diagram(boxes, 0)

            def command(verb, text=text):
                path.write_text(text)
                timing.run(timing.RULEENGINE, verb, path)

            run, mend = (timing.best(lambda verb=verb: command(verb)) for verb in ("run", "fix"))
            fixed = fix(text.encode())
            counts = errors(check(text.encode())), errors(fixed.result)
            timing.row(boxes, run, mend, mend / run, most, *counts, fixed.corrections[0].stopped)


if __name__ == "__main__":
    main()
