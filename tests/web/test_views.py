"""Every view but chat, in a browser, on a mind that has lived a little."""

import pytest
from playwright.sync_api import expect

from browsing import follow, go, press, sees, told
from living import text
from nightdesk.agenda.approvals import Action

EMPTY = {
    "Chat": "What is on your mind?",
    "Today": "No reminders are set",
    "Memory": "No facts yet",
    "Changes": "Nothing waits for you",
    "Dreams": "No dreams yet",
    "Graph": "No names yet",
    "Plots": "No feelings yet",
    "Outbound": "Nothing has left this machine",
}


@pytest.fixture
def gardened(home, run):
    (home / "memory/2026-03-01.md").write_text(
        "- 09:00 you: My sister Ines lives in Porto.\n"
        "- 10:00 you: I am allergic to walnuts.\n"
        "- 11:00 you: I work at Halden Labs.\n"
    )
    assert run("garden", "--json").json["added"] == 3


def test_a_new_mind_explains_each_view_and_works_by_keyboard_in_both_themes(page, serve):
    page.goto(serve().url)
    sees(page, EMPTY["Chat"])
    assert "token" not in page.url
    page.keyboard.press("Escape")
    for key, (view, advice) in reversed(list(enumerate(EMPTY.items(), 1))):
        page.keyboard.press(str(key))
        sees(page, advice)
        expect(page).to_have_title(f"{view} · Nightdesk")
    page.keyboard.press("Escape")
    page.keyboard.press("/")
    expect(page.get_by_label("Search memory")).to_be_focused()

    def is_dark():
        colour = page.evaluate("getComputedStyle(document.documentElement).backgroundColor")
        return int(colour[4:].partition(",")[0]) < 128

    assert not is_dark()
    page.emulate_media(color_scheme="dark")
    assert is_dark()
    press(page, "Theme: system")
    page.reload()
    expect(page.get_by_role("button", name="Theme: light")).to_be_visible()
    assert not is_dark()


def test_today_delivers_a_due_reminder_and_minds_jobs_and_requests(page, serve, run, desk, home, monkeypatch):
    for request in ("today at 14:30 to water the ferns", "today at 17:00 to fetch the bike"):
        run("remind", request)
    desk.approvals.allow(Action("run this command", "make backup"), None)
    monkeypatch.setenv("NIGHTDESK_NOW", "2026-03-02T14:29:58")
    page.goto(serve().url)
    expect(page.locator("#reminders")).to_contain_text("water the ferns")
    assert "water the ferns" in [message.text.text for message in desk.inbox.unread()]
    press(page, "Snooze")
    press(page, "10 minutes")
    told(page, "14:40")

    go(page, "Today")
    expect(page.get_by_role("region", name="Brief")).to_contain_text("17:00 fetch the bike")
    expect(page.get_by_role("region", name="Inbox")).to_contain_text("water the ferns")
    press(page, "Mark read")
    expect(page.locator("#today-badge")).to_be_empty()
    press(page, "Allow once")
    sees(page, "1 allowed action")
    assert desk.approvals.allow(Action("run this command", "make backup"), None)

    bike = page.locator(".job", has_text="fetch the bike")
    press(bike, "Pause")
    press(bike, "Resume")
    expect(bike).to_contain_text("17:00")
    press(bike, "Cancel")
    expect(bike).to_have_count(0)
    assert "bike" not in run("cron", "list").out
    press(page, "Undo")
    expect(bike).to_have_count(1)


def test_memory_is_searched_traced_reworded_and_shows_its_history(page, serve, home, gardened):
    page.goto(serve().url)
    go(page, "Memory")
    page.get_by_label("Search memory").fill("where does my sibling live")
    press(page, "Search")
    expect(page.locator(".quoted").first).to_contain_text("Ines")
    page.locator(".quoted", has_text="MEMORY.md").first.locator(".words").click()
    expect(page.get_by_role("region", name="History")).to_contain_text("Garden")
    follow(page.get_by_role("region", name="Source"), "memory/2026-03-01.md:1")
    expect(page.locator(".wanted")).to_contain_text("09:00")
    page.go_back()

    press(page, "Reword")
    page.get_by_label("New wording").fill("My sister Ines lives in Braga. #private")
    press(page, "Save")
    expect(page.locator(".traced .prose")).to_have_text("My sister Ines lives in Braga.")
    assert "Braga. #private" in text(home, "MEMORY.md")
    press(page, "Remove")
    told(page, "Removed")
    assert "Ines" not in text(home, "MEMORY.md")

    follow(page, "History")
    page.get_by_text("Reword a fact").click()
    expect(page.locator("del")).to_contain_text("Porto")
    expect(page.locator("ins")).to_contain_text("Braga")
    go(page, "Memory")
    follow(page, "Logs")
    follow(page, "Yesterday")
    sees(page, "3 entries")


