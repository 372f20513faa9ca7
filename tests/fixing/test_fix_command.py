import errno
import io
import json
import os
import shutil
import subprocess
import sys

import pytest
from hypothesis import assume, given, settings, strategies as st
from spoiled import OVERLAP, node

from drawio.drawio_files import model
from ruleengine import Refused, Source, fix
from ruleengine.files import saving
from ruleengine.fixing import loop, patches

posix = pytest.mark.skipif(os.name != "posix", reason="needs modes, links and resource limits")


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / "a.drawio").write_text(OVERLAP)
    return path


def test_it_says_what_it_mended_and_exits_as_run_then_would(command, file):
    status, out, _ = command("fix", file.name)
    assert status == 0
    assert 'a.drawio: mended[overlap] "a" and "b" overlap' in out
    assert command("run")[0] == 0


def test_json_has_the_edits_and_says_why_a_finding_remains(command, file):
    file.write_text(model(node("a", 0, 0), node("b", 80, 20), node("lost", 0, 300, parent="x")))
    status, out, _ = command("fix", "--format", "json")
    (report,) = json.loads(out)["reports"]
    assert status == 1
    assert [edit["edit"] for edit in report["fix"]["edits"]] == ["Move"]
    assert [(f["rule"], f["remains"]) for f in report["findings"]] == [
        ("broken-parent", "it has no automatic repair")
    ]


def test_diff_prints_only_a_patch_and_writes_nothing(command, file):
    _, out, err = command("fix", "--diff", file.name)
    assert out.startswith("--- a.drawio\n+++ a.drawio\n@@")
    assert "Would mend 1 finding" in err
    assert file.read_text() == OVERLAP


def test_standard_input_goes_to_standard_output(command, engine, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(OVERLAP.encode())))
    status, out, _ = command("fix", "-")
    assert status == 0
    assert engine.check(out.encode()).ok


def test_a_file_with_nothing_to_mend_is_not_touched(command, file):
    command("fix")
    before = file.stat()
    command("fix")
    assert (file.stat().st_ino, file.stat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)


@posix
def test_the_mode_and_a_symbolic_link_are_kept(command, file, tmp_path):
    file.chmod(0o640)
    (link := tmp_path / "link.drawio").symlink_to(file.name)
    assert command("fix", link)[0] == 0
    assert link.is_symlink()
    assert file.read_text() != OVERLAP
    assert file.stat().st_mode & 0o777 == 0o640


def test_extended_attributes_are_kept_and_the_time_is_new(command, file):
    try:
        os.setxattr(file, "user.tag", b"reviewed")
    except (AttributeError, OSError):
        pytest.skip("needs extended attributes")
    os.utime(file, (0, 0))
    command("fix")
    assert os.getxattr(file, "user.tag") == b"reviewed"
    assert file.stat().st_mtime > 0


@posix
def test_the_group_is_kept_by_one_who_may_not_keep_the_owner(file, monkeypatch):
    groups = []

    def chown(path, user, group):
        if user != -1:
            raise PermissionError
        groups.append(group)

    monkeypatch.setattr(os, "chown", chown)
    saving.replace(Source.of(file), b"mended")
    assert (groups, file.read_bytes()) == ([file.stat().st_gid], b"mended")


def test_a_read_only_file_is_not_replaced(command, file):
    file.chmod(0o444)
    status, _, err = command("fix")
    assert (status, file.read_text()) == (2, OVERLAP)
    assert "read-only" in err


def test_a_file_that_changed_meanwhile_is_not_overwritten(command, file, monkeypatch):
    def correct_while_someone_saves(*arguments, correct=loop.correct):
        file.write_text("newer")
        return correct(*arguments)

    monkeypatch.setattr(loop, "correct", correct_while_someone_saves)
    status, out, err = command("fix")
    assert (status, file.read_text()) == (2, "newer")
    assert "changed while it was being fixed" in err
    assert "mended[" not in out


@given(
    data=st.binary(min_size=1),
    share=st.floats(0, 1),
    fault=st.sampled_from([OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt()]),
)
def test_a_full_disk_or_an_interruption_leaves_the_old_file(tmp_path_factory, data, share, fault):
    def cut_off(handle):
        os.ftruncate(handle, int(share * len(data)))
        raise fault

    (path := tmp_path_factory.mktemp("full") / "a.drawio").write_text(OVERLAP)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "fsync", cut_off)
        with pytest.raises(Refused if isinstance(fault, OSError) else KeyboardInterrupt):
            saving.replace(Source.read(path), data)
    assert path.read_text() == OVERLAP
    assert list(path.parent.iterdir()) == [path]


@posix
@pytest.mark.parametrize("reaction", ["SIG_IGN", "SIG_DFL"])
def test_a_write_that_the_system_cuts_off_leaves_the_old_file(file, reaction):
    """Past the size limit a write fails, or by default the process is killed in mid-write."""
    script = f"""
import resource, signal, sys
from ruleengine.cli import main
signal.signal(signal.SIGXFSZ, signal.{reaction})
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
sys.exit(main(["fix", sys.argv[1]]))"""
    done = subprocess.run([sys.executable, "-B", "-c", script, file], capture_output=True)
    assert done.returncode == 2 if reaction == "SIG_IGN" else done.returncode < 0
    assert file.read_text() == OVERLAP


