"""The `[define]` table of a profile or of the settings: a rule that is written in TOML."""

from typing import Literal

from attrs import field, frozen

from .._model import Severity

Subject = Literal["element", "link", "diagram"]


def _says_something(_: object, __: object, message: str) -> None:
    if not message.strip():
        raise ValueError("a rule needs a message")


@frozen
class Definition:
    each: Subject
    require: str
    message: str = field(validator=_says_something)
    where: str = ""
    description: str = ""
    severity: Severity = "error"
    correction: str = ""
    fires: tuple[str, ...] = ()
    quiet: tuple[str, ...] = ()
    file: str = field(default="", metadata={"stored": False})
    """Where it was written. The paths of its examples count from that file's folder."""
