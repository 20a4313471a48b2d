"""The calls to Chroma itself: embedded, or a server, where the gate sees each one first."""

import hashlib
import zlib
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np

from nightdesk.embedding.encoder import Vector
from nightdesk.privacy.labels import Labelled, Origin, origin_of
from nightdesk.store.layout import MARKER
from nightdesk.store.machines import this_machine
from nightdesk.store.mind import Mind
from nightdesk.store.records import Entry

if TYPE_CHECKING:
    from nightdesk.privacy.gate.gate import Gate

_GRAPH = {"hnsw": {"space": "ip", "ef_construction": 100, "ef_search": 300, "max_neighbors": 24}}
_AT_ONCE = 5000
_SAVED = "index_metadata.pickle"  # appears when Chroma first saves a graph


class Client:
    def __init__(self, mind: Mind, gate: "Gate", epoch: str) -> None:
        import chromadb

        self._gate, self._server = gate, mind.settings.recall.chroma_server
        self.foreign = False
        # Named outright, or a .env file in the working folder could redirect it.
        fixed = {"anonymized_telemetry": False, "_env_file": None}
        if self._server:
            self._client = self._connect(mind, chromadb.Settings(**fixed))
        else:
            settings = chromadb.Settings(chroma_api_impl="chromadb.api.rust.RustBindingsAPI", **fixed)
            self._client = _embedded(str(mind.index_dir / "chroma"), settings)
        self._name = _collection_name(mind)
        self._epoch = epoch
        try:
            self._collection = self._made()
        except Exception:
            self.close()
            raise

    def _connect(self, mind: Mind, settings: object) -> Any:
        import urllib.request

        import chromadb

        from nightdesk.privacy.gate.addresses import forwarder_on, parse_address

        address = parse_address(self._server, 8000)
        # Chroma's client obeys the proxy variables, even for this machine.
        proxied = urllib.request.getproxies().keys() & {"all", "https" if address.secure else "http"}
        diverted = bool(proxied) and not urllib.request.proxy_bypass(address.host)
        self.foreign = diverted or not address.loopback or forwarder_on(address.port) is not None
        self._clear("open the collection", [])
        return chromadb.HttpClient(address.url, address.port, address.secure, settings=settings)

    def _made(self) -> Any:
        return self._client.get_or_create_collection(
            self._name, configuration=_GRAPH, metadata={"epoch": self._epoch}, embedding_function=None
        )

    def _clear(self, purpose: str, parts: Sequence[Labelled]) -> None:
        if self.foreign:
            self._gate.clear(f"Chroma at {self._server}", purpose, parts)

    def count(self) -> int:
        return int(self._collection.count())

    def check(self, expected: int) -> None:
        if not expected:
            return
        if self._collection.metadata["epoch"] != self._epoch or self.count() != expected:
            raise ValueError("it does not hold the vectors that it was given")
        if not self._server:  # some damage shows only when it is searched
            some = self._collection.get(limit=1, include=["embeddings"])["embeddings"]
            self._collection.query(query_embeddings=some, n_results=1, include=[])

    def clear(self) -> None:
        self._client.delete_collection(self._name)
        self._collection = self._made()

    def add(self, ids: list[int], vectors: Vector, entries: Sequence[Entry]) -> None:
        """`entries` are what the vectors were made from, for the gate to see."""
        self._clear(
            "store vectors of", [Labelled(entry.text, False, origin_of(entry), (entry.ref,)) for entry in entries]
        )
        self._collection.add(ids=[str(number) for number in ids], embeddings=vectors)

    def delete(self, ids: list[int]) -> None:
        for start in range(0, len(ids), _AT_ONCE):
            self._collection.delete(ids=[str(number) for number in ids[start : start + _AT_ONCE]])

    def nearest(self, vector: Vector, text: str, count: int) -> list[int]:
        self._clear("search with the vector of", [Labelled(text, False, Origin.OWNER)])
        found = self._collection.query(query_embeddings=np.array([vector]), n_results=count, include=[])
        return [int(number) for number in found["ids"][0]]

    def close(self) -> None:
        self._client.close()


def graph_checksum(mind: Mind) -> int:
    """Of the embedded store's saved graph. Only a writer changes these files."""
    checksum = 0
    for saved in sorted(mind.index_dir.glob(f"chroma/*/{_SAVED}")):
        for name in (saved.name, "header.bin", "link_lists.bin", "data_level0.bin"):
            with saved.with_name(name).open("rb") as file:
                while block := file.read(2**20):
                    checksum = zlib.crc32(block, checksum)
    return checksum


def blank_unsaved_graphs(mind: Mind) -> None:
    """Under the lock. Until its first save, Chroma fills a graph's files with whatever was in this process's memory.

    That can be forgotten text, or a key. It does so at each opening, and never reads those bytes back.
    """
    for header in mind.index_dir.glob("chroma/*/header.bin"):
        if not header.with_name(_SAVED).exists():
            for path in (header.with_name("data_level0.bin"), header.with_name("length.bin")):
                with suppress(FileNotFoundError), path.open("r+b") as file:
                    file.write(bytes(path.stat().st_size))


def _embedded(folder: str, settings: Any) -> Any:
    import chromadb
    from chromadb.api.shared_system_client import SharedSystemClient

    try:
        return chromadb.PersistentClient(folder, settings)
    except Exception:
        # Chroma keeps a store that failed to start, and would hand it out again once the folder is mended.
        SharedSystemClient._identifier_to_system.pop(folder, None)
        raise


def _collection_name(mind: Mind) -> str:
    """Ids are this index's own, so each copy of a mind has its own collection on a shared server."""
    owner = f"{mind.read(MARKER)} {this_machine(mind)}" if mind.settings.recall.chroma_server else ""
    return f"nightdesk-{hashlib.sha256(owner.encode()).hexdigest()[:12]}"
