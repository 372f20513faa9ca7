"""A capability map of 2,000 tiles with slips in it, through the whole command.

Against a default `run`, judging it should take under 1.5 times as long, and fixing it under 5.
"""

import sys
import tempfile
from pathlib import Path

import timing

sys.path.append(str(Path(__file__).parents[1] / "maps"))
from map_files import SLIPS, Map

from ruleengine import check

PROFILE = "--profile", "capability-map"


def main():
    timing.heading("Tiles", "run, s", "As a map, times", "fix, times", "Findings", "Left")
    with tempfile.TemporaryDirectory() as folder:
        for domains in (4, 168):
            chart, path = Map("four-levels", 0, domains), Path(folder, "map.drawio")
            for slip in SLIPS:
                slip(chart)
            data = chart.xml()

            def command(*words, data=data, path=path):
                path.write_bytes(data)
                timing.run(timing.RULEENGINE, *words, path)

            works = (
                lambda w=w: command(*w) for w in (["run"], ["run", *PROFILE], ["fix", *PROFILE])
            )
            run, judge, mend = map(min, timing.in_turns(5, *works))
            counts = (len(check(each, profile=PROFILE[1]).findings) for each in (data, path))
            timing.row(len(chart.tiles), run, judge / run, mend / run, *counts)


if __name__ == "__main__":
    main()
