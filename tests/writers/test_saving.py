import errno
import os
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from dataclasses import replace

import pytest
from writers.made import jaguars, made, written

from conspectus import ConspectusError, ConspectusWarning
from conspectus.documents import Document
from conspectus.writers import FORMATS, check_target, format_of, save


def refusal(*arguments):
    with pytest.raises(ConspectusError) as caught:
        check_target(*arguments)
    return caught.value


@pytest.mark.parametrize("format", FORMATS)
def test_the_extension_chooses_the_format(format):
    assert format_of(f"Out{FORMATS[format].extensions[0].upper()}") == format


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_copes_with_nothing_and_with_broken_text(format):
    assert written(made([], outlines=[], ontology=[]), format)
    assert written(made([Document("\ud800", "a\ud800\0b", fields={"x": "\udc80\0"})]), format)


def test_an_explicit_format_outranks_the_extension(tmp_path):
    save(jaguars(), tmp_path / "out.data", "json")
    assert (tmp_path / "out.data").read_bytes() == written(jaguars(), "json")


def test_a_format_without_counts_says_so():
    with pytest.warns(ConspectusWarning, match="no place for counts by year"):
        written(jaguars(), "csv", "year")


def test_bad_targets_are_refused(tmp_path):
    assert ".xlsx" in refusal(tmp_path / "out.xls").message
    assert "format cannot be 'pdf'" in refusal(tmp_path / "out", "pdf").message
    assert "is a folder" in refusal(tmp_path, "json").message
    assert refusal(tmp_path / "absent" / "out.csv").code == "not_found"
    assert refusal(7).code == "bad_option"


@pytest.mark.parametrize("way", ["same", "symbolic", "hard", "folder", "pattern"])
def test_an_input_is_never_a_target(way, tmp_path):
    source = tmp_path / "in" / "deep" / "notes.txt"
    source.parent.mkdir(parents=True)
    source.write_text("mine")
    link = tmp_path / "link.txt"
    (link.hardlink_to if way == "hard" else link.symlink_to)(source)
    target = link if way in ("symbolic", "hard") else source
    given = {"folder": tmp_path / "in", "pattern": f"{tmp_path}/in/**/*.txt"}.get(way, source)
    assert refusal(target, None, ["-", "https://example.org/x", given]).code == "conflict"
    assert check_target(source.with_name("new.txt"), None, [given]) == "tree"


def test_a_database_is_never_overwritten(tmp_path):
    with closing(sqlite3.connect(tmp_path / "papers.json")) as database:
        database.execute("create table t (x)")
    with pytest.raises(ConspectusError, match="is a collection"):
        save(jaguars(), tmp_path / "papers.json")


def test_saving_goes_through_a_link_and_keeps_permissions(tmp_path):
    (real := tmp_path / "real.txt").write_text("old")
    real.chmod(0o600)
    (link := tmp_path / "link.txt").symlink_to(real)
    save(jaguars(), link)
    assert link.is_symlink()
    assert real.read_bytes() == written(jaguars(), "tree")
    assert real.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx", "out.ttl", "out.json"])
@pytest.mark.parametrize(
    ("fault", "raised"),
    [
        (OSError(errno.ENOSPC, "No space left on device"), ConspectusError),
        (KeyboardInterrupt(), KeyboardInterrupt),
    ],
)
def test_a_failed_write_leaves_the_old_file_and_no_litter(
    name, fault, raised, tmp_path, monkeypatch
):
    class Failing(list):
        passes = 1 if name.endswith((".csv", ".xlsx")) else 0  # they first gather the columns

        def __iter__(self):
            self.passes -= 1
            yield from self[:3]
            if self.passes < 0:
                raise fault
            yield from self[3:]

    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    (target := tmp_path / name).write_text("old")
    with pytest.raises(raised):
        save(replace(jaguars(), documents=Failing(jaguars().documents)), target)
    assert list(tmp_path.iterdir()) == [target]
    assert target.read_text() == "old"


@pytest.mark.skipif(os.name != "posix", reason="needs a limit on file size")
@pytest.mark.parametrize("name", ["out.csv", "out.xlsx", "out.owl"])
def test_a_full_disk_gives_one_clear_line(name, tmp_path):
    program = """
import resource, sys
from conspectus import ConspectusError, writers
from writers.made import with_fields
result = with_fields(*({"x": n} for n in range(200)))
resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
try:
    writers.save(result, sys.argv[1])
except ConspectusError as error:
    sys.exit(str(error))
"""
    (target := tmp_path / name).write_text("old")
    variables = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "TMPDIR": str(tmp_path)}
    command = [sys.executable, "-B", "-c", program, target]
    run = subprocess.run(command, env=variables, capture_output=True, text=True)
    assert run.stderr == f"Cannot write {target}: File too large. Nothing there was changed.\n"
    assert list(tmp_path.iterdir()) == [target]
    assert target.read_text() == "old"
