"""The past, as a capable model reaches it."""

import pytest

from standin import Calls
from tools.results import last_result


@pytest.fixture(autouse=True)
def life(home):
    (home / "MEMORY.md").write_text(
        "- My name is Tariq\n- I live in Leeds\n## Maud\n- Plays the oboe\n- Maud is my aunt\n"
    )
    (home / "memory/archive/2025/11").mkdir(parents=True)
    (home / "memory/archive/2025/11/facts.md").write_text(
        "- I live in Hull <!-- id:hull until:2025-11-02 why:replaced -->\n"
    )
    for day in range(10, 24):
        (home / f"memory/2026-02-{day}.md").write_text(f"- 08:00 you: went jogging\n- 19:00 you: read chapter {day}\n")


def asked(run, local, tool, **arguments):
    local.reply = [Calls(tool, arguments), "There."]
    run("ask", "hello", "--new")
    return last_result(local)


def test_a_day_is_given_whole(run, local):
    result = asked(run, local, "look_back", when="2026-02-17")
    assert "chapter 17" in result and "jogging" in result and "chapter 18" not in result


def test_a_search_in_a_period_gives_every_line_to_count(run, local):
    assert asked(run, local, "search_memory", query="jogging", when="last month").count("went jogging") == 14


def test_a_search_reaches_what_held_before(run, local):
    assert "no longer true since 2025-11-02" in asked(run, local, "search_memory", query="where I lived")


def test_all_that_is_known_of_someone(run, local):
    result = asked(run, local, "look_back", about="Maud")
    assert "oboe" in result and "aunt" in result and "Leeds" not in result
    assert "Leeds" in asked(run, local, "look_back", about="me")


def test_who_the_owner_is_opens_every_prompt(run, local):
    run("ask", "hello")
    prefix = local.requests[0]["messages"][0]["content"]
    assert "Tariq" in prefix and "Leeds" in prefix and "oboe" not in prefix


def test_a_capable_model_is_given_more_records_than_a_small_one(run, home, local):
    (home / "MEMORY.md").write_text(
        "".join(f"- Spare key {n} is with neighbour number {n * 7}\n" for n in range(1, 16))
    )
    many = run("ask", "who has the spare keys?", "--json").json["sources"]
    local.listing = {"details": {"parameter_size": "3B"}}
    assert len(many) > len(run("ask", "who has the spare keys?", "--new", "--json").json["sources"]) > 0
