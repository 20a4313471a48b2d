"""The gate's labels and last net, for models, pages and notifications."""

import gzip

import apprise.plugins.discord
import pytest

from nightdesk.errors import NightdeskError, PrivacyRefusal
from nightdesk.models.protocol import Image, Message, Request, ToolCall, ToolSpec
from nightdesk.privacy.gate import web
from nightdesk.privacy.labels import Labelled, Origin, fixed
from nightdesk.store.command_lines import split_command

IBAN = "GB29 NWBK 6016 1331 9268 19"
SECRET = Labelled("a secret", True, Origin.OWNER)
HELLO = Message("user", fixed("Hello"))


@pytest.mark.parametrize(
    "request_",
    [
        Request("test", (Message("system", SECRET), HELLO)),
        Request("test", (HELLO, Message("assistant", SECRET), HELLO)),
        Request("test", (HELLO, Message("tool", SECRET, answers=ToolCall("1", "read", {})))),
        Request("test", (Message("user", fixed("Look"), (Image(b"png"),)),)),
        Request("test", (Message("user", fixed(f"Pay\n{IBAN}")),)),
        Request("test", (Message("user", fixed("About Zoë Quill")),)),
        Request("test", (HELLO, Message("assistant", fixed(""), tool_calls=(ToolCall("1", "pay", {"to": [IBAN]}),)))),
        Request("test", (HELLO,), (ToolSpec("pay", f"Pays {IBAN}", {"type": "object"}),)),
    ],
    ids=["system", "history", "result", "image", "wrong label", "term", "arguments", "tool description"],
)
def test_no_part_of_a_payload_gets_by(cloud, desk, configure, request_):
    configure(privacy={"terms": ["Zoë Quill"]})
    with pytest.raises(PrivacyRefusal):
        desk.models.cloud().complete(request_)
    assert (cloud.requests, desk.gate.ledger.calls(), desk.gate.budget.spent().tokens) == ([], [], 0)


def test_an_allowed_image_leaves_and_is_recorded_by_its_digest(cloud, desk):
    desk.models.cloud().complete(Request("test", (Message("user", fixed("Look"), (Image(b"png", private=False),)),)))
    assert cloud.saw("cG5n")
    (payload,) = desk.gate.ledger.payloads().values()
    assert "sha256" in payload
    assert "cG5n" not in payload


def test_the_net_lets_by_only_what_the_owner_marked_public(desk, home):
    (home / "MEMORY.md").write_text(f"- The club's account is {IBAN} #public\n- NWBK #public\n")
    assert desk.gate.objection(fixed(f"Recalled: The club's account is {IBAN}")) is None
    assert "IBAN" in desk.gate.objection(fixed(f"My own account is {IBAN}"))


def test_a_correction_holds_at_the_gate_too(run, cloud):
    text = f"Is {IBAN} the example from the standard?"
    assert run("ask", text).code == 3
    run("classify", text, "--public")
    assert run("ask", text, "--new", "--json").json["route"] == "cloud"


def test_an_account_number_in_claudes_own_reply_does_not_bar_the_cloud(run, local, cloud):
    cloud.reply = [f"Like this: {IBAN}", "Rain."]
    run("ask", "How are international account numbers formatted?")
    assert run("ask", "Write a haiku about rain").code == 0


def test_a_page_is_fetched_through_redirects_and_each_hop_is_recorded(serve, desk):
    page = (200, {"Content-Type": "text/html", "Content-Encoding": "gzip"}, gzip.compress(b"<p>Hi</p>"))
    server = serve({"/old": (301, {"Location": "new"}, ""), "/new": page})
    url = f"http://localhost:{server.server_port}"
    assert desk.gate.fetch(fixed(f"{url}/old"), "page", allow_private_address=True) == (b"<p>Hi</p>", "text/html")
    assert server.seen[1].headers["Host"] == f"localhost:{server.server_port}"
    assert list(desk.gate.ledger.payloads().values()) == [f"{url}/old", f"{url}/new"]


def test_forgetting_takes_a_sites_name_out_of_the_ledger(serve, desk, run):
    run("remember", "The Thornwick society meets on Mondays")
    url = f"http://localhost:{serve({'*': 'page'}).server_port}/thornwick"
    desk.gate.fetch(fixed(url), "page", allow_private_address=True)
    assert "localhost" in run("outbound").out
    run("forget", "Thornwick", "--yes")
    assert [call.where for call in desk.gate.ledger.calls()] == ["a web site"]


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "127.1", "2130706433"])
def test_a_private_address_is_not_fetched(serve, desk, host):
    server = serve({"*": "inside"})
    with pytest.raises(NightdeskError, match="private network"):
        desk.gate.fetch(fixed(f"http://{host}:{server.server_port}/"), "page")
    assert server.seen == []


