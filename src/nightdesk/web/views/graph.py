"""The graph: the most mentioned names, or one name among its neighbours, with the entries that name it."""

from dataclasses import asdict
from itertools import islice
from weakref import WeakKeyDictionary

from nightdesk.desk import Desk
from nightdesk.recall.graph import Graph
from nightdesk.recall.index import Index
from nightdesk.web.api_request import ApiRequest, Json
from nightdesk.web.shared_json import entries_json

_MOST_NAMES = 40
_MOST_LISTED = 60
_ENTRIES_A_PAGE = 15
_built: WeakKeyDictionary[Index, tuple[object, Graph]] = WeakKeyDictionary()


def graph(request: ApiRequest) -> Json:
    known, name = _current(request.desk), request.text("name", "")
    room = min(request.number("room") or _MOST_NAMES, _MOST_NAMES)
    centre = known.find(name) if name else None
    links = list(islice(known.neighbours(centre), 2 * _MOST_LISTED)) if centre else []
    near = (known.find(end) for link in links for end in (link.source, link.target))
    keys = list(dict.fromkeys([centre, *near]))[:room] if centre else known.most_mentioned(room)
    return {
        "centre": centre,
        "nodes": [known.entity(key) | {"key": key} for key in keys],
        "edges": known.linked_pairs(keys),
        "links": list(map(asdict, links[:_MOST_LISTED])),
        "left_out": max(0, len(links) - _MOST_LISTED),  # at least
    }


def entries(request: ApiRequest) -> Json:
    known = _current(request.desk)
    page, following = request.page(known.entries(known.find(request.text("name"))), _ENTRIES_A_PAGE)
    return {"items": entries_json(request.desk, page), "next": following}


def _current(desk: Desk) -> Graph:
    """Kept from one click to the next, until the notes change."""

    def of(index: Index) -> Graph:
        state = (index.database.version, today := desk.mind.clock.now().date())
        if index not in _built or _built[index][0] != state:
            _built[index] = (state, Graph(index, today, desk.encoder))
        return _built[index][1]

    return desk.recall.using(of)
