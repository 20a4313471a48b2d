"""Decides which model gets a turn, and says why."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from nightdesk.embedding.encoder import Encoder
from nightdesk.errors import NightdeskError, PrivacyRefusal
from nightdesk.models.demands import Demand, demand_of
from nightdesk.models.first_download import is_awaited
from nightdesk.models.protocol import Model
from nightdesk.models.registry import Models
from nightdesk.privacy.labels import Labelled

REASONS = {
    Demand.SIMPLE: "a simple request",
    Demand.BULK: "routine work on a text",
    Demand.HARD: "hard reasoning",
    Demand.RESEARCH: "research",
}
_FOR_THE_CLOUD = (Demand.HARD, Demand.RESEARCH)


@dataclass(frozen=True)
class Route:
    place: Literal["local", "cloud", "none"]
    model: Model | None
    reason: str
    research: bool = False  # Claude may search the web
    search_tool: str | None = None  # the owner's tool for research, to be offered in this turn
    private: bool = False
    find_overflow: Callable[[], Model | None] = field(default=lambda: None, repr=False)

    @property
    def overflow(self) -> Model | None:
        """The model of the other place, should this one fail. It is loaded only when asked for."""
        return self.find_overflow()


def decide(
    models: Models,
    load_encoder: Callable[[], Encoder | None],
    message: Labelled,
    stays_because: str = "",
    force_cloud: bool = False,
    background: bool = False,
) -> Route:
    """Raises PrivacyRefusal where private text could be answered only by another machine."""
    settings = models.mind.settings.cloud
    if force_cloud and not message.private:
        return _as_told(models, demand_of(message.text, load_encoder))
    if message.private:
        return _keep_here(models, "the message is private")
    if stays_because:
        return _keep_here(models, stays_because)
    if settings.mode == "off":
        return _without_cloud(models, load_encoder, message)
    if objection := models.gate.objection(message):
        return _keep_here(models, objection)

    demand = demand_of(message.text, load_encoder)
    reason, wants_cloud = REASONS[demand], demand in _FOR_THE_CLOUD
    tool = _search_tool(models, demand)
    if settings.mode == "prefer" and not wants_cloud:
        reason, wants_cloud = "nothing private, and you prefer the cloud", True
    cloud = models.cloud(background)
    if wants_cloud and cloud:
        searches = demand is Demand.RESEARCH and not tool
        return Route("cloud", cloud, reason, searches, tool, find_overflow=models.local)
    if wants_cloud:
        reason += f", but {models.cloud_problem(background)}"
    overflow = cloud if settings.overflow else None
    if local := models.local():
        return Route("local", local, reason, search_tool=tool, find_overflow=lambda: overflow)
    if overflow:
        return Route("cloud", overflow, f"nothing private, and {_missing(models)}")
    return Route("none", None, f"{_missing(models)}, and {models.cloud_problem(background) or 'cloud.overflow is off'}")


def is_bound_for_cloud(models: Models, load_encoder: Callable[[], Encoder | None], text: str) -> bool:
    """Whether Claude is the first choice for this text, if nothing about it is private."""
    if models.cloud_problem():
        return False
    return models.mind.settings.cloud.mode == "prefer" or demand_of(text, load_encoder) in _FOR_THE_CLOUD


def _missing(models: Models) -> str:
    return (models.local_problem or "there is no local model").rstrip(".")


def _without_cloud(models: Models, load_encoder: Callable[[], Encoder | None], message: Labelled) -> Route:
    if not (local := models.local()):
        return Route("none", None, _missing(models))
    tool = (
        _search_tool(models, demand_of(message.text, load_encoder)) if models.mind.settings.cloud.search_tool else None
    )
    return Route("local", local, "the cloud is off", search_tool=tool)


def _search_tool(models: Models, demand: Demand) -> str | None:
    return (models.mind.settings.cloud.search_tool or None) if demand is Demand.RESEARCH else None


def _as_told(models: Models, demand: Demand) -> Route:
    if not (cloud := models.cloud()):
        raise NightdeskError(f"Nothing was sent: {models.cloud_problem()}. See the section `cloud` in nightdesk.yaml.")
    tool = _search_tool(models, demand)
    searches = demand is Demand.RESEARCH and not tool
    return Route("cloud", cloud, "you asked for the cloud", searches, tool)


def _keep_here(models: Models, reason: str) -> Route:
    if local := models.local():
        return Route("local", local, reason, private=True)
    if models.mind.settings.cloud.mode == "off" and (not models.local_problem or is_awaited(models.mind)):
        return Route("none", None, _missing(models), private=True)
    problem = models.local_problem or "There is no local model; name one in models.local."
    raise PrivacyRefusal(f"This must stay on this machine, because {reason}. {problem}")
