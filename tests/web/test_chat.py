"""Chat on the page: streaming, route, sources, approvals and stopping."""

import json
import threading

from playwright.sync_api import expect

import standin
from browsing import follow, go, press, say, sees
from living import text
from standin import Calls

LOG = "memory/2026-03-02.md"


def test_a_reply_streams_shows_its_route_and_sources_and_can_be_stopped(page, serve, home, local, monkeypatch):
    (home / "MEMORY.md").write_text("## People\n- My sister Ines lives in Porto.\n")
    go_on, finish = threading.Semaphore(0), standin._Handler.as_ollama

    def in_two_parts(handler, request, reply, cut):
        handler.answer(json.dumps({"message": {"role": "assistant", "content": reply}}) + "\n", "application/x-ndjson")
        go_on.acquire(timeout=120)
        handler.answer = lambda body, _: handler.wfile.write(body.encode())
        finish(handler, request, " in **Porto**.", cut)

    monkeypatch.setattr(standin._Handler, "as_ollama", in_two_parts)
    local.reply = ["She lives", "Once upon a time"]
    page.goto(serve().url)
    say(page, "Where does my sister live?")
    expect(page.locator(".reply .prose")).to_have_text("She lives")
    go_on.release()
    expect(page.locator(".reply strong")).to_have_text("Porto")
    sees(page, "On this machine")
    page.get_by_text("From 1 memory").click()
    follow(page, "MEMORY.md:2")
    expect(page.locator(".wanted")).to_contain_text("Ines lives in Porto")

    go(page, "Chat")
    sees(page, "From 1 memory")
    say(page, "Tell me a story")
    sees(page, "Once upon a time")
    press(page, "Stop")  # while the model is silent
    sees(page, "Stopped. What was said so far is in the log.")
    assert "nightdesk: Once upon a time" in text(home, LOG)
    go_on.release()

    page.reload()
    sees(page, "She lives in Porto.", "Tell me a story")
    press(page, "New conversation")
    go_on.release()
    say(page, "Hello")
    while not local.requests[-1]["messages"][-1]["content"].endswith("Hello"):
        page.wait_for_timeout(50)
    assert "Tell me a story" not in local.last_prompt


def test_approvals_wait_without_holding_up_other_views(page, serve, home, local):
    def attempt(command):
        local.reply = [Calls("run_command", {"command": command}), "That is all."]
        say(page, "Run the command")

    def finished(turns):
        expect(page.get_by_text("On this machine", exact=True)).to_have_count(turns)
        return text(home, "workspace/count").split()

    site = serve()
    page.goto(site.url)
    attempt("echo no >> count #\u200b")
    expect(page.locator(".question pre")).to_have_text("echo no >> count #\\u200b")
    assert site.api.post("chat/answer", json={"key": "another action", "answer": "once"}).status_code == 400
    assert "under way" in site.api.post("chat/say", json={"text": "Hi", "where": "auto"}).json()["error"]
    go(page, "Memory")
    page.get_by_label("A fact to remember").fill("The boiler was serviced in May.")
    press(page, "Remember")
    sees(page, "The boiler was serviced in May.")
    go(page, "Chat")
    page.reload()
    press(page, "No")
    assert finished(1) == []

    attempt("echo yes >> count")
    press(page, "Allow once")
    assert finished(2) == ["yes"]
    attempt("echo yes >> count")
    press(page, "Always allow")
    assert finished(3) == ["yes"] * 2
    attempt("echo yes >> count")
    assert finished(4) == ["yes"] * 3

    go(page, "Today")
    page.get_by_text("1 allowed action").click()
    press(page, "Withdraw")
    expect(page.get_by_text("1 allowed action")).to_have_count(0)
    go(page, "Chat")
    attempt("echo yes >> count")
    expect(page.locator(".question")).to_be_visible()
    press(page, "Stop")
    assert finished(5) == ["yes"] * 3


def test_what_is_forgotten_leaves_the_screen(page, serve, home):
    page.goto(serve().url)
    say(page, "Remember that my locker is number Zebra9")
    sees(page, "No model")
    say(page, "/forget Zebra9")
    expect(page.locator("#toasts")).to_contain_text("Say it in words")
    assert "/forget" not in text(home, LOG)
    say(page, "Forget about Zebra9")
    press(page, "Yes")
    expect(page.locator("main")).not_to_contain_text("Zebra9")
    assert "Zebra9" not in text(home, "MEMORY.md") + text(home, LOG)


def test_the_owner_chooses_the_route_and_sees_what_left(page, serve, local, cloud):
    page.goto(serve().url)
    go(page, "Outbound")
    sees(page, "Nothing has left this machine")
    go(page, "Chat")
    say(page, "What is the capital of Peru?")
    sees(page, "Sent to Claude")
    page.get_by_label("Where it is answered").select_option("here")
    say(page, "What is the capital of Chile?")
    sees(page, "On this machine")
    assert not cloud.saw("Chile")

    go(page, "Outbound")
    sees(page, "1 call", "110 tokens", "$0.0003")
    expect(page.get_by_role("group", name="The cost of each day")).to_be_visible()
    page.locator("summary").click()
    expect(page.locator(".payload")).to_contain_text("capital of Peru")
