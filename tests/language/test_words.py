import re
import subprocess
import sys
from pathlib import Path

import pytest

import nightdesk
from nightdesk.language.courtesy import is_small_talk
from nightdesk.language.dates import is_calendar_word
from nightdesk.language.detection import language_of
from nightdesk.language.follow_ups import is_about_the_talk, is_follow_up
from nightdesk.language.languages import ENGLISH, codes, load
from nightdesk.language.reactions import corrects, disputes, thanks
from nightdesk.language.statements import terms
from nightdesk.language.words import content_words, has_any, is_negated, negations

# A sentence that is negated, and two forms of one word.
SAMPLES = {
    "en": ("I haven’t watered the plants in the hall", "batteries", "battery"),
    "de": ("Ich habe die Blumen noch nicht gegossen", "Häuser", "Haus"),
    "es": ("Todavía no he regado las plantas de mi vecina", "libros", "libro"),
    "fr": ("Je n'ai pas arrosé les plantes de ma voisine", "maisons", "maison"),
    "pt": ("Eu ainda não reguei as plantas da minha vizinha", "livros", "livro"),
    "ru": ("Я ещё не полил цветы на балконе", "книги", "книга"),
}


@pytest.mark.parametrize("code", codes())
def test_each_language_is_told_and_has_its_words(code):
    sentence, plural, singular = SAMPLES[code]
    language = language_of(sentence)
    assert language is load(code)
    assert is_negated(sentence, language) and not is_negated(plural, language)
    assert content_words(plural, language) == content_words(singular, language) != set()
    assert content_words(" ".join(language.stop_words), language) == set()
    assert (len(language.weekdays), len(language.months)) == (7, 12)
    assert is_calendar_word(language.months[2].title(), language)


def test_plain_english_does_not_load_the_detector():
    script = (
        "import sys; from nightdesk.language.detection import language_of as of;"
        "print({of(t).code for t in ('buy milk', 'No, my son flies to Los Angeles', '')}, 'py3langid' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "{'en'} False\n"


def test_harmless_text_in_another_language_is_still_private(run):
    for code in set(SAMPLES) - {"en"}:
        assert run("classify", SAMPLES[code][0]).out.startswith("private")


def test_every_list_that_the_code_names_exists():
    source = "".join(file.read_text(encoding="utf-8") for file in Path(nightdesk.__file__).parent.rglob("*.py"))
    named = set(re.findall(r'has_any\([^,\n]+, "(\w+)"', source))
    assert set() < named <= ENGLISH.lists.keys()
    with pytest.raises(KeyError, match="no_such"):
        has_any("anything", "no_such")


def test_content_words_match_across_endings_and_keep_letters_and_times():
    assert content_words("I'm running Mum’s errands") == content_words("run mum errand")
    assert content_words("vitamin D at 7:30") == {"vitamin", "d", "7:30"}
    assert terms("My boss loves cycling") == terms("manager likes to cycle")


@pytest.mark.parametrize(
    ("text", "count"), [("I dont smoke", 1), ("It isn’t, and never was", 2), ("a knot, a note", 0)]
)
def test_negations(text, count):
    assert negations(text) == count


@pytest.mark.parametrize(
    "text", ["and on Friday?", "Why?", "where is she now", "who lives there?", "I doubt that. I do"]
)
def test_follow_ups(text):
    assert is_follow_up(text)


@pytest.mark.parametrize("text", ["", "why is the sky blue", "is there a train this evening", "I know that we met"])
def test_messages_that_stand_alone(text):
    assert not is_follow_up(text) and not is_about_the_talk(text)


def test_talk_about_the_talk_and_about_nothing():
    assert is_about_the_talk("Sum up our chat")
    assert is_small_talk("How are you today?") and not is_small_talk("Who am I?")


def test_only_a_dispute_blames_what_was_recalled():
    assert corrects("That’s out of date") and disputes("That’s out of date")
    assert corrects("way too long") and not disputes("way too long")
    assert thanks("great, thanks") and not thanks("no thanks")
