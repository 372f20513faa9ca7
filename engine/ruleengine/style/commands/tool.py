"""`compare` as a tool of the server for agents."""

from collections.abc import Sequence
from typing import Any

from ..._registry import Registry


def compare(
    registry: Registry,
    path: str = "",
    content: str = "",
    references: Sequence[str] = (),
    profile: str = "",
    limit: int = 3,
) -> dict[str, Any]:
    """Score the likeness of a diagram (`path` or `content`) to references, out of 100.

    `references` are files or folders; by default the bundled templates. The best come first.
    """
    from ...files.allowed_folders import confined_to
    from ...server.answers import truncated
    from ...server.arguments import opened
    from ..likeness.library import Library
    from ..likeness.templates import BUNDLED

    engine, source = opened(registry, path, content, profile)
    if references:
        library = Library(*references, engine=engine)
    else:
        with confined_to([BUNDLED.resolve()]):
            library = Library(engine=engine)
    ranking = [
        {"reference": t.path if references else t.name, "score": got.score, "diffs": got.diffs}
        for t, got in library.rank(source)
    ]
    failures = [str(problem) for problem in library.failures]
    return truncated("ranking", ranking, limit) | truncated("failures", failures, limit)
