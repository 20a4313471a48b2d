import pytest

from living import GOOD_APPRAISAL, by_field, converse, everything, newest, switch, text
from standin import Calls

RULE = "The owner's rule"
PANCAKES = ("Give me a recipe for pancakes", "Take 2 cups of flour.")
PRINTER = ("The printer queue is stuck", "Run cancel -a, then restart the spooler.", "That worked, thanks")


def teach(run, home, day, *lines):
    converse(home, f"2026-03-{day:02}T10:00", *lines)
    assert run("sleep", now=f"2026-03-{day:02}T11:00").code == 0
    return run("self", "--json").json


def test_a_correction_on_day_1_is_in_the_prompt_on_day_9_for_a_like_request_only(run, local):
    run("ask", PANCAKES[0], now="2026-03-01T10:00")
    run("ask", "No, use grams, not cups.", now="2026-03-01T10:01")
    run("ask", "How do I bake banana bread?", now="2026-03-09T10:00")
    assert f'{RULE}, for requests like "{PANCAKES[0]}": Use grams, not cups.' in newest(local)
    run("ask", "Who painted the Night Watch?", now="2026-03-09T12:00")
    assert "grams" not in local.last_prompt
    assert len(local.requests) == 4


def test_an_order_for_every_reply_needs_no_mistake_first_and_can_be_taken_back(run, home, local):
    run("ask", "Never use emojis.", now="2026-03-01T10:00")
    run("ask", "Who painted the Night Watch?", now="2026-03-09T12:00")
    assert f"{RULE}: Never use emojis." in newest(local)
    run("ask", "From now on, use emojis")
    run("ask", "Who built the Rialto?", now="2026-03-10T12:00")
    assert f"{RULE}: Never" not in newest(local)


def test_an_answer_or_a_one_off_correction_is_no_rule(run, home):
    view = teach(run, home, 1, *PANCAKES[:1], "Shall I add eggs?", "No, we have eggs", "For Monday.", "No, for Friday")
    assert view["dispositions"] == []
    assert ["for Friday" in error for error in view["errors"]] == [True]


def test_a_way_around_a_failing_tool_is_kept(run, local):
    local.reply = [Calls("read_file", {"path": "lease.md"}), Calls("search_memory", {"query": "lease"}), "Found."]
    run("ask", "Read me the file about the lease")
    run("ask", "Read the file about my lease", now="2026-03-05T10:00")
    assert "The tool search_memory, after read_file had failed" in newest(local)


def test_it_needs_no_model_and_a_second_run_changes_nothing(run, home, desk):
    view = teach(run, home, 1, *PANCAKES, "No, use grams, not cups.")
    assert len(view["dispositions"]) == 1
    assert "Take 2 cups" in view["errors"][0]
    head = desk.mind.git.head()
    run("sleep")
    assert desk.mind.git.head() == head
    assert "use grams" in run("self").out


def test_a_correction_after_a_pause_still_finds_its_request(run, home):
    converse(home, "2026-03-01T10:00", *PANCAKES)
    run("sleep", now="2026-03-01T10:05")
    converse(home, "2026-03-01T10:10", "No, use grams, not cups.")
    run("sleep", now="2026-03-01T10:15")
    assert "pancakes" in run("self", "--json").json["dispositions"][0]["text"]


def test_learned_again_the_weights_add_and_the_stronger_keeps_the_text(run, home):
    (first,) = teach(run, home, 1, *PANCAKES, "Please use grams, not cups.")["dispositions"]
    assert first["weight"] == 0.8  # the least sting, counted twice
    (second,) = teach(run, home, 2, *PANCAKES, "Ugh, I told you: use grams, not cups!")["dispositions"]
    (third,) = teach(run, home, 3, *PANCAKES, "Please use grams, not cups.")["dispositions"]
    assert "I told you" in second["text"]
    assert third["text"] == second["text"]
    assert third["weight"] == pytest.approx(second["weight"] + 0.8)
    assert len(third["history"]) == 3


def test_a_contrary_lesson_weakens_the_old_one_and_is_the_one_followed(run, home, local):
    (old,) = teach(run, home, 1, *PANCAKES, "Ugh, I told you: use grams, not cups!")["dispositions"]
    both = teach(run, home, 2, *PANCAKES, "Please use cups, not grams.")["dispositions"]
    assert {d["text"]: d["weight"] for d in both}[old["text"]] == pytest.approx(old["weight"] - 0.8)
    run("ask", "A recipe for waffles, please", now="2026-03-09T10:00")
    assert newest(local).count(RULE) == 1
    assert '": Please use cups' in newest(local)


def test_at_most_three_are_shown_and_the_owner_may_write_them(run, home, local):
    (home / "memory/self").mkdir(exist_ok=True)
    dishes = ("soup", "bread", "cake", "pasta", "stew")
    (home / "memory/self/dispositions.md").write_text(
        "".join(f"- When asked for a {d} recipe, I hum.\n" for d in dishes)
    )
    run("ask", "Give me a soup recipe")
    assert newest(local).count("I hum") == 3
    assert "soup recipe, I hum" in newest(local)


