"""Words on a time or a name may have several meanings. The page is sent the question, and asks again with the answers."""

import re
from collections.abc import Callable

from nightdesk.agenda.when.questions import Unclear
from nightdesk.errors import UsageError
from nightdesk.store.mind import Mind
from nightdesk.store.writing import Change
from nightdesk.web.api_request import ApiRequest, Json

_LONGEST_PHRASE = 1000


def asking(attempt: Callable[[ApiRequest, list[int]], Json]) -> Callable[[ApiRequest], Json]:
    """`chosen` in the request holds the numbers of the options that were picked so far, counted from 0."""

    def handler(request: ApiRequest) -> Json:
        try:
            return attempt(request, [int(number) for number in re.findall(r"\d{1,3}", request.text("chosen", ""))])
        except Unclear as unclear:
            if not unclear.options:
                raise
            return {"question": unclear.question, "options": unclear.options}

    return handler


def phrase(request: ApiRequest, name: str, default: str | None = None) -> str:
    """A few typed words, on one line."""
    if len(words := " ".join(request.text(name, default).split())) > _LONGEST_PHRASE:
        raise UsageError(f"That is over {_LONGEST_PHRASE} characters. Put it in fewer words.")
    return words


def unsaved(mind: Mind) -> Change:
    """For what only reads or plans, and so need not wait for a write."""
    return Change(mind.root, mind.clock, "never saved")