def test_an_edit_that_collides_with_one_on_disk_loses_neither(page, serve, home):
    file = home / "MEMORY.md"
    file.write_bytes(b"- Tea at four.\r\n- Bins on Monday.\r\n")
    page.goto(serve().url)
    go(page, "Memory")
    follow(page, "Edit")
    editor = page.get_by_label("MEMORY.md")
    editor.fill("- Tea at five.\n- Bins on Monday.\n")
    go(page, "Today")
    page.go_back()
    sees(page, "unsaved changes are still here")
    file.write_bytes(b"- Tea at three.\r\n- Bins on Friday.\r\n")
    editor.press("Control+s")
    sees(page, "Both versions are saved")
    assert sorted(file.read_bytes().splitlines(True)) == [
        b"- Bins on Friday.\r\n",
        b"- Tea at five.\r\n",
        b"- Tea at three.\r\n",
    ]
    editor.fill("- Tea at five.\n")
    file.write_bytes(file.read_bytes() + b"- Rent is due.\r\n")
    press(page, "Save")
    told(page, "together with what had changed on disk")
    assert text(home, "MEMORY.md") == "- Tea at five.\n- Rent is due.\n"

    follow(page, "Trace line 1")
    expect(page.locator(".traced")).to_be_visible()
    press(page, "Reword")
    page.get_by_label("New wording").fill("Tea at six.")
    file.write_text("- Tea at two.\n")
    press(page, "Save")
    sees(page, "Tea at two.", "Tea at six.")


def test_the_nights_changes_are_accepted_rejected_reworded_and_undone(page, serve, home, run, gardened):
    def card(words):
        return page.locator(".proposal", has_text=words)

    page.goto(serve().url)
    go(page, "Changes")
    page.get_by_text("Garden the new log lines").click()
    expect(page.locator(".commit ins:visible", has_text="walnuts")).to_have_count(1)
    expect(page.get_by_text("from:").first).to_be_hidden()
    page.get_by_label("Show bookkeeping").check()
    expect(page.get_by_text("from:").first).to_be_visible()
    press(page, "Undo this change")
    sees(page, "Nothing waits for you", "undone")
    assert "walnuts" not in text(home, "MEMORY.md")
    press(page, "Undo")
    sees(page, "To review (3)")
    expect(page.locator("main")).not_to_contain_text("undone")

    press(card("Ines"), "Accept")
    sees(page, "To review (2)")
    press(card("walnuts"), "Reject")
    sees(page, "To review (1)")
    expect(page.locator("#toasts")).to_contain_text("Took away “")
    press(card("Halden"), "Reword")
    page.get_by_label("New wording").fill("I consult for Halden Labs.")
    press(page, "Save")
    sees(page, "Nothing waits for you")
    facts = text(home, "MEMORY.md")
    assert "Ines" in facts and "I consult for" in facts and "walnuts" not in facts
    assert run("review", "--json").json["items"] == []


def test_offers_are_accepted_all_at_once(page, serve, home, run):
    (home / "memory/2025-01-02.md").write_text("- 10:00 you: I live in Berlin.\n- 10:01 you: My sister Ana is a vet.\n")
    run("garden", "--again")
    page.goto(serve().url)
    go(page, "Changes")
    sees(page, "Offered for Home")
    press(page, "Accept all 2 offers")
    sees(page, "Nothing waits for you")
    expect(page.locator("#toasts")).to_contain_text("Added “I live in Berlin.”")
    press(page, "Undo")
    sees(page, "To review (2)")
    expect(page.locator("#toasts")).to_contain_text("Took away “I live in Berlin.”")


