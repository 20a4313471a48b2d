"""Lets a stop token end a wait on a socket, from any thread."""

import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from nightdesk.stopping import StopToken


@contextmanager
def hanging_up_on(stop_token: StopToken, connection: socket.socket) -> Iterator[None]:
    """On a stop the connection is shut down, which also stops the server's work, and the block raises Stopped."""
    # A duplicate stays valid when the HTTP library wraps the original in TLS or closes it.
    with socket.fromfd(connection.fileno(), connection.family, connection.type) as duplicate:

        def hang_up() -> None:
            with suppress(OSError):
                duplicate.shutdown(socket.SHUT_RDWR)

        with stop_token.interrupting(hang_up):
            yield
