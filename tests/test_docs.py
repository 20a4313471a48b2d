"""The generated files are current, links lead somewhere, and the examples run."""

import re
import runpy
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FIRST_WEEK = ROOT / "docs/first-week.md"


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.S | re.M)


def test_generated_files_are_current():
    for path, content in runpy.run_path(str(ROOT / "scripts/generate.py"))["FILES"].items():
        assert (ROOT / path).read_text() == content(), f"run scripts/generate.py to update {path}"


def test_every_default_shown_in_the_starter_can_be_switched_on(desk, home):
    before = desk.mind.settings
    settings = home / "nightdesk.yaml"
    settings.write_text(re.sub(r"^( *)#(?=[a-z])", r"\1", settings.read_text(), flags=re.M))
    assert "\n  steps: 6" in settings.read_text() and desk.mind.settings == before


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_examples(page, run, home, local):
    for target in re.findall(r"\]\((?!\w+:)([^)#]+)", page.read_text()):
        assert (page.parent / target).exists(), target
    for block in blocks(page, "python"):
        exec(block, {})
    for block in blocks(page, "console") if page != FIRST_WEEK else []:
        for line in re.findall(r"^\$ nightdesk (.*)", block, re.M):
            result = run(*shlex.split(line, comments=True))
            assert result.code == 0, f"{line}: {result.err}"
    for block in blocks(page, "yaml"):
        (home / "nightdesk.yaml").write_text(block)
        assert run("log").err == ""


def test_the_readme_links_to_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"](docs/{page.name})" not in readme] == []


def lines_of(text):
    """Without ids, which differ in each run, and sorted, since a terminal mixes the two streams."""
    masked = re.sub(r"(?<=\[)\w{7}(?=\])|(?<=, id )\w{7}|\b[0-9a-f]{7}\b", "ID", text)
    return sorted(filter(None, masked.splitlines()))


def test_the_first_week_prints_what_it_shows(run):
    days = re.findall(r"^<!-- now: (\S+) -->\n```console\n(.*?)^```", FIRST_WEEK.read_text(), re.S | re.M)
    assert len(days) == len(blocks(FIRST_WEEK, "console")) >= 7
    for now, block in days:
        for example in block.split("$ nightdesk ")[1:]:
            line, _, shown = example.partition("\n")
            result = run(*shlex.split(line), now=now)
            assert result.code == 0, f"{line}: {result.err}"
            assert lines_of(result.out + result.err) == lines_of(shown), line
