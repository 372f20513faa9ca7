from attrs import evolve
from output_samples import save, tidy

from ruleengine import Paint
from ruleengine.output.description import describe
from ruleengine.testing import element, link, sketch

SHOP = sketch(
    link("Shop", "Bank", name="pays"),
    link("Shop", "copy", directed=False),
    link("Bank", "Shop", name="declines", paint=Paint(dashed=True)),
    link("Bank", None, name="reports"),
    {"name": "Checkout"},
    Cloud=element(-20, -30, 400, 90, role="container"),
    Shop=element(0, 0, 90, 40, kind="task"),
    Bank=(200, 0, 90, 40),
    copy=element(0, 200, 90, 40, name="Bank"),
    Draft=element(0, 300, 90, 20, role="text"),
    Money=element(0, 400, 90, 20, traits=frozenset({"legend"})),
    blob=element(0, 500, 9, 9, name="", role="decoration"),
    unseen=element(0, 600, 9, 9, drawn=False),
)


def test_the_description_states_all_that_is_drawn():
    assert describe(SHOP).splitlines() == [
        'Diagram "Checkout" has 4 nodes and 4 connections.',
        "",
        "Nodes, 4:",
        '  "Bank" number 1.',
        '  "Bank" number 2.',
        '  "Cloud".',
        '  "Shop", of the kind task.',
        "",
        "Containers, 1:",
        '  "Cloud" contains "Bank" number 1 and "Shop".',
        "",
        "Connections, 2:",
        '  Between "Bank" number 2 and "Shop", in no one direction.',
        '  From "Shop" to "Bank" number 1, labelled "pays".',
        "",
        "Exception branches or dashed connections, 1:",
        '  From "Bank" number 1 to "Shop", labelled "declines".',
        "",
        "Uncertain connections, 1:",
        '  From "Bank" number 1 to something unknown, labelled "reports": its end touches nothing.',
        "",
        "Legend, 1:",
        '  "Money".',
        "",
        "Other text, 1:",
        '  "Draft".',
        "",
        "Not described: 1 shape with no name.",
    ]


def test_the_order_in_the_file_does_not_change_the_description():
    shuffled = evolve(SHOP, elements=SHOP.elements[::-1], links=SHOP.links[::-1])
    assert describe(shuffled) == describe(SHOP)


def test_descriptions_name_their_files_only_if_there_are_several(command):
    save("a.json", tidy(), tidy())
    assert command("inspect")[1].startswith("The diagram has")
    save("b.json", tidy())
    assert '\nIn the file "b.json":\nThe diagram has' in command("inspect")[1]


def test_a_label_cannot_steer_the_terminal():
    assert "\x1b" not in describe(sketch(a=element(0, 0, 9, 9, name="\x1b[2Jgone")))


def test_cycles_of_parents_and_hosts_end():
    diagram = sketch(
        link("a", "c"),
        a=element(0, 0, 9, 9, name="", parent="b", host="b"),
        b=element(0, 0, 9, 9, name="", parent="a", host="a"),
        c=element(0, 0, 9, 9, parent="a"),
    )
    assert 'From the unnamed rectangle to "c".' in describe(diagram)


def test_a_note_is_told_with_what_it_is_tied_to():
    note = element(0, 100, 90, 20, role="text", traits=frozenset({"note"}))
    diagram = sketch(link("Slow", "Shop", directed=False), Shop=(0, 0, 90, 40), Slow=note)
    assert '"Slow", on "Shop".' in describe(diagram)
