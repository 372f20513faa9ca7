import json
from hashlib import sha256

import pytest
from hypothesis import assume, given, strategies as st

from helpers import native
from ruleengine import Engine, Paint, Source
from ruleengine.testing import element, link, sketch

SETS, COUNTS = Engine("reconcile"), Engine("reconcile-counts")
NODES = ["source", "adapter", "artifact"]
SUPPLIES, EMITS = ("source", "adapter", "supplies"), ("adapter", "artifact", "emits")


def spelled(edges, **more):
    return [{"source": s, "target": t, "meaning": m, **more} for s, t, m in edges]


def graph(*edges, nodes=NODES, **more):
    cited = spelled(edges, evidence="E1")
    return {"nodes": nodes, "edges": cited, "evidence": {"E1": "ingest.py: load"}, **more}


def drawing(*edges, nodes=NODES, links=(), **elements):
    arrows = (link(s, t, id=f"e{i}", name=m) for i, (s, t, m) in enumerate(edges))
    boxes = {name: (200 * i, 0, 90, 40) for i, name in enumerate(nodes)}
    return sketch(*arrows, *links, **boxes | elements)


def transcription(*edges, **more):
    return {"nodes": NODES, "edges": spelled(edges), "unresolved": [], **more}


def fired(result):
    assert result.status != 2, result
    return sorted(finding.rule for finding in result.findings)


@pytest.mark.parametrize("observe", [drawing, transcription])
@pytest.mark.parametrize(
    ("engine", "edges", "wrong"),
    [
        (SETS, [SUPPLIES, EMITS], {}),
        (
            SETS,
            [SUPPLIES, ("artifact", "adapter", "emits")],
            {"missing-edge": EMITS, "extra-edge": ("artifact", "adapter", "emits")},
        ),
        (
            SETS,
            [SUPPLIES, EMITS, ("source", "artifact", "bypasses")],
            {"extra-edge": ("source", "artifact", "bypasses")},
        ),
        (SETS, [SUPPLIES, SUPPLIES, EMITS], {}),
        (COUNTS, [SUPPLIES, SUPPLIES, EMITS], {"extra-edge": SUPPLIES}),
    ],
)
def test_edges_are_compared_in_both_directions(observe, engine, edges, wrong):
    result = engine.check(observe(*edges), expect=graph(SUPPLIES, EMITS))
    assert {f.rule: tuple(f.evidence["edge"]) for f in result.findings} == wrong
    assert result.reports[0].facts["reconciled"] == result.ok == (not wrong)
    for rule, key in (("missing-edge", "missing_edges"), ("extra-edge", "extra_edges")):
        assert result.reports[0].facts[key] == ([list(wrong[rule])] if rule in wrong else [])


@pytest.mark.parametrize(
    ("drawn", "said"),
    [
        (link("adapter", "source", name="supplies"), "the arrow is reversed"),
        (link("source", "adapter", name="checks"), 'says "checks" where "supplies"'),
        (link("source", "adapter", name="supplies", directed=False), "no one direction"),
    ],
)
def test_both_findings_for_a_near_miss_say_what_differs(drawn, said):
    result = SETS.check(drawing(links=[drawn]), expect=graph(SUPPLIES))
    assert fired(result) == ["extra-edge", "missing-edge"]
    assert all(said in f.message and drawn.id in f.subjects for f in result.findings)


def test_an_undirected_edge_matches_from_either_end():
    expected = graph() | {"edges": spelled([SUPPLIES], evidence="E1", directed=False)}
    line = link("adapter", "source", name="supplies", directed=False)
    assert SETS.check(drawing(links=[line]), expect=expected).ok


