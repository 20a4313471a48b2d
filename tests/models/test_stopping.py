"""A stop token ends a call to any back end, also before its first token."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from nightdesk.agenda.presence import TURN_LOCK
from nightdesk.desk import Desk
from nightdesk.models.protocol import Message, Request
from nightdesk.privacy.labels import fixed
from nightdesk.scheduler.giving_way import giving_way
from nightdesk.stopping import Stopped
from nightdesk.store.mind import Mind

OLLAMA = {"/api/version": {"version": "0.24.0"}, "/api/tags": {"models": [{"name": "m"}]}, "/api/show": {}}


class Silence:
    """A route that says nothing until the client hangs up."""

    def __init__(self):
        self.asked, self.hung_up = threading.Event(), threading.Event()

    def __call__(self, request):
        self.asked.set()
        if request.connection.recv(1) == b"":
            self.hung_up.set()
        return ""


def hello():
    return Request("a test", (Message("user", fixed("Hello")),))


@pytest.mark.parametrize("back_end", ["ollama", "server", "claude"])
def test_a_stop_hangs_up_on_a_silent_server(back_end, home, serve, monkeypatch):
    silence, request = Silence(), hello()
    routes = {"ollama": OLLAMA, "server": {"/v1/models": {"data": [{"id": "m"}]}}, "claude": {}}[back_end]
    server = serve(routes | dict.fromkeys(["/api/chat", "/v1/chat/completions", "/v1/messages"], silence))
    for name in ("OLLAMA_HOST", "NIGHTDESK_SERVER_URL", "ANTHROPIC_BASE_URL"):
        monkeypatch.setenv(name, server.url)
    monkeypatch.setenv("NIGHTDESK_LOCAL", "none" if back_end == "claude" else f"{back_end}:m")
    monkeypatch.setenv("NIGHTDESK_CLOUD", "prefer")
    monkeypatch.setenv("ANTHROPIC_API_KEY", "a-test-key")
    desk = Desk(Mind(home))
    model = desk.models.cloud() if back_end == "claude" else desk.models.local()
    with ThreadPoolExecutor() as pool:
        call = pool.submit(model.complete, request)
        assert silence.asked.wait(60)
        request.stop_token.stop()
        assert isinstance(call.exception(60), Stopped)
    assert silence.hung_up.wait(60)
    sent = len(server.seen)
    with pytest.raises(Stopped):
        model.complete(request)
    assert len(server.seen) == sent


def test_a_job_in_any_thread_gives_way_and_can_itself_be_stopped(home, serve, monkeypatch):
    first, second, request = Silence(), Silence(), hello()
    server = serve(OLLAMA | {"/api/chat": first})
    monkeypatch.setenv("OLLAMA_HOST", server.url)
    monkeypatch.setenv("NIGHTDESK_LOCAL", "ollama:m")
    desk = Desk(Mind(home))
    owners_models = desk.models

    def job():
        with giving_way(desk) as job_desk:
            job_desk.models.local().complete(request)

    with ThreadPoolExecutor() as pool:
        call = pool.submit(job)
        assert first.asked.wait(60)
        server.routes["/api/chat"] = second
        with desk.mind.lock(TURN_LOCK):
            assert first.hung_up.wait(60)
            assert (desk.models, second.asked.is_set()) == (owners_models, False)
        assert second.asked.wait(60)
        request.stop_token.stop()
        assert isinstance(call.exception(60), Stopped)