def test_dispositions_reach_no_side_call(run, home, local):
    teach(run, home, 1, *PANCAKES, "No, use grams, not cups.")
    teach(run, home, 2, "Give me a recipe for cherry waffles", "Gladly.")
    run("dream")
    assert local.saw("waffles")
    assert not local.saw(RULE)
    assert not local.saw("I follow this correction")


@pytest.mark.parametrize(("when", "kept"), [("the owner's deployment fails", 1), ("the parrot sings", 0)])
def test_a_model_may_propose_a_rule_about_the_conversation(run, home, local, when, kept):
    rule = {"when": when, "then": "I ask for the error first.", "worth_keeping": True}
    local.reply = by_field(went=GOOD_APPRAISAL, worth_keeping=rule)
    view = teach(run, home, 1, "The deployment failed on the shop", "Restart it.", "The error names a missing key")
    assert [d["weight"] for d in view["dispositions"]] == [1.1] * kept


def test_a_small_model_proposes_no_rule(run, home, local):
    local.listing = {"details": {"parameter_size": "3B"}}
    rule = {"when": "the owner's deployment fails", "then": "I ask for the error first.", "worth_keeping": True}
    local.reply = by_field(went=GOOD_APPRAISAL, worth_keeping=rule)
    view = teach(run, home, 1, "The deployment failed on the shop", "Restart it.", "The error names a missing key")
    assert view["state"] and not view["dispositions"] and not view["slot"]


def test_a_private_correction_stays_off_the_cloud(run, home, local, cloud):
    teach(run, home, 1, *PANCAKES, "No, use Zorvane flour, not wheat #private")
    assert "#private" in text(home, "memory/self/dispositions.md")
    run("ask", "How do I bake banana bread?", now="2026-03-09T10:00")
    assert not cloud.saw("Zorvane")


def test_forgetting_a_line_takes_all_that_was_made_from_it(run, home, local):
    local.reply = by_field(went=GOOD_APPRAISAL | {"retold": "The pancakes went wrong.", "feeling": "crestfallen"})
    teach(run, home, 1, *PANCAKES, "No, use Zorvane flour, not wheat", "Done.", "Perfect")
    run("dream")
    run("ask", "hello")
    assert "crestfallen" in everything(home)
    assert run("forget", "Zorvane", "--yes").code == 0
    assert "zorvane" not in everything(home).lower()
    assert "crestfallen" not in everything(home)


def test_what_worked_becomes_a_how_to_and_then_a_skill(run, home, local):
    teach(run, home, 1, *PRINTER)
    run("ask", "My print jobs are stuck in the queue", now="2026-03-02T09:00")
    assert "What worked: Run cancel -a" in newest(local)
    teach(run, home, 3, *PRINTER)
    assert "self skill 1 NAME" in run("self").out
    assert run("self", "skill", 1, "../evil").code == 2
    assert run("self", "skill", 2, "unstick").code == 2
    assert run("self", "skill", 1, "unstick").code == 0
    assert "cancel -a" in text(home, "skills/unstick/SKILL.md")
    assert "exists already" in run("self", "skill", 1, "unstick").err


def test_off_means_nothing_is_learned(run, home):
    switch(home, lessons=False, awareness=False)
    view = teach(run, home, 1, *PANCAKES, "No, use grams, not cups.")
    assert view["dispositions"] == view["errors"] == []


def test_a_greeting_is_not_the_problem_of_a_how_to(run, home):
    own_way = "The deployment works now, I fixed it by pinning the image"
    teach(run, home, 1, "morning", "How did the printer repair go?", "That worked")
    view = teach(run, home, 2, "morning", "How did the deployment go?", own_way)
    assert [how_to["problem"] for how_to in view["how_tos"]] == [own_way]


@pytest.mark.parametrize(
    ("asked", "correction", "again", "another"),
    [
        ("what does Sam do?", "no that's wrong, he's a plumber", "What does Sam do again?", "what does Ben do?"),
        ("What is 17 times 3?", "No, it's fifty-one", "what's 17 times 3", "What is 18 times 4?"),
        ("Name the capital of Bolivia", "No, it is Sucre", "name Bolivia's capital", "Name the capital of Ecuador"),
    ],
)
def test_the_correction_of_an_answer_holds_for_that_question_alone(run, home, local, asked, correction, again, another):
    teach(run, home, 1, asked, "I believe so.", correction)
    run("ask", another, now="2026-03-05T10:00")
    assert RULE not in newest(local)
    assert "corrected you" not in newest(local)
    run("ask", again, now="2026-03-07T10:00")
    assert f'When you last answered "{asked}", the owner corrected you' in newest(local)
