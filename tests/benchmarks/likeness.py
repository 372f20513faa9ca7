"""Time the ranking of one file against many references, and how it grows."""

import tempfile
from pathlib import Path

from large import diagram
from timing import RULEENGINE, command, heading, row

WORK = ((70, 100), (700, 100), (1, 2_000), (1, 20_000))


def main():
    heading("References", "Boxes in each", "compare (s)", "scaffold (s)")
    for count, size in WORK:
        with tempfile.TemporaryDirectory() as scratch:
            candidate, folder = Path(scratch, "candidate.drawio"), Path(scratch, "references")
            candidate.write_text(diagram(size, count))
            folder.mkdir()
            for seed in range(count):
                (folder / f"{seed}.drawio").write_text(diagram(size, seed))
            ranking = command(RULEENGINE, "compare", candidate, folder)
            row(count, size, ranking, command(RULEENGINE, "scaffold", "x", "--references", folder))


if __name__ == "__main__":
    main()
