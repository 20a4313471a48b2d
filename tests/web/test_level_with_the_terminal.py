"""Attachments, forgetting with a purge, and the commands that messages advise, in a browser."""

import subprocess

from playwright.sync_api import expect

from browsing import follow, go, press, say, sees
from living import text


def test_files_go_with_a_message_and_advice_leads_to_a_button(page, serve, home, local):
    def attach(name, content):
        with page.expect_file_chooser() as chooser:
            press(page, "Attach")
        chooser.value.set_files({"name": name, "mimeType": "application/octet-stream", "buffer": content})

    site = serve()
    page.goto(site.url)
    local.reply = "On the ninth. `nightdesk doctor` checks the rest."
    attach("lease.txt", b"The rent is due on the ninth of each month.")
    attach("slides.pptx", b"PK")
    say(page, "When is the rent due?")
    expect(page.locator(".reply .warning")).to_have_text(
        "slides.pptx is in a format that is not read. Save it as PDF, .docx or .xlsx."
    )
    press(page, "Take off slides.pptx")
    press(page, "Retry")
    sees(page, "Kept: Document workspace/attached/lease.txt", "On the ninth.")
    assert local.saw("due on the ninth of each month")
    attach("boiler.md", b"Serviced in May.")
    press(page, "Send")
    sees(page, "workspace/attached/boiler.md", "No model")
    assert not list((home / ".nightdesk/tmp").glob("upload-*"))
    for files in ("x", [{"name": "a.txt", "data": "%"}], [{"name": 1, "data": ""}], [{"name": "a", "data": ""}] * 11):
        assert site.api.post("chat/say", json={"text": "Hi", "where": "auto", "files": files}).status_code == 400

    follow(page.locator(".reply"), "Upkeep")
    press(page, "Check")
    sees(page, "markdown files read cleanly", "This page runs them")


def test_what_is_forgotten_can_be_unticked_is_hidden_in_changes_and_is_purged(page, serve, home, run):
    def in_git():
        return subprocess.run(["git", "log", "--all", "-p"], cwd=home, capture_output=True, text=True).stdout

    for fact in ("Quorra has the blue bicycle", "The cafe is called Quorra Corner", "The bins go out on Monday"):
        run("ask", f"Remember that {fact}")
    run("remind", "tomorrow at 9 to ring Quorra about the bicycle")
    site = serve()
    page.goto(site.url)
    go(page, "Memory")
    follow(page, "Forget…")
    page.get_by_label("What to forget").fill("Quorra")
    page.keyboard.press("Enter")
    sees(page, "would go")
    assert "Quorra" not in page.url
    page.get_by_role("checkbox", name="The cafe is called Quorra Corner MEMORY.md").uncheck()
    assert site.api.post("forget/erase", json={"text": "Quorra", "key": "another list"}).status_code == 400
    press(page, "Erase")
    sees(page, "Forgotten", "A purge removes it from there too")
    assert "Quorra Corner" in text(home, "MEMORY.md") and "bicycle" not in text(home, "MEMORY.md")

    go(page, "Changes")
    follow(page, "Everything")
    sees(page, "(forgotten)", "bins go out")
    for commit in page.locator(".commit > details > summary").all():
        commit.click()
    expect(page.locator(".diffs")).to_have_count(page.locator(".commit").count())
    assert "bicycle" not in page.locator("main").text_content() and "bicycle" in in_git()

    follow(page, "Erase it from history")
    press(page, "Erase for good")
    sees(page, "Rewrote")
    assert "bicycle" not in in_git() and "Quorra Corner" in text(home, "MEMORY.md")
    go(page, "Changes")
    expect(page.locator("main")).not_to_contain_text("git history still has it")

    go(page, "Memory")
    page.locator(".entry", has_text="bins").locator(".trace").click()
    expect(page.locator(".traced")).to_be_visible()
    follow(page, "Forget…")
    page.get_by_label("From git history too").check()
    press(page, "Erase for good")
    sees(page, "Rewrote")
    assert "bins go out" not in in_git()
