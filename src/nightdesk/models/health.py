"""What `doctor` and `models` say about the models. It downloads and loads nothing."""

from collections.abc import Iterator

from nightdesk.errors import Finding, NightdeskError
from nightdesk.models.embedded import files
from nightdesk.models.finding import find_served
from nightdesk.models.ollama import Ollama
from nightdesk.models.registry import Models
from nightdesk.models.server import Server
from nightdesk.privacy.gate.claude_api import endpoint
from nightdesk.privacy.gate.link import LinkError
from nightdesk.store.mind import Mind


def examine(models: Models) -> list[Finding]:
    return [*_local(models), _cloud(models)]


def _local(models: Models) -> Iterator[Finding]:
    if models.mind.settings.models.engine == "none":
        yield Finding(True, "Local model: none, as models.local says. Remembering, search and reminders still work.")
        return
    try:
        model = find_served(models.gate, may_pull=False)
        yield _served(model) if model else _embedded(models.mind)
    except (NightdeskError, OSError) as error:
        yield Finding(False, f"Local model: {error}")
        return
    if isinstance(model, Ollama) and _may_use_hosted_service(model):
        yield Finding(
            True,
            "Ollama's own cloud features are on. Nightdesk refuses hosted models; "
            "to turn them off altogether, start Ollama with OLLAMA_NO_CLOUD=1.",
        )


def _served(model: Ollama | Server) -> Finding:
    server = "Ollama" if isinstance(model, Ollama) else "the server"
    where = f"{server} at {model.link.target}" + (", a trusted machine" if model.link.elsewhere else "")
    can = ["tools" if model.can_use_tools else "no tools", "images" if model.can_see else "no images"]
    return Finding(True, f"Local model: {model.name} on {where} ({model.context_tokens:,} tokens, {', '.join(can)}).")


def _embedded(mind: Mind) -> Finding:
    setting = mind.settings.models.embedded
    model = files.chosen(setting)
    name = files.short_name(model)
    if not (file := files.ready(model, mind.root)):
        if not files.HUB_NAME.fullmatch(model) and not files.local_path(model, mind.root).is_dir():
            return Finding(False, f"Local model: there is no {model}. Correct the setting models.embedded.")
        return Finding(
            True, f"Local model: {name}, embedded, is fetched on first use or by `nightdesk models --fetch`."
        )
    files.require_gguf(file)
    text = f"Local model: {name}, embedded ({file.stat().st_size // 10**6:,} MB at {file})."
    if setting == "auto" and model != files.DEFAULT:
        text += f" The hub refused the better {files.short_name(files.DEFAULT)}; `nightdesk models --fetch` asks again."
        if model == files.FORMER_FALLBACK:
            text += f" Failing that, it gets {files.short_name(files.FALLBACK)}, which can use tools."
    return Finding(True, text)


def _may_use_hosted_service(model: Ollama) -> bool:
    try:
        status = model.link.ask("/api/status").get("cloud")
    except LinkError:
        return False
    return isinstance(status, dict) and status.get("disabled") is False


def _cloud(models: Models) -> Finding:
    settings = models.mind.settings.cloud
    if settings.mode == "off":
        return Finding(True, "Cloud: off.")
    if problem := models.cloud_problem():
        return Finding(False, f"Cloud: {settings.mode}, but {problem}.")
    spent = models.gate.budget.spent()
    return Finding(
        True,
        f"Cloud: {settings.mode}, {settings.model} at {endpoint(settings).url}. Today: {spent.tokens:,} of "
        f"{settings.daily_tokens:,} tokens, ${spent.dollars:.2f} of ${settings.daily_dollars:.2f}.",
    )
