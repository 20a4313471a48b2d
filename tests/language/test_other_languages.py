"""A mind that lists other languages, with the real multilingual encoder."""

import json
import shutil

import pytest

from nightdesk.embedding import conversion
from nightdesk.embedding.encoder import MULTILINGUAL_MODEL, encoder
from nightdesk.embedding.hub import HubError, fetch
from nightdesk.language.languages import load
from nightdesk.language.times import english_time
from standin import Calls

NOTES = {
    "heizung": "Die Heizung wird jeden Herbst von der Firma Brandl gewartet.",
    "rad": "Das Fahrrad steht im Keller hinter den Umzugskartons.",
    "kuchen": "Für den Apfelkuchen braucht man sechs saure Äpfel und etwas Zimt.",
}
PLUMBER = "Erinnere mich {} daran, den Klempner anzurufen"


def list_languages(home, codes, more=""):
    (home / "nightdesk.yaml").write_text(f"format: 1\nlanguages: [{codes}]\n{more}")


def write_notes(folder):
    for name, text in NOTES.items():
        (folder / f"{name}.md").write_text(text + "\n")


def found(run, query):
    return [hit["path"] for hit in run("search", query, "--json").json["hits"]]


def reminders(run):
    jobs = run("cron", "list", "--json").json["jobs"]
    return [job["next"][0][:16] for job in jobs if job["name"].startswith("remind")]


@pytest.fixture
def german(home):
    list_languages(home, "de, en")


@pytest.fixture
def say(run, local, german):
    local.listing = {"details": {"parameter_size": "3B"}}

    def say(text, *replies):
        local.reply = list(replies)
        return run("ask", text, "--json").json["reply"]

    return say


def test_listing_a_language_rebuilds_the_index_with_the_multilingual_encoder(run, home):
    write_notes(home / "memory")
    assert found(run, "Fahrrad")[0] == "memory/rad.md"
    list_languages(home, "de, en")
    assert found(run, "where is my bicycle?")[0] == "memory/rad.md"
    assert found(run, "who services the boiler?")[0] == "memory/heizung.md"
    assert MULTILINGUAL_MODEL in run("doctor").out


def test_stems_and_stop_words_are_those_of_the_listed_languages(run, home):
    write_notes(home / "memory")
    (home / "memory/ru.md").write_text("Ключи лежат в синей коробке.\n")
    (home / "memory/war.md").write_text("A book on the war.\n")
    list_languages(home, "de, ru", "recall:\n  embedding: none\n")
    assert found(run, "Wo sind die Fahrräder?") == ["memory/rad.md"]
    assert found(run, "коробка") == ["memory/ru.md"]
    assert found(run, "what was the war about?")[0] == "memory/war.md"


def test_a_language_that_cannot_be_listed_is_refused(run, home):
    list_languages(home, "de, klingon")
    result = run("search", "x")
    assert result.code and "nightdesk.yaml" in result.err and "'klingon'" in result.err and "de, el" in result.err


def test_only_harmless_text_in_a_listed_language_may_leave(run, home):
    def held(*texts):
        rows = run("classify", "-", "--json", stdin="\n".join(texts)).json_lines
        return [row["private"] for row in rows]

    harmless = "Wie weit ist der Mond von der Erde entfernt?"
    assert held(harmless) == [True]
    list_languages(home, "de, en")
    assert held(harmless, "How far away is the moon?") == [False, False]
    assert all(
        held(
            "Bei mir wurde letzte Woche Epilepsie festgestellt",
            f"{harmless} Ich habe hohe Schulden und kann die Raten nicht zahlen.",
            f"{harmless} I was diagnosed with epilepsy last week.",
            "Das Passwort für den Router ist Sonnenblume",
            "Am Tor gibt man 58213 ein",
            "Quanto dista la luna dalla terra?",
            f"{harmless} Hoe ver is de zon van de aarde verwijderd?",
        )
    )


def test_without_the_multilingual_model_its_languages_stay_private(run, german, monkeypatch):
    monkeypatch.setattr("nightdesk.embedding.bilingual.encoder", lambda name: None)
    assert run("classify", "Wie weit ist der Mond von der Erde entfernt?", "--json").json["private"]


def test_the_model_is_told_the_language_of_each_message(say, local):
    say("Warum sind Flamingos rosa?", "Wegen ihres Futters.")
    assert "Answer in German" in local.requests[-1]["messages"][-1]["content"]
    say("and why is the sea salty, do you think?", "Rivers.")
    assert "Answer in English" in local.requests[-1]["messages"][-1]["content"]


def test_a_list_is_kept_and_a_false_claim_is_corrected(say, home):
    say("Schreib bitte Reis und Tomaten auf die Einkaufsliste", {"items": "Reis, Tomaten", "list": "shopping"})
    assert "- [ ] Tomaten" in (home / "workspace/lists/shopping.md").read_text()
    assert "Reis" in say("Zeig mir die Einkaufsliste")
    say("Den Reis habe ich besorgt, hak ihn ab")
    assert "- [x] Reis" in (home / "workspace/lists/shopping.md").read_text()
    assert "I have not" in say("Warum sind Flamingos rosa?", "Ich habe die Nachricht an Paul gesendet.")


def test_a_time_that_both_readings_agree_on_is_set_and_echoed_in_full(say, run):
    reply = say(PLUMBER.format("morgen um 9"), {"task": "den Klempner anzurufen"}, {"when": "tomorrow at 9am"})
    assert "Tuesday 3 March 2026 at 09:00" in reply and "Klempner" in reply
    assert reminders(run) == ["2026-03-03T09:00"]


