import pytest
from ea_models import connector, errors, line, placed, repository

INTAKE, BILLING = placed(1, "Intake", (0, 0, 100, 60)), placed(2, "Billing", (400, 0, 100, 60))
LINKED = (INTAKE, BILLING, connector(9, 1, 2))


def only(engine, *parts, **diagram):
    (found,) = engine.read(repository(*parts, **diagram))
    return found


@pytest.mark.parametrize(
    ("box", "expected"),
    [
        ((200, 200, 100, 60), []),
        ((450, 40, 100, 60), [("overlap", "2", "3")]),
        ((200, 5, 100, 60), [("link-through-element", "3", "9")]),
    ],
)
def test_a_box_moved_onto_another_or_onto_a_link_is_found(engine, box, expected):
    assert errors(engine.check(repository(*LINKED, line(9), placed(3, "Audit", box)))) == expected


def test_a_placement_is_read_with_its_fill_order_and_stereotype(engine):
    stereotype = {"Name": "Stereotypes", "Client": "{1}", "Description": "@STEREO;Name=block;"}
    first = placed(1, "Pump", (10, 20, 90, 70), style=" DUID=1;BCol=10092287;", ea_guid="{1}")
    diagram = only(engine, first, BILLING, [("t_xref", stereotype)], cx=850, cy=1098)
    pump, billing = diagram.elements
    assert (diagram.id, diagram.canvas) == ("EAID_AB_12", (850, 1098))
    assert (pump.box, pump.paint.fill) == ((10, 20, 90, 70), "#FFFE99")
    assert pump.properties == {"stereotype": "block"}
    assert pump.order > billing.order


def test_a_note_shows_its_text_and_an_alias_may_replace_a_name(engine):
    note = placed(1, None, (0, 0, 90, 50), "Note", Note="<b>Fees</b> &amp; dues")
    aliased = placed(2, "Billing", (400, 0, 100, 60), Alias="Invoices")
    diagram = only(engine, note, aliased, PDATA="UseAlias=1;")
    assert [element.name for element in diagram.elements] == ["Fees & dues", "Invoices"]


@pytest.mark.parametrize(
    ("columns", "routing", "points"),
    [
        ({}, "Custom", ((100, 30), (400, 30))),
        ({"Geometry": "SX=0;SY=10;EY=10;$LLB=;"}, "Custom", ((100, 20), (400, 20))),
        ({"Style": "Mode=1;", "Path": "250:-300;"}, "Direct", ((100, 30), (400, 30))),
        (
            {"Style": "Mode=3;TREE=OS;", "Path": "60:-200;440:-200;"},
            "OrthogonalSquare",
            ((60, 60), (60, 200), (440, 200), (440, 60)),
        ),
        (
            {"Style": "Mode=3;LSP=050B;LEP=050L;", "Path": "250:-200;"},
            "Custom",
            ((50, 60), (250, 200), (400, 30)),
        ),
        ({"Style": "Mode=8;", "Path": "250:-300;"}, "Bezier", ()),
    ],
)
def test_a_route_is_estimated_from_anchors_and_bends(engine, columns, routing, points):
    (link,) = only(engine, *LINKED, line(9, **columns)).links
    assert (link.routing, link.points) == (routing, points)
    assert link.route_error > 0


def test_a_link_may_be_implied_hidden_or_reversed_and_stale_rows_are_skipped(engine):
    back = connector(11, 1, 2, Direction="Destination -> Source")
    rows = line(10, Hidden=-1), line(11), line(11), line(77)
    implied, hidden, turned = only(engine, *LINKED, connector(10, 1, 2), back, *rows).links
    assert (implied.stored, implied.routing, implied.directed) == (False, None, False)
    assert not hidden.drawn
    assert (turned.source, turned.directed, turned.points[0]) == ("2", True, (400, 30))


