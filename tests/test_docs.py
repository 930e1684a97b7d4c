"""The manual agrees with the product."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import conspectus
from conspectus.cli import COMMANDS
from conspectus.settings import OPTIONS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize(
    ("page", "language"),
    [
        (page.relative_to(ROOT).as_posix(), language)
        for page in PAGES
        for language in ("python", "sh")
        if blocks(page, language)
    ],
)
def test_the_examples_run(page, language, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    program = [sys.executable] if language == "python" else ["sh", "-e"]
    done = subprocess.run(
        [*program, "-c", "\n".join(blocks(ROOT / page, language))],
        cwd=tmp_path,
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings
            ]


def test_every_command_option_and_public_name_is_documented():
    command, library = ((ROOT / "docs" / name).read_text() for name in ("command.md", "library.md"))
    flags = [f"--{option.flag or name.replace('_', '-')}" for name, option in OPTIONS.items()]
    assert [each for each in (*COMMANDS, *flags) if f"`{each}" not in command] == []
    assert [each for each in (*conspectus.__all__, *OPTIONS) if f"`{each}" not in library] == []
    assert all(getattr(conspectus, name) for name in conspectus.__all__)