def test_a_redirect_to_a_private_address_is_not_followed(serve, desk, monkeypatch):
    inside = serve({"*": "inside"})
    outside = serve({"*": (302, {"Location": inside.url}, "")})
    monkeypatch.setattr(web, "is_public", lambda address: not outside.seen)
    with pytest.raises(NightdeskError, match="private network"):
        desk.gate.fetch(fixed(outside.url), "page")
    assert (len(outside.seen), inside.seen) == (1, [])


def test_which_addresses_are_public():
    private = ["10.0.0.1", "100.64.0.1", "169.254.0.1", "224.0.0.1", "fd00::1", "::ffff:10.0.0.1", "64:ff9b::a00:1"]
    assert not any(map(web.is_public, private))
    assert all(map(web.is_public, ["11.0.0.1", "2600::1", "64:ff9b::b00:1"]))


def test_an_address_is_a_message_too(serve, desk):
    server = serve({"*": "page"})
    for url in (Labelled(server.url, True, Origin.ASSISTANT), fixed(f"{server.url}/?q={IBAN.replace(' ', '%20')}")):
        with pytest.raises(PrivacyRefusal):
            desk.gate.fetch(url, "page", allow_private_address=True)
    assert server.seen == []


@pytest.mark.parametrize(
    ("answer", "complaint"),
    [
        ((404, {}, ""), "404"),
        ((302, {"Location": "/"}, ""), "redirects more than"),
        ((302, {"Location": "ftp:notes.txt"}, ""), "Only http|Could not fetch"),
        ((200, {"Content-Encoding": "gzip"}, gzip.compress(bytes(21_000_000), 1)), "larger than 20 MB"),
    ],
    ids=["missing", "loop", "other scheme", "huge"],
)
def test_a_bad_page_is_explained(serve, desk, answer, complaint):
    with pytest.raises(NightdeskError, match=complaint):
        desk.gate.fetch(fixed(serve({"*": answer}).url), "page", allow_private_address=True)


def test_a_notification_leaves_only_if_harmless_and_its_token_is_not_recorded(serve, desk):
    server = serve({"*": "ok"})
    urls = [f"json://127.0.0.1:{server.server_port}/token123"]
    for title, body in (("Reminder", SECRET), (IBAN, fixed("Pay"))):
        with pytest.raises(PrivacyRefusal):
            desk.gate.notify(urls, title, body)
    assert server.seen == []
    with pytest.raises(NightdeskError, match="cannot use"):
        desk.gate.notify(["nonsense", *urls], "Reminder", fixed("Water the ferns"))
    assert server.seen[0].json["message"] == "Water the ferns"
    assert [call.where for call in desk.gate.ledger.calls()] == ["json://"]


def test_a_long_notification_reaches_discord_in_parts_that_it_takes(serve, desk, monkeypatch):
    def webhook(request):
        return (400, {}, {"code": 50035}) if len(request.json["content"]) > 2000 else (204, {}, "")

    server, words = serve({"*": webhook}), [f"row{number}" for number in range(600)]
    monkeypatch.setattr("apprise.plugins.discord.NotifyDiscord.notify_url", server.url)
    monkeypatch.setattr("apprise.plugins.base.NotifyBase.throttle", lambda *args, **kwargs: None)
    service = apprise.plugins.discord.NotifyDiscord(webhook_id="1" * 18, webhook_token="a" * 64)
    monkeypatch.setattr("apprise.Apprise.instantiate", lambda url: service)  # its address has no place for a host
    desk.gate.notify(["discord://hook/token"], "Nightdesk", fixed(" ".join(words)))
    assert len(server.seen) == 3
    assert [word for each in server.seen for word in each.json["content"].split() if "row" in word] == words


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        (r"C:\Tools\node.exe server.js", [r"C:\Tools\node.exe", "server.js"]),
        (r""""C:\My Tools\a.exe" C:\O'Neil\ \\nas\notes""", [r"C:\My Tools\a.exe", "C:\\O'Neil\\", r"\\nas\notes"]),
        (r"node my\ server.js 'a #b'", ["node", "my server.js", "a #b"]),
    ],
)
def test_a_windows_command_keeps_its_backslashes(typed, words):
    assert split_command(typed) == words
