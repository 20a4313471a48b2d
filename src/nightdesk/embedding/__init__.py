"""Text to vector."""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    from nightdesk.embedding.encoder import Encoder

# Taken by code that seldom needs the encoder, since loading it is slow.
LoadEncoder: TypeAlias = Callable[[], "Encoder | None"]