def test_dreams_the_graph_and_the_plots_lead_on_to_the_notes(page, serve, home, run, gardened):
    assert run("dream").code == 0
    with (home / "dreams/2026-03-02.md").open("a") as journal:
        journal.write("\n## What if\n- Hypothesis: A visit to Porto may be due (MEMORY.md:9). <!-- from:t1 -->\n")
    (home / "memory/self").mkdir(exist_ok=True)
    (home / "memory/self/feelings.md").write_text(
        "- glad: Rehearsing helps. <!-- id:f1 at:2026-02-27T14:00+01:00 valence:0.8 intensity:1 -->\n"
    )
    (home / "memory/archive/2026/02").mkdir(parents=True)
    (home / "memory/archive/2026/02/facts.md").write_text(
        "- I ride a tandem. <!-- id:t1 since:2026-01-05 why:unused -->\n"
    )
    site = serve()
    page.goto(site.url)
    go(page, "Dreams")
    expect(page.get_by_alt_text("Self-portrait")).not_to_have_js_property("naturalWidth", 0)
    press(page.locator("li", has_text="A visit to Porto"), "Keep this idea")
    told(page, "Kept")
    assert "A visit to Porto may be due" in text(home, "MEMORY.md")
    page.get_by_label("Your reaction").fill("Too gloomy")
    press(page, "Tell it")
    told(page, "Noted")
    assert "Too gloomy" in text(home, "dreams/reactions.md")
    page.locator("li", has_text="A visit to Porto may be due.").get_by_role("link").click()
    expect(page.locator(".entry.wanted")).to_contain_text("I ride a tandem")
    go(page, "Memory")
    page.locator(".entry", has_text="An idea kept").locator(".trace").click()
    expect(page.get_by_role("region", name="Source")).to_contain_text("dreams/2026-03-02.md")

    go(page, "Graph")
    follow(page, "Ines")
    expect(page.get_by_role("heading", level=1)).to_have_text("Ines")
    follow(page.get_by_role("region", name="Connections"), "Porto")
    expect(page.get_by_role("heading", level=1)).to_have_text("Porto")
    follow(page, "Whole graph")
    page.get_by_label("Find a name").fill("Inez")
    page.keyboard.press("Enter")
    sees(page, "Did you mean Ines?")
    (home / "memory/people.md").write_text("- My friend Jonas lives in Halle.\n")
    page.reload()
    expect(page.get_by_role("link", name="Jonas")).to_be_visible()

    go(page, "Plots")
    sees(page, "5 facts", "1 of them archived", "3 log lines", "glad 0.56")  # 0.3 + 0.7 / e, after three days
    growth = {step["day"]: step["facts"] for step in site.api.get("plots").json()["growth"]}
    assert [growth[day] for day in ("2026-02-28", "2026-03-01", "2026-03-02")] == [0, 3, 4]
    page.get_by_role("region", name="Fading").locator("a", has_text="walnuts").click()
    expect(page.locator(".traced")).to_contain_text("walnuts")

    go(page, "Memory")
    page.get_by_label("Include dreams").check()
    page.get_by_label("Search memory").fill("tandem")
    press(page, "Search")
    follow(page, "I ride a tandem.")
    press(page, "Bring back")
    told(page, "back among the facts")
    assert "tandem" in text(home, "MEMORY.md")


def test_a_long_file_comes_in_pages(page, serve, home):
    (home / "MEMORY.md").write_text("".join(f"- Fact number {n}.\n" for n in range(1, 401)))
    site = serve()
    page.goto(site.url)
    go(page, "Memory")
    for shown in (150, 300):
        expect(page.locator(".entry")).to_have_count(shown)
        press(page, "Show more")
    expect(page.locator(".entry").last).to_contain_text("number 400.")
    expect(page.get_by_role("button", name="Show more")).to_be_hidden()
    page.goto(f"{site.origin}/#note?path=MEMORY.md&line=333")
    expect(page.locator(".wanted")).to_contain_text("number 333.")
    expect(page.locator(".wanted")).to_be_in_viewport()