@pytest.mark.parametrize(
    ("expected", "pointer"),
    [
        (graph(("source", "cache", "fills")), "/edges/0/target"),
        (graph() | {"edges": [{"source": "source", "target": "adapter"}]}, "/edges/0"),
        (graph() | {"edges": [["source", "adapter"]]}, "/edges/0"),
        (graph() | {"edges": spelled([EMITS])}, "/edges/0"),
        (graph(EMITS, evidence={"E2": "other"}), "/edges/0/evidence"),
        (graph(EMITS, evidence={"E1": " "}), "/edges/0/evidence"),
        (graph(contains=[["source"]]), "/contains/0"),
        (graph(contains=[["source", "cache"]]), "/contains/0/1"),
        (graph(nodes=[]), "/nodes"),
        ({"edges": []}, "/"),
    ],
)
def test_a_malformed_graph_is_refused_with_its_place(expected, pointer):
    result = SETS.check(drawing(), expect=Source("graph.json", json.dumps(expected).encode()))
    assert not result.reports
    assert [(p.path, p.pointer) for p in result.failures] == [("graph.json", pointer)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_graph_may_be_toml_in_any_unicode_form(encoding):
    text = (
        'nodes = ["source", "adapter", {name = "artifact", evidence = "E1"}]\r\nevidence.E1 = "x"'
    )
    report = SETS.check(drawing(), expect=text.encode(encoding)).reports[0]
    assert report.facts["reconciled"]
    assert report.metrics["nodes_without_evidence"][1:] == (2, 3)


def test_the_result_carries_both_hashes_and_marks_a_transcription():
    ours, theirs = (json.dumps(side(EMITS)).encode() for side in (transcription, graph))
    facts = SETS.check(ours, expect=theirs).reports[0].facts
    assert facts["observed"] == {"sha256": sha256(ours).hexdigest(), "method": "transcribed"}
    assert facts["expected"] == {"path": "", "sha256": sha256(theirs).hexdigest(), "sourced": True}


def test_one_file_as_both_sides_is_refused():
    result = SETS.check(transcription(EMITS), expect=transcription(EMITS))
    assert [problem.code for problem in result.failures] == ["graph/same-file"]


def test_a_diagram_reconciles_with_an_unchanged_copy_but_not_with_itself(tmp_path):
    new, old, alias = (tmp_path / f"{name}.json" for name in ("new", "old", "alias"))
    for path in (new, old):
        path.write_bytes(native(drawing(EMITS)))
    alias.hardlink_to(new)
    assert SETS.check(new, expect=old).ok
    assert [problem.code for problem in SETS.check(new, expect=alias).failures] == [
        "graph/same-file"
    ]


def test_the_report_lists_each_kind_of_difference():
    expected = graph(
        SUPPLIES, nodes=["zone", "source", "adapter", "lost"], contains=[["zone", "adapter"]]
    )
    expected["edges"][0]["exception"] = True
    diagram = drawing(SUPPLIES, zone=element(-20, -30, 130, 90, role="container"))
    lists = {
        "missing_nodes": ["lost"],
        "extra_nodes": ["artifact"],
        "missing_containment": [["zone", "adapter"]],
        "extra_containment": [["zone", "source"]],
        "missing_exceptions": [list(SUPPLIES)],
        "extra_exceptions": [],
        "unresolved": [],
    }
    assert SETS.check(diagram, expect=expected).reports[0].facts.items() >= lists.items()


@pytest.mark.parametrize(("directed", "wrong"), [(False, []), (True, ["unresolved-edge"])])
def test_a_plain_line_to_a_note_is_no_edge(directed, wrong):
    note = element(0, 100, 90, 20, role="text", traits=frozenset({"note"}))
    diagram = drawing(links=[link("source", "remark", directed=directed)], remark=note)
    assert fired(SETS.check(diagram, expect=graph())) == wrong


def test_a_transcription_alone_passes_under_no_profile(tmp_path):
    profile = tmp_path / "lax.toml"
    profile.write_text("exclusive = true")
    for engine in (Engine(), Engine(profile)):
        assert [p.code for p in engine.check(transcription(EMITS)).failures] == ["usage/required"]


def test_a_transcription_that_cites_evidence_was_copied():
    result = SETS.check(graph(EMITS, unresolved=[]), expect=graph(EMITS))
    assert [problem.code for problem in result.failures] == ["graph/copied"]


def test_prose_that_uses_the_words_is_no_transcription():
    result = Engine().check(Source("notes.md", b"nodes, edges and unresolved links"))
    assert [problem.code for problem in result.failures] == ["input/not-a-diagram"]


@pytest.mark.parametrize(
    "observed",
    [
        transcription(unresolved=["a smudged arrow"]),
        transcription(unresolved=spelled([SUPPLIES])),
        drawing(links=[link("source", None, (90, 20), (190, 20), name="supplies")]),
        drawing(("source", "dot", "supplies"), dot=element(0, 100, 9, 9, name="")),
    ],
)
def test_an_unresolved_link_matches_nothing_and_prevents_a_pass(observed):
    assert fired(SETS.check(observed, expect=graph())) == ["unresolved-edge"]
    assert "missing-edge" in fired(SETS.check(observed, expect=graph(SUPPLIES)))


def test_text_legends_and_dividers_are_not_part_of_the_graph():
    diagram = drawing(
        links=[link(None, None, (0, 90), (90, 90), directed=False, traits=frozenset({"line"}))],
        title=element(0, 100, 90, 20, role="text"),
        sample=element(0, 200, 90, 20, traits=frozenset({"legend"})),
    )
    assert fired(SETS.check(diagram, expect=graph())) == []


def test_a_port_stands_for_its_host_and_a_label_element_gives_the_meaning():
    diagram = drawing(
        ("port", "adapter", ""),
        port=element(85, 15, 10, 10, name="", role="attachment", host="source"),
        supplies=element(120, 10, 50, 20, role="text", host="e0"),
    )
    assert fired(SETS.check(diagram, expect=graph(SUPPLIES))) == []


def test_a_blank_card_is_named_by_the_text_in_it():
    diagram = drawing(
        SUPPLIES,
        source=element(0, 0, 90, 40, name=""),
        words=element(10, 10, 60, 20, name="source", role="text"),
    )
    assert fired(SETS.check(diagram, expect=graph(SUPPLIES))) == []


def test_a_loose_end_beside_a_node_is_named_but_not_guessed():
    diagram = drawing(links=[link("source", None, (90, 20), (198, 20), name="supplies")])
    result = SETS.check(diagram, expect=graph(SUPPLIES))
    assert fired(result) == ["missing-edge", "unresolved-edge"]
    assert any('near "adapter" but not attached' in f.message for f in result.findings)


def test_line_breaks_do_not_change_a_name_but_letter_case_does():
    diagram = sketch(a=element(0, 0, 90, 40, name="Cafe\u0301\nbar"))
    assert fired(SETS.check(diagram, expect=graph(nodes=["Café bar"]))) == []
    assert fired(SETS.check(diagram, expect=graph(nodes=["café bar"]))) == [
        "extra-node",
        "missing-node",
    ]


def test_repeated_nodes_matter_only_in_count_mode():
    diagram = drawing(twin=element(0, 100, 90, 40, name="source"))
    assert fired(SETS.check(diagram, expect=graph())) == []
    assert fired(COUNTS.check(diagram, expect=graph())) == ["extra-node"]


@pytest.mark.parametrize(
    ("stated", "wrong"),
    [
        ({}, 0),
        ({"contains": [["zone", "source"]]}, 0),
        ({"contains": []}, 1),
        ({"contains": [["zone", "adapter"]]}, 2),
    ],
)
def test_containment_is_compared_when_it_is_stated(stated, wrong):
    diagram = sketch(
        zone=element(-20, -30, 130, 90, role="container"),
        source=(0, 0, 90, 40),
        adapter=(200, 0, 90, 40),
    )
    expected = graph(nodes=["zone", "source", "adapter"], **stated)
    assert fired(SETS.check(diagram, expect=expected)) == ["containment-mismatch"] * wrong


@pytest.mark.parametrize(("dashed", "wrong"), [({1}, 0), (set(), 1), ({0, 1}, 1), ({0}, 2)])
def test_an_exception_branch_is_a_dashed_line(dashed, wrong):
    expected = graph(SUPPLIES, EMITS)
    expected["edges"][1]["exception"] = True
    links = [
        link(s, t, name=m, paint=Paint(dashed=i in dashed))
        for i, (s, t, m) in enumerate([SUPPLIES, EMITS])
    ]
    result = SETS.check(drawing(links=links), expect=expected)
    assert fired(result) == ["exception-mismatch"] * wrong


def test_a_diagram_serves_as_an_unsourced_expected_side():
    elements = [{"id": n, "name": n, "box": [200 * i, 0, 90, 40]} for i, n in enumerate(NODES)]
    links = [{"id": "e", "source": "adapter", "target": "artifact", "name": "emits"}]
    expected = {"version": 1, "diagrams": [{"elements": elements, "links": links}]}
    result = SETS.check(drawing(EMITS), expect=expected)
    assert result.ok
    assert result.reports[0].facts["expected"]["sourced"] is False
    assert fired(SETS.check(drawing(), expect=expected)) == ["missing-edge"]


an_edge = st.tuples(st.sampled_from(NODES), st.sampled_from(NODES), st.sampled_from(["", "a", "b"]))


@given(st.lists(an_edge, max_size=12))
def test_a_diagram_reconciles_with_its_own_graph(edges):
    for engine in (SETS, COUNTS):
        assert engine.check(drawing(*edges), expect=graph(*reversed(edges))).ok


@given(st.lists(an_edge, max_size=12), an_edge)
def test_in_count_mode_one_added_dropped_or_reversed_edge_is_caught(edges, edge):
    source, target, meaning = edge
    assume(source != target)
    expected = graph(*edges, edge)
    for drawn, wrong in (
        ([edge, edge], ["extra-edge"]),
        ([], ["missing-edge"]),
        ([(target, source, meaning)], ["extra-edge", "missing-edge"]),
    ):
        assert fired(COUNTS.check(drawing(*edges, *drawn), expect=expected)) == wrong
