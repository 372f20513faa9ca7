import json
from hashlib import sha256

import pytest
from attrs import evolve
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
    ("drawn", "said", "wrong"),
    [
        (link("adapter", "source", name="supplies"), "the arrow is reversed", ["extra-edge"]),
        (link("source", "adapter", name="checks"), 'says "checks" where "supplies"', []),
        (link("source", "adapter", name="supplies", directed=False), "no one direction", []),
    ],
)
def test_a_near_miss_says_what_differs_and_stays_in_both_lists(drawn, said, wrong):
    result = SETS.check(drawing(links=[drawn]), expect=graph(SUPPLIES))
    assert fired(result) == [*wrong, "missing-edge"]
    assert all(said in f.message and drawn.id in f.subjects for f in result.findings)
    assert all(result.reports[0].facts[key] for key in ("missing_edges", "extra_edges"))


BOTH_WAYS = SUPPLIES, ("adapter", "source", "supplies")


def line(heads):
    ends = {"source_head": heads, "target_head": heads}
    return link("adapter", "source", name="supplies", directed=False, **ends)


@pytest.mark.parametrize("engine", [SETS, COUNTS])
def test_two_heads_are_two_opposite_edges_and_no_head_is_not(engine):
    assert engine.check(drawing(links=[line("filled")]), expect=graph(*BOTH_WAYS)).ok
    (finding,) = engine.check(drawing(links=[line("none")]), expect=graph(*BOTH_WAYS)).findings
    assert finding.message.endswith("the link has no head")
    assert finding.correction == "give it a head at each end"


def test_two_heads_do_not_pass_for_one():
    (finding,) = SETS.check(drawing(links=[line("filled")]), expect=graph(SUPPLIES)).findings
    assert "the link has two heads" in finding.message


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
        (graph(nodes=[{"name": "a", "inside": "b"}]), "/nodes/0/inside"),
        (graph(nodes=[{"name": "a", "kind": "b"}]), "/nodes/0"),
        (graph(nodes=["a", {"name": "b", "key": "a"}]), "/nodes/1"),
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


@pytest.mark.parametrize(("directed", "wrong"), [(False, []), (True, ["extra-edge", "extra-node"])])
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
        drawing(links=[link("source", None, (90, 20), (120, 20), name="supplies")]),
        drawing(links=[link("source", None, (90, 20), (180, 20), (180, 35), name="supplies")]),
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


def test_an_arrow_that_touches_a_node_is_joined_to_it():
    diagram = drawing(links=[link(None, None, (92, 20), (192, 20), name="supplies")])
    assert fired(SETS.check(diagram, expect=graph(SUPPLIES))) == []


def test_line_breaks_do_not_change_a_name_but_letter_case_does():
    diagram = sketch(a=element(0, 0, 90, 40, name="Cafe\u0301\nbar"))
    assert fired(SETS.check(diagram, expect=graph(nodes=["Café bar"]))) == []
    assert fired(SETS.check(diagram, expect=graph(nodes=["café bar"]))) == ["missing-node"]


@pytest.mark.parametrize("written", ["api gateway auth", "API Gateway", "API Gatewya auth"])
def test_a_slip_in_a_name_is_one_finding_with_the_nearest_name(written):
    diagram = drawing(
        ("source", "gate", "calls"), gate=element(0, 100, 90, 40, name="API Gateway\nauth")
    )
    result = SETS.check(
        diagram, expect=graph(("source", written, "calls"), nodes=[*NODES, written])
    )
    assert [f.evidence["nearest"] for f in result.findings] == ["API Gateway auth"]
    facts = result.reports[0].facts
    assert (facts["missing_nodes"], facts["extra_nodes"]) == ([written], ["API Gateway auth"])


def environments(test_uses):
    cells = {}
    for y, zone in ((0, "Prod"), (200, "Test")):
        cells[zone] = element(0, y, 400, 100, role="container")
        cells[f"{zone}-app"] = element(20, y + 40, 100, 40, name="App")
        cells[f"{zone}-db"] = element(280, y + 40, 100, 40, name="DB")
    return sketch(link("Prod-app", "Prod-db"), link("Test-app", f"{test_uses}-db"), **cells)


PLACES = [(zone, name) for zone in ("Prod", "Test") for name in ("App", "DB")]
OWN_DATABASES = ("Prod/App", "Prod/DB", ""), ("Test/App", "Test/DB", "")


@pytest.mark.parametrize(
    "stated",
    [
        {"nodes": ["Prod", "Test", *({"name": n, "inside": zone} for zone, n in PLACES)]},
        {"nodes": ["Prod", "Test", "App", "DB"], "contains": PLACES},
    ],
)
def test_a_container_tells_namesakes_apart(stated):
    expected = graph(*OWN_DATABASES, **stated)
    assert SETS.check(environments("Test"), expect=expected).ok
    facts = SETS.check(environments("Prod"), expect=expected).reports[0].facts
    assert facts["missing_edges"] == [["Test/App", "Test/DB", ""]]
    assert facts["extra_edges"] == [["Test/App", "Prod/DB", ""]]


