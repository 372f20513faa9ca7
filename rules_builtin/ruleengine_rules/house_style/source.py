"""What a file holds besides its picture."""

from collections.abc import Iterator

from attrs import evolve

from ruleengine import Diagram, DropComments, Finding, Outcome, rule

from ._shared import FAMILY, card


@rule(
    "xml-comment",
    severity="warning",
    family=FAMILY,
    opt_in=True,
    fires=[evolve(card(), comments=(3,))],
    quiet=[card()],
)
def xml_comment(diagram: Diagram) -> Iterator[Outcome]:
    """The source holds comments, which no reader sees and an editor drops when it saves."""
    if lines := diagram.comments:
        yield Finding(
            f"the source has a comment on line {lines[0]} ({len(lines)} in all)",
            correction="remove the comments, or move what they say into a note",
            evidence={"lines": list(lines)},
            edits=(DropComments(),),
        )
