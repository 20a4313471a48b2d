"""Finds the local model that the settings ask for."""

import os
from contextlib import suppress
from dataclasses import replace

from nightdesk.errors import NightdeskError
from nightdesk.models import ollama
from nightdesk.models.backend_helpers import failing_as
from nightdesk.models.ollama import Ollama
from nightdesk.models.protocol import ModelError
from nightdesk.models.server import Server
from nightdesk.notices import warn
from nightdesk.privacy.gate.addresses import parse_address
from nightdesk.privacy.gate.gate import Gate
from nightdesk.privacy.gate.link import Link, LinkError, NotListening


def find_served(gate: Gate, may_pull: bool = True) -> Ollama | Server | None:
    """The model on a server, or None where the embedded engine is to be used. Raises ModelError."""
    settings = gate.mind.settings.models
    if settings.engine == "server":
        return _on_server(gate)
    if settings.engine == "ollama":
        name = settings.name or settings.ollama_model
        ollama.refuse_hosted_name(name)
        with failing_as("Ollama cannot be used"):
            try:
                return _on_ollama(gate, _running_ollama(gate), name, may_pull)
            except NotListening as error:
                raise LinkError(f"{error}; start it with `ollama serve`") from error
    return _whatever_ollama_has(gate, may_pull) if settings.engine == "auto" else None


def _running_ollama(gate: Gate) -> Link:
    address = parse_address(gate.mind.settings.models.ollama_host, ollama.DEFAULT_PORT)
    link = Link(gate, address)
    link.ask("/api/version")
    return link


def _on_ollama(gate: Gate, link: Link, name: str, may_pull: bool) -> Ollama:
    ollama.refuse_hosted_name(name)
    name = ollama.full_name(name)
    if may_pull and name.lower() not in ollama.installed(link):
        from nightdesk.privacy.gate.ollama_pull import pull

        warn(f"Ollama does not have {name} yet. Pulling it.")
        pull(link, name)
    return Ollama(link, name, gate.mind.settings.models)


def _whatever_ollama_has(gate: Gate, may_pull: bool) -> Ollama | None:
    settings = gate.mind.settings.models
    try:
        link = _running_ollama(gate)
        present = ollama.installed(link)
    except NotListening:
        return None
    except NightdeskError as error:
        warn(f"Using the embedded model, not Ollama: {error}")
        return None
    try:
        return _on_ollama(gate, link, settings.ollama_model, may_pull)
    except NightdeskError as error:
        if not may_pull:
            raise
        problem = str(error).rstrip(".")
    for name in present:
        with suppress(ModelError):
            model = Ollama(link, name, settings)
            warn(f"{problem}. Using {model.name} instead.")
            return model
    warn(f"{problem}. Using the embedded model instead.")
    return None


def _on_server(gate: Gate) -> Ollama | Server:
    settings = gate.mind.settings.models
    with failing_as("The model server cannot be used"):
        address = parse_address(settings.server_url, 8080)
        address = replace(address, prefix=address.prefix.removesuffix("/v1"))
        link = Link(gate, address, os.environ.get("NIGHTDESK_SERVER_KEY", "").strip())
    # Ollama speaks this format too, but there it truncates, and hides which models are hosted.
    with suppress(LinkError):
        if "version" in link.ask("/api/version") and "models" in link.ask("/api/tags"):
            return Ollama(link, settings.name or settings.ollama_model, settings)
    return Server(link, settings.name, settings)
