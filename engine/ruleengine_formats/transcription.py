"""A transcription: the graph that someone read off a picture, for reconciliation."""

from attrs import evolve

from ruleengine import Diagram, NotADiagram, Refused, RuleSettings, Source
from ruleengine.graphs.written import load_graph

_NOT_ONE = 'a transcription needs "nodes" and "unresolved", which may be an empty list'
_UNREAD = {"geometry": "a transcription records no geometry"}
# This rule refuses a transcription that comes without an expected graph, so no profile may skip it.
_SETTINGS = {"missing-node": RuleSettings(enabled=True)}


def read(source: Source) -> list[Diagram]:
    try:
        document = source.document()
    except Refused:
        if source.path.lower().endswith((".json", ".toml")) and source.mentions("unresolved"):
            raise
        raise NotADiagram(_NOT_ONE) from None
    if not {"nodes", "unresolved"} <= document.keys():
        raise NotADiagram(_NOT_ONE)
    diagram = load_graph(document, sourced=False)
    return [evolve(diagram, name="Transcription", unread=_UNREAD, settings=_SETTINGS)]
