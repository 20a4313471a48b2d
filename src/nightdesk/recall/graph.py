"""The entities and relations of the present notes, as a NetworkX graph."""

import difflib
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from itertools import combinations, islice, pairwise, product
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np

from nightdesk.embedding.encoder import Encoder
from nightdesk.errors import UsageError
from nightdesk.recall import rows
from nightdesk.recall.entities import ME, key_of
from nightdesk.recall.index import Index
from nightdesk.recall.known_names import UNKNOWN, KnownNames
from nightdesk.recall.table import Marks, Positions
from nightdesk.store.records import Entry

_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
_ASSOCIATIONS = "SELECT entry, id FROM links JOIN entries USING (ref) WHERE kind = 'related'"
_MOST_ASSOCIATED = 3
_Edge = tuple[str, str, dict[str, Any]]


@dataclass(frozen=True)
class Link:
    source: str
    type: str
    target: str
    phrase: str
    count: int
    place: str  # of the last entry that says so


class Graph:
    """It holds every word that might be a name, and shows only those that `KnownNames` takes for one."""

    def __init__(self, index: Index, today: date, encoder: Encoder | None) -> None:
        table, self._graph = index.table, nx.MultiDiGraph()
        # The assistant's replies are no evidence. Nor is a line whose fact has been replaced, though `find` reads it.
        shown = table.visible(today) & (table.flags & rows.SECONDHAND == 0)
        outdated = set(table.ids[_outdated(index, shown, today)].tolist())
        read = table.entries(np.flatnonzero(shown))
        self._entries = {int(table.ids[at]): entry for at, entry in read.items() if not rows.is_document(entry)}
        self._current = self._entries.keys() - outdated
        self._names = KnownNames(self._entries, encoder)
        self._full_names: dict[str, str] = {}
        named, explained = self._add_entities(index), set[tuple[int, str]]()
        for entry, source, relation, target, phrase in index.database.execute("SELECT * FROM relations ORDER BY entry"):
            self._add_link(entry, self._full(source), relation, self._full(target), phrase)
            explained.update((entry, self._full(end)) for end in (source, target) if phrase)
        for one, other in index.database.execute(_ASSOCIATIONS):
            for source, target in product(
                named.get(one, [])[:_MOST_ASSOCIATED], named.get(other, [])[:_MOST_ASSOCIATED]
            ):
                if not self._are_linked(source, target):
                    self._add_link(one, source, "related_to", target, "associated")
        # A name whose line spells out no relation still belongs with the owner, and with the names beside it.
        for entry, keys in named.items():
            for key in (key for key in keys if (entry, key) not in explained):
                self._add_link(entry, ME.key, "related_to", key, "")
                for other in keys[:_MOST_ASSOCIATED]:
                    if not self._are_linked(key, other):
                        self._add_link(entry, key, "related_to", other, "")

    def _add_entities(self, index: Index) -> dict[int, list[str]]:
        named: dict[int, list[str]] = {}
        mentions = [row for row in index.database.execute("SELECT * FROM mentions") if row[0] in self._current]
        self._full_names = _full_names({(key, kind) for _, key, _, kind in mentions})
        for entry, given, name, kind in mentions:
            named.setdefault(entry, []).append(key := self._full(given))
            self._names.add(key, entry, name, kind)
        self._names.add_openings(sorted(self._current), named, self._full_names)
        self._graph.add_nodes_from([ME.key, *self._names.candidates])
        return named

    def _full(self, key: str) -> str:
        return self._full_names.get(key, key)

    def _are_linked(self, one: str, other: str) -> bool:
        return bool(self._graph.has_edge(one, other) or self._graph.has_edge(other, one))

    def _add_link(self, entry: int, source: str, relation: str, target: str, phrase: str) -> None:
        if entry in self._current and source != target and source in self._graph and target in self._graph:
            key, place = f"{relation} {phrase}".strip(), _NOT_XML.sub("", self._entries[entry].place)
            count = self._graph.get_edge_data(source, target, key, {"count": 0})["count"] + 1
            self._graph.add_edge(source, target, key, type=relation, phrase=phrase, count=count, place=place)

    def find(self, name: str) -> str:
        """The entity's key, from its name or one word of it. Whatever an entry names is found, even in lower case."""
        if (key := self._full(key_of(name))) in self._graph and self._names.is_name(key):
            return key
        partial = sorted(known for known in self._graph if key in known.split() and self._names.is_name(known))
        if len(partial) == 1:
            return str(partial[0])
        if not partial and self._names.uses(key):
            return key
        close = partial[:5] or [*filter(self._names.is_name, difflib.get_close_matches(key, self._graph, 6))][:3]
        advice = (
            f"Did you mean {' or '.join(self._name(k) for k in close)}?"
            if close
            else "`nightdesk graph` lists the names that they hold."
        )
        raise UsageError(f"Your notes name no {name!r}. {advice}")

    def _name(self, key: str) -> str:
        return ME.name if key == ME.key else _NOT_XML.sub("", self._names.spelling(key))

    def entity(self, key: str) -> dict[str, object]:
        kind = self._names.kind(key) if self._names.is_name(key) else UNKNOWN
        return {"name": self._name(key), "kind": kind, "mentions": len(self._names.uses(key))}

    def entries(self, key: str) -> list[Entry]:
        """Those that name it: facts and notes, then the log, newest first."""
        found = sorted((self._entries[number] for number in self._names.uses(key)), key=lambda e: (e.path, e.line))
        return [e for e in found if not e.speaker] + [e for e in reversed(found) if e.speaker]

    def most_mentioned(self, count: int) -> list[str]:
        """Of names that are mentioned equally often, people come first."""
        written = {key: len(each.inside) + len(each.opening) for key, each in self._names.candidates.items()}
        likely = sorted(written.keys() - {ME.key}, key=lambda key: (-written[key], key))
        keys = list(islice(filter(self._names.is_name, likely), 2 * count))
        keys.sort(key=lambda key: (-len(self._names.uses(key)), self._names.kind(key) != ME.kind, key))
        has_owner = any(self._are_linked(ME.key, key) for key in keys)
        return [*[ME.key] * has_owner, *keys][:count]

    def _edges(self, one: str, other: str) -> list[_Edge]:
        edges = [
            (source, target, data)
            for source, target in ((one, other), (other, one))
            for data in self._graph.get_edge_data(source, target, default={}).values()
        ]
        return [edge for edge in edges if edge[2]["phrase"]] or edges[:1]

    def _link(self, edge: _Edge) -> Link:
        source, target, data = edge
        return Link(self._name(source), data["type"], self._name(target), data["phrase"], data["count"], data["place"])

    def neighbours(self, key: str) -> Iterator[Link]:
        """The strongest first."""
        others = sorted(set(nx.all_neighbors(self._graph, key))) if key in self._graph else []
        edges = [(other, edge) for other in others for edge in self._edges(key, other)]
        edges.sort(key=lambda pair: (not pair[1][2]["phrase"], -pair[1][2]["count"]))
        return (self._link(edge) for other, edge in edges if self._names.is_name(other))

    def linked_pairs(self, keys: Iterable[str]) -> list[tuple[str, str]]:
        return [(one, other) for one, other in combinations(sorted(keys), 2) if self._are_linked(one, other)]

    def path(self, start: str, end: str) -> list[Link]:
        """The shortest chain, whichever way each link points. Empty if there is none."""
        names = nx.subgraph_view(self._graph, filter_node=lambda key: key in (start, end) or self._names.is_name(key))
        try:
            keys = nx.shortest_path(names.to_undirected(as_view=True), start, end)
        except (nx.NetworkXNoPath, nx.NodeNotFound):
            return []
        return [self._link(self._edges(one, other)[0]) for one, other in pairwise(keys)]

    def export(self, file: Path) -> None:
        names = self._graph.subgraph(self.most_mentioned(len(self._graph))).copy()
        nx.set_node_attributes(names, {key: self.entity(key) for key in names})
        nx.write_graphml(nx.relabel_nodes(names, lambda key: _NOT_XML.sub("", key)), file)


def _full_names(mentioned: set[tuple[str, str]]) -> dict[str, str]:
    """A first name stands for the one person who has it. Either form may be the one that is known as a person's."""
    people = {key for key, kind in mentioned if kind == "person"}
    others = {key for key, kind in mentioned if kind} - people
    full = {key for key, _ in mentioned if " " in key and key not in others and people & {key, key.split()[0]}}
    bearers = Counter(key.split()[0] for key in full)
    return {key.split()[0]: key for key in full if bearers[key.split()[0]] == 1}


def _outdated(index: Index, shown: Marks, today: date) -> Positions:
    """The lines that only facts which have ended came from."""
    table = index.table
    ended = table.entries(np.flatnonzero(table.rows["ends"] <= today.toordinal()))
    refs = {ref for fact in ended.values() for ref in fact.sources}
    citing = table.linking_to(refs, "from")
    current = table.entries(citing[shown[citing] & (table.flags[citing] & rows.FACT > 0)])
    lines = table.with_refs(refs - {ref for fact in current.values() for ref in fact.sources})
    return lines.compress(table.flags[lines] & rows.FACT == 0)
