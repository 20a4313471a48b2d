"""The page loses no reply, draft or route, reopens conversations, and holds two at once."""

import threading

from playwright.sync_api import expect

import papers
from browsing import follow, press, say, sees
from living import text
from nightdesk.models.registry import Models
from nightdesk.web.assistant_pool import AssistantPool


def route(page):
    return page.get_by_label("Where it is answered")


def draft(page, words):
    with page.expect_response(lambda sent: "chat/draft" in sent.url and words in sent.request.post_data):
        page.get_by_label("Message").fill(words)


def replies(page, count):
    expect(page.locator(".reply .meta .tag:is(.local, .cloud, .none)")).to_have_count(count)


def test_a_reload_and_a_restart_hours_later_lose_nothing(page, serve, run, home, local, cloud, monkeypatch):
    (home / "MEMORY.md").write_text("## People\n- My sister Ines lives in Porto.\n")
    local.reply, site = "She lives in Porto.", serve()
    page.goto(site.url)
    route(page).select_option("here")
    messages = ("Remember that the boiler is blue", "Remind me tomorrow at 9 to call the bank", "Where is my sister?")
    for count, message in enumerate(messages, 1):
        say(page, message)
        replies(page, count)
    shown = page.locator(".reply .prose, .done").all_inner_texts()
    assert len(shown) >= 3 and "No scheduler" not in str(shown)

    def all_is_there(unsent):
        expect(page.locator(".reply .prose, .done")).to_have_text(shown, use_inner_text=True)
        replies(page, 3)
        page.locator(".sources summary").last.click()
        sees(page, "My sister Ines lives in Porto.")
        expect(route(page)).to_have_value("here")
        expect(page.get_by_label("Message")).to_have_value(unsent)

    draft(page, "Half a thought on Zebra9")
    page.reload()
    all_is_there("Half a thought on Zebra9")

    site.process.terminate()
    site.process.wait()
    expect(page.get_by_role("alert")).to_contain_text("open the address that it prints")
    monkeypatch.setenv("NIGHTDESK_NOW", "2026-03-02T17:00")
    page.goto(serve().url)  # another port, so the browser's own storage is of no help
    all_is_there("Half a thought on Zebra9")

    assert run("forget", "Zebra9", "--yes").code == 0
    page.reload()
    all_is_there("")
    say(page, "What is the capital of Peru?")
    replies(page, 4)
    assert "Where is my sister?" in local.last_prompt and not cloud.requests

    route(page).select_option("cloud")
    say(page, "What is the capital of Chile?")
    sees(page, "Sent to Claude")
    replies(page, 5)
    expect(route(page)).to_have_value("here")


def test_conversations_are_begun_listed_and_continued(page, serve, run, local):
    local.reply = "\n\n".join(f"Otter {n} weighs {n * 7} units." for n in range(40))
    run("ask", "Tell me about otters")
    page.goto(serve().url)
    sees(page, "Tell me about otters")
    route(page).select_option("here")
    expect(page.get_by_role("button", name="New conversation")).to_be_in_viewport()
    assert page.evaluate("scrollY") > 500
    press(page, "New conversation")
    sees(page, "What is on your mind?")
    page.reload()
    sees(page, "What is on your mind?")
    expect(route(page)).to_have_value("here")
    say(page, "Tell me about herons")
    replies(page, 1)
    press(page, "New conversation")
    sees(page, "What is on your mind?")
    draft(page, "Not sent yet")

    follow(page, "Earlier")
    expect(page.locator("main .words")).to_have_text(["Not sent yet", "Tell me about herons", "Tell me about otters"])
    follow(page, "Tell me about otters")
    say(page, "Tell me more")
    replies(page, 2)
    assert "otters" in local.last_prompt and "Not sent yet" not in local.last_prompt
    expect(page.locator(".yours")).to_contain_text(["otters", "Tell me more"])


def test_two_tabs_take_turns_at_once_and_one_is_stopped(page, serve, local):
    asked, go_on = threading.Semaphore(0), threading.Event()

    def slowly(request):
        asked.release()
        go_on.wait(120)
        return "At last."

    local.reply, site, other = slowly, serve(), page.context.new_page()
    page.goto(site.url)
    say(page, "Tell me about otters")
    assert asked.acquire(timeout=60)
    other.goto(site.url)
    sees(other, "Tell me about otters")
    press(other, "New conversation")
    sees(other, "What is on your mind?")
    say(other, "Tell me about herons")
    assert asked.acquire(timeout=60)

    page.reload()
    press(page, "Stop")
    sees(page, "Stopped.")
    go_on.set()
    sees(other, "At last.")
    expect(page.locator(".thread")).not_to_contain_text("herons")
    expect(page.locator(".thread")).not_to_contain_text("At last.")
    assert site.api.get("chat", params={"conversation": "../x"}).status_code == 400


def test_borrowed_assistants_share_one_local_model(local, desk):
    pool = AssistantPool(desk.mind, Models(desk.mind, desk.gate))
    with pool.borrow() as one, pool.borrow() as other:
        assert one.desk is not other.desk
        assert one.desk.models.local() is other.desk.models.local() is not None


def test_a_message_that_failed_is_kept_and_can_be_retried(page, serve, home, local):
    local.status = 500
    page.goto(serve().url)
    say(page, "Tell me about otters")
    expect(page.get_by_role("button", name="Retry")).to_be_visible()
    assert "Tell me about otters" in text(home, ".nightdesk/page-drafts.json")
    local.status, local.reply = 200, "They float."
    press(page, "Retry")
    sees(page, "They float.")
    expect(page.get_by_label("Message")).to_have_value("")


def test_a_cited_document_opens_as_its_text(page, serve, home, local, tmp_path):
    (home / "workspace").mkdir(exist_ok=True)
    (home / "workspace/lease.pdf").write_bytes(papers.pdf("The flat has a cellar.", "The deposit is 900 euros."))
    site = serve()
    page.goto(site.url)
    say(page, "How much is the deposit?")
    page.locator(".sources summary").click()
    follow(page, "workspace/lease.pdf (page 2)")
    expect(page.locator(".wanted .prose")).to_have_text("The deposit is 900 euros.")
    sees(page, "Page 1", "The flat has a cellar.")
    expect(page.get_by_role("link", name="Edit")).to_have_count(0)

    (tmp_path / "other.txt").write_text("Not in a listed folder.")
    for path in (str(tmp_path / "other.txt"), "workspace/../nightdesk.yaml"):
        assert "not one of the mind's" in site.api.get("notes/read", params={"path": path}).json()["error"]
