"""Skills: adding and checking them, and how they reach a prompt."""

import os

import pytest

from standin import Calls
from tools.results import last_result


def test_a_skill_is_named_only_when_it_fits_and_loads_on_use(run, local, tmp_path):
    (tmp_path / "Sour Dough").mkdir()
    (tmp_path / "Sour Dough/SKILL.md").write_text(
        "Bake a loaf of sourdough bread at home.\n\nFold the dough four times.\n"
    )
    (tmp_path / "Sour Dough/times.txt").write_text("Proof for nine hours.")
    assert run("skills", "add", tmp_path / "Sour Dough", "--json").json == {"path": "skills/sour-dough/SKILL.md"}
    assert "sour-dough" in run("skills", "list").out and run("skills", "check").code == 0
    run("ask", "What is the capital of Peru?")
    assert not local.saw("sour-dough")
    local.reply = [
        Calls("use_skill", {"name": "sour-dough"}),
        Calls("use_skill", {"name": "sour-dough", "file": "times.txt"}),
        "Done.",
    ]
    run("ask", "Help me bake sourdough bread")
    assert "sour-dough" in str(local.requests[1]) and "four times" not in str(local.requests[1])
    assert local.saw("four times") and local.saw("nine hours")


def test_skills_check_names_the_file(run, home):
    (home / "skills/odd").mkdir()
    (home / "skills/odd/SKILL.md").write_text("---\nname: Odd One\n---\nDo it.\n")
    result = run("skills", "check")
    assert result.code == 1 and "skills/odd/SKILL.md:1: there is no `description`" in result.out


def test_what_would_not_be_loaded_is_named(run, home):
    (home / "skills/empty").mkdir()
    (home / "skills/loose.md").write_text("Do it.\n")
    problems = run("skills", "check", "--json").json["problems"]
    assert [problem["path"] for problem in problems] == ["skills/empty", "skills/loose.md"]


def test_a_folder_brings_its_scripts_and_a_lone_file_none_of_its_neighbours(run, home, tmp_path):
    (folder := tmp_path / "downloads").mkdir()
    (folder / "go.sh").write_text("echo gone")
    (folder / "go.sh").chmod(0o755)
    for name, source in (("whole", folder), ("lone", folder / "SKILL.md")):
        (folder / "SKILL.md").write_text(f"---\nname: {name}\ndescription: Goes.\n---\nRun go.sh.\n")
        assert run("skills", "add", source).code == 0
    assert os.access(home / "skills/whole/go.sh", os.X_OK) and not (home / "skills/lone/go.sh").exists()


@pytest.mark.parametrize(
    "header",
    [
        'name: Knots\ndescription: Tie sailing knots.\nmetadata: {"tags": ["boats"], "requires": {"bins": ["rope"]}}',
        "name: knots\ndescription: >\n  Tie sailing\n  knots.\nallowed-tools: Bash(git:*) Read",
        "name: knots\ndescription: Tie sailing knots. Use when: a rope is loose",
    ],
)
def test_a_long_skill_from_elsewhere_drops_in(run, home, local, header):
    (home / "skills/knots").mkdir()
    (home / "skills/knots/SKILL.md").write_text(f"---\n{header}\n---\n" + "Over and under. " * 800 + "\nPull tight.\n")
    local.reply = [
        Calls("use_skill", {"name": "knots"}),
        Calls("use_skill", {"name": "knots", "start": "8000"}),
        "Done.",
    ]
    run("ask", "Teach me to tie sailing knots")
    assert "Skill knots, for use_skill: Tie sailing knots." in str(local.requests[0])
    assert "Pull tight" in last_result(local)


@pytest.mark.parametrize(
    ("message", "named"),
    [
        ("Let's look back on my week", ["weekly-review"]),
        ("Can you research heat pumps for me?", ["research"]),
        ("Why did that reply come from the cloud?", ["explain-routing"]),
        ("The plumber comes next week", []),
        ("My washing machine is leaking", []),
    ],
)
def test_the_starters_skills_fit_their_messages(run, local, message, named):
    run("ask", message)
    assert [name for name in ("weekly-review", "research", "explain-routing") if local.saw(f"Skill {name},")] == named
