import pytest

from nightdesk.inner.satisfaction import is_pleased, says_solved
from nightdesk.inner.schemas import finished
from nightdesk.language.comparing import contrary, grounded
from nightdesk.language.reactions import corrects, gist, is_general, is_passing
from nightdesk.language.subjects import subject_stems, subjects


@pytest.mark.parametrize(
    "said",
    [
        "No, use grams, not cups.",
        "That\u2019s wrong, the shop shuts at five",
        "please don't put emojis in work mail",
        "I told you I work in Go",
        "way too long. two sentences at most",
        "From now on, sign it with my first name",
        "Use tabs instead of spaces",
        "you forgot the attachment line",
        "Can you stop apologising?",
        "I prefer metres, not feet",
        "No emojis from now on",
    ],
)
def test_corrections(said):
    assert corrects(said)


@pytest.mark.parametrize(
    "said",
    [
        "No, thanks",
        "no, that's all",
        "No worries",
        "don't worry about it",
        "Don't forget my umbrella",
        "never mind",
        "What is wrong with my fern?",
        "Nobody came to the party",
        "Next time I visit Rome I want to see the forum",
        "I said hello to the new neighbour",
        "Stop by the bakery is on my list",
        "Don't you think Rome is lovely?",
        "Use `stop, not halt` in the script",
        "Stop the timer",
        "Too many people at the market today",
        "Never seen such rain",
        "Next time Ana visits we should go hiking",
    ],
)
def test_not_corrections(said):
    assert not corrects(said)


@pytest.mark.parametrize(
    ("said", "solved"),
    [
        ("Great, that worked", True),
        ("It works now. What next?", True),
        ("fixed it by clearing the cache", True),
        ("that didn't work", False),
        ("it worked yesterday", False),
        ("Explain how it works", False),
        ("is it fixed?", False),
    ],
)
def test_solved(said, solved):
    assert says_solved(said) is solved


def test_declining_is_not_pleasure():
    assert is_pleased("perfect, thanks")
    assert not is_pleased("no thanks")
    assert not is_pleased("thanks for nothing")


@pytest.mark.parametrize(
    ("first", "second", "opposed"),
    [
        ("use grams, not cups", "use cups, not grams", True),
        ("keep it short", "give me more detail", True),
        ("never add emojis", "add emojis please", True),
        ("The owner drinks coffee daily", "I don't drink coffee any more", True),
        ("use grams, not cups", "No, grams please", False),
        ("too long", "keep it short", False),
        ("use grams", "leave out the nuts", False),
        ("don't use emojis in emails", "sign my emails with Sam", False),
        ("don't use cups in recipes", "use grams in recipes", False),
    ],
)
def test_contrary(first, second, opposed):
    assert contrary(first, second) is contrary(second, first) is opposed


def test_a_claim_needs_a_subject_from_the_source_and_no_new_name_or_figure():
    source = "I started cello lessons with Marta"
    assert grounded("The cello lesson with Marta matters.", source)
    assert not grounded("The owner has a parrot.", source)
    assert not grounded("The cello came from Vienna.", source)
    assert not grounded("The cello cost 900.", source)


def test_no_after_a_question_is_its_answer_unless_it_redirects():
    assert not corrects("No, we have plenty of eggs", "Shall I add eggs?")
    assert corrects("No, use grams", "2 cups. Anything else?")


@pytest.mark.parametrize(
    ("said", "reach"),
    [
        ("No, it is on Friday", "once"),
        ("I meant the other one", "once"),
        ("No, leave out the nuts this time", "once"),
        ("No, the bins always go out on Monday", "like requests"),
        ("No, use grams, not cups", "like requests"),
        ("too long, keep answers short", "like requests"),
        ("Always give amounts in grams", "like requests"),
        ("Never use emojis in work mail", "like requests"),
        ("From now on, use bullets for shopping lists", "like requests"),
        ("Never use emojis.", "all"),
        ("Stop calling me buddy", "all"),
        ("From now on, answer in German", "all"),
    ],
)
def test_how_far_a_correction_reaches(said, reach):
    assert corrects(said)
    assert (is_passing(said), is_general(said)) == (reach == "once", reach == "all")


@pytest.mark.parametrize(
    ("said", "rest"),
    [("No, use grams", "Use grams"), ("Ugh, I told you: grams!", "Grams!"), ("No emojis, ever", "No emojis, ever")],
)
def test_the_gist_drops_the_opening_but_never_a_negation(said, rest):
    assert gist(said) == rest


def test_subjects():
    said = "My stupid laptop won't boot this morning, and the tax return keeps failing"
    assert subjects(said) == [("my", "laptop"), ("the", "tax return")]
    assert subjects("the printer claims a jam") == [("the", "printer"), ("a", "jam")]


def test_a_word_and_its_plural_are_one_subject():
    assert subject_stems("printer, boilers, printing") == subject_stems("printers, boiler")


def test_a_sentence_that_was_cut_at_its_limit_loses_its_broken_end():
    assert finished(("The cello matters. It " + "really " * 40)[:200]) == "The cello matters."
    assert finished("No full stop") == "No full stop"