@pytest.mark.parametrize(
    ("kind", "columns", "name"),
    [
        ("ControlFlow", {"PDATA2": "paid"}, "[paid]"),
        ("StateFlow", {"PDATA1": "pay", "PDATA2": "due", "PDATA3": "file"}, "pay [due] /file"),
        ("StateFlow", {"Name": "settle", "PDATA2": "due"}, "settle"),
        ("Association", {"PDATA1": "17"}, ""),
    ],
)
def test_a_flow_with_no_name_is_labelled_by_its_guard(engine, kind, columns, name):
    (link,) = only(engine, INTAKE, BILLING, connector(9, 1, 2, kind, **columns)).links
    assert link.name == name


@pytest.mark.parametrize(("kind", "warns"), [("Logical", True), ("Activity", False)])
def test_an_activity_need_not_label_every_flow(engine, kind, warns):
    guarded = connector(8, 2, 1, "ControlFlow", PDATA2="paid")
    result = engine.check(repository(*LINKED, guarded, line(8), line(9), Diagram_Type=kind))
    assert ("missing-connector-labels" in {finding.rule for finding in result.findings}) == warns


def test_links_between_attributes_are_not_taken_to_lie_on_each_other(engine):
    mappings = (connector(n, 1, 2, StyleEx=f"LFSP={{{n}}}R;LFEP={{{n}0}}L;") for n in (8, 9))
    assert engine.check(repository(INTAKE, BILLING, *mappings)).findings == []


def test_instances_with_no_name_go_by_their_type_and_are_solid(engine):
    parts = (
        placed(1, "Pump", (0, 0, 100, 60), ea_guid="{1}"),
        placed(2, None, (300, 0, 100, 60), "Object", Classifier_guid="{1}"),
        placed(3, None, (350, 30, 100, 60), "Part", PDATA1="{1}"),
    )
    assert [element.name for element in only(engine, *parts).elements] == ["Pump", ":Pump", ":Pump"]
    assert errors(engine.check(repository(*parts))) == [("overlap", "2", "3")]


@pytest.mark.parametrize(("style", "expected"), [("", []), ("UCRect=1;", [("overlap", "1", "2")])])
def test_a_use_case_in_rectangle_notation_has_corners(engine, style, expected):
    order = placed(1, "Order", (0, 0, 200, 100), "UseCase", style)
    assert errors(engine.check(repository(order, placed(2, "Pay", (185, 88, 100, 60))))) == expected


def test_the_stand_in_for_a_connector_is_no_obstacle(engine):
    proxy = placed(3, "ProxyConnector", (230, 5, 40, 40), "ProxyConnector")
    assert errors(engine.check(repository(*LINKED, proxy))) == []


def test_a_port_may_cross_its_owner_and_its_owners_owner(engine):
    parts = (
        placed(1, "in", (293, 100, 15, 15), "Port", ParentID=2),
        placed(2, "Pump", (100, 50, 200, 100), "Part", ParentID=3),
        placed(3, "Plant", (0, 0, 300, 300)),
    )
    assert only(engine, *parts).elements[0].host == "2"
    assert errors(engine.check(repository(*parts))) == []


def test_a_link_may_cross_a_package_only_if_it_holds_something(engine):
    package = placed(4, "Fees", (150, 0, 200, 200), "Package")
    member = placed(3, "Tariff", (170, 100, 100, 60))
    assert errors(engine.check(repository(*LINKED, package))) == [
        ("link-through-element", "4", "9")
    ]
    assert errors(engine.check(repository(*LINKED, package, member))) == []


def test_an_owned_class_may_stand_beside_its_owner(engine):
    nested = placed(2, "Entry", (400, 0, 100, 60), ParentID=1)
    assert errors(engine.check(repository(INTAKE, nested))) == []