@pytest.mark.parametrize("engine", [SETS, COUNTS])
@pytest.mark.parametrize("uses", ["Prod", "Test"])
@pytest.mark.parametrize("more", [{}, {"contains": PLACES}])
@pytest.mark.parametrize("times", [1, 2])
def test_a_graph_that_stays_ambiguous_is_never_reconciled(engine, uses, more, times):
    nodes = ["Prod", "Test", *["App", "DB"] * times]
    expected = graph(*[("App", "DB", "")] * 2, nodes=nodes, **more)
    facts = engine.check(environments(uses), expect=expected).reports[0].facts
    assert (facts["reconciled"], facts["ambiguous_nodes"]) == (False, ["App", "DB"])


def test_a_wrong_arrow_among_namesakes_is_caught_against_another_diagram():
    last = native(environments("Test"))
    assert SETS.check(environments("Test"), expect=last).ok
    assert fired(SETS.check(environments("Prod"), expect=last)) == ["extra-edge", "missing-edge"]


def flow(*edges):
    gate = {"name": "", "kind": "gateway", "shape": "diamond"}
    marks = {name: element(200 * n, 100, 40, 40, **gate) for n, name in enumerate(("g1", "g2"))}
    return drawing(*edges, **marks, dot=element(0, 200, 14, 14, name="", shape="ellipse"))


FORK = (
    *(("dot", "source", ""), ("source", "g1", ""), ("g1", "adapter", "yes")),
    *(("g1", "g2", "no"), ("adapter", "g2", ""), ("g2", "artifact", "")),
)


@pytest.mark.parametrize(
    "expected",
    [
        graph(*FORK, nodes=[*NODES, {"id": "dot"}, {"id": "g1"}, "g2"]),
        graph(
            *FORK,
            nodes=[
                *NODES,
                {"kind": "start", "key": "dot"},
                *({"kind": "gateway", "key": key} for key in ("g2", "g1")),
            ],
        ),
        graph(
            ("source", "adapter", "yes"), ("source", "artifact", "no"), ("adapter", "artifact", "")
        ),
    ],
)
def test_what_has_no_name_goes_by_its_id_or_kind_or_is_passed_through(expected):
    assert fired(SETS.check(flow(*FORK), expect=expected)) == []
    for row, (source, target, meaning) in list(enumerate(FORK))[1:]:
        others = FORK[:row] + FORK[row + 1 :]
        assert not SETS.check(flow(*others), expect=expected).ok
        assert not SETS.check(flow(*others, (target, source, meaning)), expect=expected).ok


def test_a_start_that_is_left_out_is_said_to_be_unjudged_and_keeps_its_label():
    report = SETS.check(flow(FORK[0]), expect=graph()).reports[0]
    assert report.facts["reconciled"]
    assert any("leaves out the start" in each.reason for each in report.not_run)
    assert not SETS.check(flow(("dot", "source", "opens")), expect=graph()).ok


def test_a_pill_between_two_links_is_the_label_of_one_edge_unless_it_is_listed():
    pill = element(120, 12, 50, 16, name="supplies", traits=frozenset({"pill"}))
    diagram = drawing(links=[link("source", "p", directed=False), link("p", "adapter")], p=pill)
    assert fired(SETS.check(diagram, expect=graph(SUPPLIES))) == []
    assert "extra-edge" in fired(SETS.check(diagram, expect=graph(nodes=[*NODES, "supplies"])))


def test_a_container_with_a_logo_takes_the_one_name_that_is_left_and_says_so():
    diagram = drawing(
        zone=element(-20, -60, 600, 130, name="", role="container"),
        logo=element(-10, -50, 70, 20, name="", role="decoration", traits=frozenset({"icon"})),
    )
    report = SETS.check(diagram, expect=graph(nodes=[*NODES, "Cloud"])).reports[0]
    assert report.facts["reconciled"]
    assert any("a picture cannot be read" in each.reason for each in report.not_run)
    assert not SETS.check(diagram, expect=graph(nodes=[*NODES, "Cloud", "lost"])).ok
    assert not SETS.check(diagram, expect=graph(("source", "lost", ""), nodes=[*NODES, "lost"])).ok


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


@pytest.mark.parametrize("node", [{"name": "GitLab"}, {"kind": "icon"}])
def test_a_blank_icon_goes_by_its_kind_or_by_what_the_reader_knows_it_for(node):
    icon = element(0, 200, 60, 60, name="", traits=frozenset({"icon"}))
    expected = graph(("git", "source", "pushes"), nodes=["source", node | {"key": "git"}])
    for edge, passes in ((("i", "source", "pushes"), True), (("source", "i", "pushes"), False)):
        assert SETS.check(drawing(edge, nodes=["source"], i=icon), expect=expected).ok == passes


def test_a_name_matches_wherever_its_lines_were_broken():
    drawn = sketch(a=element(0, 0, 90, 40, name="ExternalSystems"))
    assert SETS.check(drawn, expect=graph(nodes=["External Systems"])).ok


def test_a_legend_is_no_node_in_a_format_that_states_its_roles():
    legend = {"凡例": element(0, 200, 200, 100, role="container"), "step": (20, 240, 90, 40)}
    drawn = evolve(drawing(SUPPLIES, EMITS, **legend), unstated=frozenset())
    assert SETS.check(drawn, expect=graph(SUPPLIES, EMITS)).ok