def test_a_run_loads_no_repair(file):
    script = (
        "import sys; from ruleengine import check; assert check(sys.argv[1]).findings[0].fixable;"
        "print([m for m in sys.modules if 'rtree' == m or '_repairs' in m or 'fixing' in m])"
    )
    done = subprocess.run([sys.executable, "-c", script, file], capture_output=True)
    assert done.stdout.strip() == b"[]"


@posix
@pytest.mark.skipif(not shutil.which("git"), reason="git applies the patch")
def test_a_patch_applies_whatever_the_text_and_the_name(engine, tmp_path):
    text = OVERLAP.replace("><", ">\r\n<").replace('value="a"', 'value="上\u2028é"')
    names = "a b", '"quoted"', "t\tab", " é", "##[x]"
    codecs = "utf-8", "utf-8", "utf-8-sig", "utf-8", "utf-8-sig"
    files = {
        tmp_path / f"{name}.drawio": text.encode(codec)
        for name, codec in zip(names, codecs, strict=True)
    }
    for path, data in files.items():
        path.write_bytes(data)
    script = "import sys; from ruleengine.cli import main; sys.exit(main(['fix', '--diff']))"
    patch = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path)
    subprocess.run(["git", "apply", "-p0"], input=patch, cwd=tmp_path, check=True)
    for path, data in files.items():
        assert data != path.read_bytes() == fix(data, engine=engine).data


def test_the_diff_of_a_utf_16_file_is_decoded_for_every_reader(command, file, monkeypatch):
    file.write_text(OVERLAP.replace('value="a"', 'value="é\x9b"'), "utf-16")
    _, out, _ = command("fix", "--diff", "--format", "json")
    assert 'value="é\x9b"' in json.loads(out)["reports"][0]["fix"]["diff"]
    assert 'value="é\x9b"' in command("fix", "--diff")[1]
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert r'value="é\x9b"' in command("fix", "--diff")[1]


def test_a_file_that_was_just_mended_under_another_name_is_no_failure(file):
    source = Source.of(file)
    for _ in range(2):
        saving.replace(source, b"mended")
    assert file.read_bytes() == b"mended"


@posix
def test_a_files_name_is_no_command_to_a_build_log(command, file):
    file.rename(file.with_name("::error::a.drawio"))
    _, out, _ = command("fix")
    assert "mended[overlap]" in out
    assert not any(line.startswith("::") for line in out.splitlines())


def test_a_finding_that_is_mended_in_part_is_reported(command, file):
    file.write_text(model(node("a", 3, 3), node("o", 303, 203, 45, 45, "locked=1;")))
    _, out, _ = command("fix", "--profile", "sap-btp", file.name)
    assert "a.drawio: eased[off-grid] mended in 1 place" in out


_LINES = st.lists(st.sampled_from(["a\n", "b\n", "c\r\n", "\n"]), min_size=1, max_size=40)


@posix
@pytest.mark.skipif(not shutil.which("git"), reason="git applies the patch")
@settings(max_examples=25, deadline=None, derandomize=True)
@given(_LINES, _LINES, st.sampled_from(["", "z"]), st.sampled_from(["", "z"]))
def test_a_patch_turns_any_text_into_any_other(tmp_path_factory, old, new, old_end, new_end):
    old, new = ("".join(lines).encode() for lines in ([*old, old_end], [*new, new_end]))
    assume(old != new)
    (path := tmp_path_factory.mktemp("patch") / "file").write_bytes(old)
    patch = patches.exact(Source("file", old), new)
    subprocess.run(["git", "apply", "-p0"], input=patch, cwd=path.parent, check=True)
    assert path.read_bytes() == new


def test_an_html_trial_prints_its_page_and_nothing_else(command, file):
    _, out, err = command("fix", "--diff", "--format", "html")
    assert (out[:15], out[-8:], err) == ("<!doctype html>", "</html>\n", "")
    assert (os.listdir(), file.read_text()) == ([file.name], OVERLAP)


def test_an_output_that_is_an_input_is_refused_before_anything_is_mended(command, file):
    status, _, err = command("fix", "--format", "html", "--output", file.name)
    assert (status, file.read_text()) == (2, OVERLAP)
    assert "would overwrite a diagram" in err


def test_a_run_points_to_the_changes_that_a_fix_lists_for_a_file_it_cannot_write(command, file):
    assert "advice" not in command("run")[1]
    boxes = "".join(
        f'<rect x="{x}" y="5" width="90" height="40" fill="white" stroke="black"/>'
        f'<text x="{x + 45}" y="30" text-anchor="middle">{name}</text>'
        for x, name in ((90, "Payments and refunds"), (300, "Bank"))
    )
    file.with_name("a.svg").write_text(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 500 60">{boxes}'
        '<path d="M180,40H300" stroke="black"/></svg>'
    )
    assert "note advice: `ruleengine fix` cannot write" in command("run", "a.svg")[1]
    out = command("fix", "a.svg")[1]
    assert ("1. Resize" in out, "advice" in out) == (True, False)
