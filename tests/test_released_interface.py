"""Whatever a release offered is still offered. The lists in interfaces/ are never rewritten."""

from pathlib import Path

import pytest

from interface import PARTS, names

RELEASES = sorted(Path(__file__).with_name("interfaces").glob("*.txt"))


@pytest.mark.parametrize("part", PARTS)
def test_nothing_released_is_gone(part, home):
    lines = (line for release in RELEASES for line in release.read_text(encoding="utf-8").splitlines())
    released = {line for line in lines if line.startswith(f"{part} ")}
    assert released
    assert sorted(released - names(part)) == []
