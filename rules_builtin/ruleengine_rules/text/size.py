"""Text that is too small to read."""

from collections.abc import Iterator

from ruleengine import (
    Box,
    Diagram,
    Finding,
    Labels,
    Lettering,
    Measured,
    NotSupplied,
    Outcome,
    Run,
    amount,
    called,
    in_file_units,
    rule,
)
from ruleengine.testing import element, sketch


def _set_in(size: float) -> Diagram:
    text = Box(-1.5 * size, -size / 2, 3 * size, size)
    lettering = Lettering((Run(text, size),))
    return sketch(Billing=element(0, 0, 90, 40, label_box=text.moved(45, 20), lettering=lettering))


@rule(
    "small-text",
    severity="warning",
    family="text",
    opt_in=True,
    fires=[_set_in(7)],
    quiet=[_set_in(12), _set_in(8)],
)
def small_text(labels: Labels, *, min_size: float = 8) -> Iterator[Outcome]:
    """A label is set too small to read.

    Cannot see: the scale at which the diagram will be shown.

    Options:
        min_size: The smallest font size, in pixels.
    """
    sizes = [
        (owner, min(run.size for run in owner.lettering.runs))
        for owner in labels.owners
        if owner.lettering.runs
    ]
    if not sizes:
        raise NotSupplied("no label's font size is known")
    yield Measured("min_text_size", in_file_units(min(size for _, size in sizes)), of=len(sizes))
    for owner, size in sizes:
        if size < min_size:
            yield Finding(
                f"the label {called(owner)} has text of size {amount(size)}",
                (owner,),
                f"set it in size {amount(min_size)} or more",
                in_file_units({"size": size, "min_size": min_size}),
                box=owner.label_box,
            )