def test_a_reminder_is_moved_and_is_cancelled_only_when_that_is_meant(say, run):
    say(PLUMBER.format("morgen um 9"), {"task": "den Klempner anzurufen"}, {"when": "tomorrow at 9am"})
    say("Verleg die Erinnerung an den Klempner auf Donnerstag um 16 Uhr", {"when": "on Thursday at 16:00"})
    say("Lösch die Erinnerung an den Klempner nicht", "Sie bleibt.")
    assert reminders(run) == ["2026-03-05T16:00"]
    say("Lösch die Erinnerung an den Klempner")
    assert not reminders(run)


def test_where_the_readings_differ_the_owner_chooses(say, run):
    reply = say(PLUMBER.format("morgen Abend um 8"), {"task": "den Klempner anzurufen"}, {"when": "tomorrow at 8am"})
    assert "08:00" in reply and "20:00" in reply and not reminders(run)
    say("2")
    assert reminders(run) == ["2026-03-03T20:00"]


@pytest.mark.parametrize(("answer", "set_for"), [("ja", ["2026-03-03T09:30"]), ("nein", [])])
def test_a_time_that_only_the_model_can_read_waits_for_a_yes(say, run, answer, set_for):
    reply = say(PLUMBER.format("morgen um halb 10"), {"task": "den Klempner anzurufen"}, {"when": "tomorrow at 9:30"})
    assert "09:30" in reply and not reminders(run)
    say(answer)
    assert reminders(run) == set_for


def test_a_capable_models_time_is_checked_too(run, local, german):
    local.reply = [Calls("remind", {"when": "Thursday at 17:00", "task": "den Klempner anrufen"})]
    run("ask", PLUMBER.format("am Freitag um 17 Uhr"))
    assert "Friday 6 March" in json.dumps(local.requests) and not reminders(run)


def test_with_no_model_the_table_reads_the_time_and_asks(run, german):
    assert "Friday 6 March 2026 at 17:00" in run("ask", PLUMBER.format("am Freitag um 17 Uhr")).out
    run("ask", "ja")
    assert reminders(run) == ["2026-03-06T17:00"]


@pytest.mark.parametrize(
    ("code", "said", "english"),
    [
        ("de", "am 3. Mai um 14 Uhr in die Stadt", "3 may at 14 o'clock"),
        ("de", "in einer Stunde eine Pause", "in 1 hours"),
        ("de", "am 12.03. um 9", None),
        ("es", "mañana a las 9 de la mañana", "tomorrow at 9 in the morning"),
        ("es", "mañana a las 9 y media", None),
        ("fr", "vendredi 14h30", "friday 14:30"),
        ("fr", "demain à 9 heures", "tomorrow at 9"),
        ("pt", "amanhã às 8 da noite", "tomorrow at 8 in the evening"),
        ("ru", "через час", "in 1 hour"),
    ],
)
def test_the_table_says_when_it_has_left_something_out(code, said, english):
    time = english_time(said, load(code))
    assert (time.words if time.complete else None) == english


def test_the_gardener_keeps_own_words_and_never_retires_a_fact_unasked(run, home, german):
    run("ask", "Ich wohne in Kassel. Wie wird das Wetter? Ich habe gerade Hunger.")
    run("ask", "Ich trinke Kaffee. Mein Sohn hat am 9. Juli Geburtstag.")
    run("ask", "Übersetze das bitte: Ich bin Pilot. Ich lebe in Rom.")
    run("garden")
    memory = (home / "MEMORY.md").read_text()
    assert "Ich wohne in Kassel." in memory and "Mein Sohn hat am 9. Juli Geburtstag." in memory
    assert not any(word in memory for word in ("Wetter", "Hunger", "Pilot", "Rom."))
    run("ask", "Ich wohne jetzt in Bremen. Ich trinke keinen Kaffee.", now="2026-03-09T10:00")
    run("garden")
    memory, items = (home / "MEMORY.md").read_text(), run("review").out.split("\n\n")
    assert all(word in memory for word in ("Kassel", "Bremen", "keinen Kaffee"))
    assert any("Kassel" in item and "Bremen" in item for item in items)
    assert any("trinke Kaffee" in item and "keinen Kaffee" in item for item in items)


def test_a_language_is_proposed_from_the_locale_and_from_imported_notes(run, home, tmp_path, monkeypatch):
    monkeypatch.setenv("LC_ALL", "pt_BR.UTF-8")
    assert "languages: [pt, en]" in run("init", tmp_path / "new").err
    assert "languages" not in run("init", tmp_path / "new").err
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    assert "languages" not in run("init", tmp_path / "plain").err
    (notes := tmp_path / "notes").mkdir()
    write_notes(notes)
    assert "languages: [de, en]" in run("import", notes, "--dry-run").err
    list_languages(home, "de")
    assert "languages" not in run("import", notes).err


def test_the_converted_model_gives_the_vectors_of_the_original():
    # From the unquantised weights, by a plain numpy forward pass.
    vector = encoder(MULTILINGUAL_MODEL).embed("Ich wohne seit drei Jahren in Leipzig.")
    assert vector[:4] == pytest.approx([0.0545, 0.0115, -0.0269, -0.0337], abs=0.012)


def test_damaged_weights_are_named_and_leave_nothing_behind(tmp_path, monkeypatch):
    shutil.copy(fetch(MULTILINGUAL_MODEL, "config.json"), tmp_path)
    (tmp_path / "model.safetensors").write_bytes(b"cut short")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    with pytest.raises(HubError, match="damaged"):
        conversion.converted(str(tmp_path))
    assert not (tmp_path / "cache").exists()
