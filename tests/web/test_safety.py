"""Only the owner's own tab gets in, and nothing in a note can run or load anything."""

import socket
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx2
import psutil
import pytest
from playwright.sync_api import expect

from browsing import follow, go, say, sees
from living import text
from nightdesk.privacy.labels import fixed
from nightdesk.web.app import READS, WRITES


@pytest.fixture
def other_site():
    """Another origin on loopback, which notes every request."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            self.send_error(404)

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.asked, server.url = [], f"http://127.0.0.1:{server.server_port}"
    threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def test_hostile_text_stays_text_in_every_view_and_fits_a_phone(page, serve, home, desk, local, other_site):
    url, script = other_site.url, "<script>window.hacked=1</script>"
    hostile = (
        f"{script} <img src={url}/a onerror=window.hacked=1> ![pixel]({url}/b) [click](javascript:window.hacked=1) "
        f"[run](data:text/html,x) [act](#edit?path=SOUL.md) <style>@import '{url}/c'</style> {'W' * 200}"
    )
    (home / "MEMORY.md").write_text(
        f"## {script}\n- Ines likes [[<img src=x>]]. {hostile} <!-- id:h1 since:2026-03-01 sum:1 from:x -->\n"
    )
    (home / "dreams/portraits").mkdir(exist_ok=True)
    (home / "dreams/2026-03-01.md").write_text(f"## {script}\n- Hypothesis: {hostile}\n")
    (home / "dreams/portraits/2026-03-01.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40" onload="top.hacked=1">'
        f'<script>top.hacked=1;fetch("{url}/d")</script><image href="{url}/e" width="9" height="9"/></svg>'
    )
    (home / "memory/self").mkdir(exist_ok=True)
    (home / "memory/self/feelings.md").write_text(f"- {hostile}\n")
    (home / "cron/odd.md").write_text(f"---\nat: 2026-03-02 18:00\n---\n{hostile}\n")
    desk.inbox.deliver("news", fixed(hostile))
    desk.gate.ledger.record(script, script, [], hostile)
    local.reply = f"{hostile}\n\n| a | b |\n|:-:|--:|\n| 1 | 2 |\n\n```html\n{script}\n```"
    site, fetched = serve(), []
    page.on("request", lambda request: fetched.append(request.url))
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(site.url)

    def harmless(*shown):
        sees(page, *(shown or [script]))
        assert page.evaluate("window.hacked") is None
        assert page.locator("main :is(script, style, iframe, img:not([src^='data:']), [onerror])").count() == 0
        assert page.locator("main .prose a:not([href^='http'])").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    say(page, f"What does Ines like? {hostile}")
    harmless("On this machine", script, "[image: pixel]")
    expect(page.locator(".reply td")).to_have_count(2)
    for view in ("Today", "Changes", "Plots", "Memory"):
        go(page, view)
        harmless()
    follow(page, "Trace line 2")
    harmless("Usefulness", script)
    follow(page, "Edit the file")
    harmless("Discard", script)
    page.goto(f"{site.origin}/#memory?q=Ines {script}")
    harmless("MEMORY.md:2", script)
    page.goto(f"{site.origin}/#changes?path=MEMORY.md")
    page.get_by_text("by hand").first.click()
    harmless("Show bookkeeping", script)
    go(page, "Dreams")
    expect(page.get_by_alt_text("Self-portrait")).to_have_js_property("naturalWidth", 40)
    harmless()
    go(page, "Graph")
    harmless("<img src=x>")
    go(page, "Outbound")
    page.locator("summary").click()
    harmless("onerror")
    assert other_site.asked == []
    assert all(address.startswith((f"{site.origin}/", "data:")) for address in fetched)


def test_the_door(serve, home, other_site):
    site = serve()
    listening = [
        each.laddr.ip for each in psutil.Process(site.process.pid).net_connections() if each.status == "LISTEN"
    ]
    assert listening == ["127.0.0.1"]
    for method, names in (("GET", READS), ("POST", [*WRITES, "token"])):
        for name in names:
            assert site.api.request(method, name, headers={"Authorization": "Bearer guess"}).status_code == 401
    for header in (
        {"Host": "rebound.example"},
        {"Host": "localhost.example"},
        {"Origin": other_site.url},
        {"Origin": "null"},
    ):
        assert site.api.get("today", headers=header).status_code == 403
        assert site.api.get(site.origin, headers=header).status_code == 403
    assert site.api.get("today", headers={"Origin": site.origin}).status_code == 200

    front = httpx2.get(site.origin, trust_env=False)
    assert site.token not in front.text and "set-cookie" not in front.headers
    policy = front.headers["content-security-policy"]
    assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy and "unsafe" not in policy

    (home.parent / "outside.md").write_text("- elsewhere\n")
    for path in (
        "../outside.md",
        "memory/../../outside.md",
        str(home.parent / "outside.md"),
        ".git/a.md",
        "agent.py",
        "",
    ):
        assert "not one of the mind's" in site.api.get("notes/source", params={"path": path}).json()["error"]
        assert site.api.post("notes/save", json={"path": path, "base": "", "text": "x"}).status_code == 400
    assert text(home.parent, "outside.md") == "- elsewhere\n"
    for body in (b"{", b"[1]", b"\xff", b'{"text": 5}', b'{"text": " "}', b" " * (17 * 2**20)):
        assert site.api.post("memory/remember", content=body).status_code == 400
    assert site.api.get("changes", params={"start": "-1"}).status_code == 400
    assert site.api.get("changes/diff", params={"commit": "--output=x"}).status_code == 400


def test_the_browser_is_opened_with_a_ticket_that_works_once(page, serve, tmp_path, monkeypatch):
    opener, opened = tmp_path / "browser", tmp_path / "opened"
    opener.write_text(f"#!{sys.executable}\nimport sys\nopen({str(opened)!r}, 'w').write(sys.argv[1])\n")
    opener.chmod(0o700)
    monkeypatch.setenv("BROWSER", str(opener))
    site = serve("--json")
    while not (address := text(tmp_path, "opened")):
        time.sleep(0.05)
    assert site.token not in address
    page.goto(address)
    sees(page, "What is on your mind?")
    page.evaluate("localStorage.clear()")
    page.goto(address)
    sees(page, "Open the address that nightdesk web printed")
    page.goto(site.url)
    sees(page, "What is on your mind?")
    site.process.terminate()
    expect(page.get_by_role("alert")).to_contain_text("Nightdesk is not answering")
    site.process.wait()


def test_a_port_that_cannot_be_had_is_explained(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = run("web", "--port", port := taken.getsockname()[1])
    assert result.code == 1 and f"Cannot listen on port {port}" in result.err
    assert run("web", "--port", "70000").code == 2
