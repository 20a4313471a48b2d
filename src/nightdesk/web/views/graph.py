"""The graph: the most mentioned names, or one name among its neighbours."""

from dataclasses import asdict
from datetime import date
from weakref import WeakKeyDictionary

from nightdesk.recall.entities import key_of
from nightdesk.recall.graph import Graph
from nightdesk.recall.index import Index
from nightdesk.web.api_request import ApiRequest, Json

_MOST_NAMES = 40
_MOST_LISTED = 60
_built: WeakKeyDictionary[Index, tuple[object, Graph]] = WeakKeyDictionary()


def graph(request: ApiRequest) -> Json:
    known = request.desk.recall.using(lambda index: _current(index, request.mind.clock.now().date()))
    room = min(request.number("room") or _MOST_NAMES, _MOST_NAMES)
    name = request.text("name", "")
    centre = known.find(name) if name else None
    links = known.neighbours(centre) if centre else []
    near = (known.find(end) for link in links for end in (link.source, link.target))
    keys = list(dict.fromkeys([centre, *near]))[:room] if centre else known.most_mentioned(room)
    pairs = (sorted(map(key_of, (link.source, link.target))) for key in keys for link in known.neighbours(key))
    return {
        "centre": centre,
        "nodes": [known.entity(key) | {"key": key} for key in keys],
        "edges": sorted({(one, other) for one, other in pairs if one in keys and other in keys}),
        "links": list(map(asdict, links[:_MOST_LISTED])),
        "left_out": max(0, len(links) - _MOST_LISTED),
    }


def _current(index: Index, today: date) -> Graph:
    """Kept from one click to the next, until the notes change."""
    state = (index.database.version, today)
    if index not in _built or _built[index][0] != state:
        _built[index] = (state, Graph(index, today))
    return _built[index][1]
