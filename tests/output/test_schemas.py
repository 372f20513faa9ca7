import json
import tomllib
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator
from output_samples import crossed, save, tidy

from helpers import EXAMPLES
from ruleengine import Refused
from ruleengine.reading import load_groupings
from tools.schemas import FOLDER, schemas


def validator(name):
    schema = json.loads((FOLDER / f"{name}.schema.json").read_bytes())
    Draft202012Validator.check_schema(schema)
    return Draft202012Validator(schema)


def test_the_published_schemas_are_current():
    published = {file.name: file.read_text("utf-8") for file in FOLDER.iterdir()}
    assert published == schemas(), "run python tests/tools/schemas.py"


def test_a_real_report_fits_and_each_of_its_keys_is_described(command):
    save("a.json", crossed(), crossed({"name": "Mended"}))
    command("run", "--write-baseline", "old.toml")
    save("a.json", crossed(), tidy())
    Path("broken.drawio").write_text("<mxfile>")
    arguments = "--format", "json", "--baseline", "old.toml", "--profile", "executive"
    result = json.loads(command("run", ".", EXAMPLES, *arguments)[1])
    report = validator("report")
    report.validate(result)
    assert all(result[key] for key in ("failures", "unneeded"))
    assert set(result) == set(report.schema["properties"])
    assert list(result["reports"][0]) == report.schema["$defs"]["Report"]["required"]


def test_what_inspect_prints_fits(command):
    save("a.json", crossed())
    printed = json.loads(command("inspect", ".", EXAMPLES, "--format", "json")[1])
    validator("diagram").validate(printed)
    assert len(printed["diagrams"]) > 1


@pytest.mark.parametrize(
    "change",
    [{}, {"name": None}, {"ref": 3}, {"box": None}, {"traits": ["icon"]}, {"name": 3}, {"nmae": ""},
     {"box": [0, 0, 1]}, {"box": [0, 0, -1, 1]}, {"role": "king"}, {"paint": {"dashed": "no"}}],
)  # fmt: skip
def test_the_schema_and_the_reader_agree(engine, change):
    data = {"version": 1, "diagrams": [{"elements": [{"id": "a", "box": [0, 0, 9, 9]} | change]}]}
    assert validator("diagram").is_valid(data) == (not engine.check(data).failures)


def test_the_shipped_profiles_fit_and_a_misspelt_key_does_not(engine):
    profile = validator("profile")
    for file in engine.registry.profiles.values():
        profile.validate(tomllib.loads(file.read_text("utf-8")))
    assert not profile.is_valid({"rules": {"pitch": {"enabeld": False}}})


def test_groupings_fit_as_they_load():
    good = {"rows": [["a", 2]], "roles": {"r": ["a"]}, "rings": [{"hub": 1, "items": ["a"]}]}
    bad = {"rings": [{"items": ["a"]}]}
    assert [validator("groupings").is_valid(data) for data in (good, bad)] == [True, False]
    assert load_groupings(good).rows == (("a", "2"),)
    with pytest.raises(Refused):
        load_groupings(bad)