@pytest.mark.parametrize("margin", [50, 80])
def test_messages_and_fragments_cross_lifelines_but_heads_may_not_overlap(engine, margin):
    def sequence(middle):
        ends = {"PtStartX": 45, "PtStartY": -200, "PtEndX": 445, "PtEndY": -200}
        return repository(
            placed(1, "Clerk", (0, margin, 90, 400), "Actor"),
            placed(2, "Desk", (middle, margin, 90, 400), "Sequence"),
            placed(3, "Ledger", (400, margin, 90, 400), "Sequence"),
            placed(4, "retry", (20, 150, 440, 100), "InteractionFragment"),
            placed(5, "Pay", (20, 300, 440, 60), "InteractionOccurrence"),
            connector(8, 1, 3, "Sequence", DiagramID=1, **ends),
            connector(9, 1, 2, "Sequence", DiagramID=2, **ends),
            Diagram_Type="Sequence",
        )

    (message,) = engine.read(sequence(200))[0].links
    assert message.points == ((45, 200), (445, 200))
    assert errors(engine.check(sequence(200))) == []
    assert errors(engine.check(sequence(360))) == [("overlap", "2", "3")]


def test_a_file_in_write_ahead_mode_is_read_and_left_as_it_was(engine, tmp_path):
    data = repository(INTAKE)
    data = data[:18] + b"\2\2" + data[20:]
    (path := tmp_path / "model.QEA").write_bytes(data)
    assert engine.check(path).ok
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [data]


@pytest.mark.parametrize("suffix", ["-journal", "-wal"])
def test_a_model_that_is_open_is_refused(engine, tmp_path, suffix):
    (path := tmp_path / "model.qea").write_bytes(repository(INTAKE))
    (tmp_path / f"model.qea{suffix}").touch()
    assert engine.check(path).ok  # An empty one holds no change.
    (tmp_path / f"model.qea{suffix}").write_bytes(b"a page")
    assert [problem.code for problem in engine.check(path).failures] == ["input/ea-open"]


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n", "lfs-pointer"),
        (b"\0\1\0\0Standard Jet DB\0", "ea-access"),
        (b"BEGIN TRANSACTION;\nCREATE TABLE t_diagramobjects (a);", "sql-dump"),
        (b"", "not-a-diagram"),
        (repository(INTAKE)[:5000], "ea-damaged"),
        (repository(INTAKE)[:-9], "ea-damaged"),
        (repository(sql="DROP TABLE t_xref; CREATE VIEW t_xref AS SELECT 1"), "ea-damaged"),
    ],
    ids=["lfs", "access", "dump", "empty", "cut-short", "cut-in-its-last-page", "view"],
)
def test_what_is_not_a_repository_is_named(engine, tmp_path, data, code):
    (path := tmp_path / "model.qea").write_bytes(data)
    assert [problem.code for problem in engine.check(path).failures] == [f"input/{code}"]


def test_bad_numbers_are_refused_together(engine):
    spoil = "UPDATE t_diagramobjects SET RectLeft = 1e30 WHERE Object_ID = 2"
    failures = engine.check(repository(*LINKED, line(9, Path="nan:1;"), sql=spoil)).failures
    assert [problem.pointer for problem in failures] == [
        "/t_diagramobjects (Diagram_ID: 1, Object_ID: 2)",
        "/t_diagramlinks (DiagramID: 1, ConnectorID: 9)",
    ]


@pytest.mark.parametrize(
    ("kind", "columns", "heads"),
    [
        ("Generalization", {}, ("none", "hollow-triangle")),
        ("Aggregation", {"DestIsAggregate": 2}, ("none", "filled-diamond")),
        ("Association", {"Direction": "Destination -> Source"}, ("none", "open")),
        ("Association", {"Direction": "Bi-Directional"}, ("open", "open")),
    ],
)
def test_a_connector_has_the_heads_that_uml_gives_it(engine, kind, columns, heads):
    (link,) = only(engine, INTAKE, BILLING, connector(9, 1, 2, kind, **columns)).links
    assert (link.source_head, link.target_head) == heads
