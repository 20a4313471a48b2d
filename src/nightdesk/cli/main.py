"""Runs one command line, and turns a failure into words and an exit status."""

from __future__ import annotations

import gc
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from nightdesk.cli.call import Call, Streams
from nightdesk.cli.parser import build_parser
from nightdesk.cli.remote import forward
from nightdesk.errors import NightdeskError, describe_bug, explain
from nightdesk.notices import sent_to, warn

if TYPE_CHECKING:
    from nightdesk.assistant import Assistant
    from nightdesk.stopping import StopToken
    from nightdesk.store.mind import Mind


def run(
    argv: Sequence[str], streams: Streams, assistant: Assistant | None = None, stop_token: StopToken | None = None
) -> int:
    """With `assistant` given, as by a chat or the daemon, the command works on that one and leaves it open."""
    with sent_to(streams.err):
        try:
            return _dispatch(argv, streams, assistant, stop_token)
        except NightdeskError as error:
            warn(str(error))
            return error.exit_status
        except BrokenPipeError:
            raise
        except OSError as error:
            warn(explain(error, "the mind's folder"))
            return 1
        except SystemExit as leaving:  # --help and --version
            return leaving.code if isinstance(leaving.code, int) else int(leaving.code is not None)


def _dispatch(argv: Sequence[str], streams: Streams, assistant: Assistant | None, stop_token: StopToken | None) -> int:
    parser, _ = build_parser()
    args = parser.parse_args(argv)
    if args.verb is None:
        args = parser.parse_args([*argv, "chat"])
    call = Call(args, streams, assistant, stop_token)
    try:
        return int(args.handler(call) or 0)
    finally:
        if call.opened and not assistant:
            call.opened.close()
            warn_of_shrinkage(call.mind, streams)


def warn_of_shrinkage(mind: Mind, streams: Streams) -> None:
    from nightdesk.memory.shrinkage import take_shrink_warning
    from nightdesk.privacy.labels import fixed

    with suppress(OSError):  # a full disk must not hide the command's own result
        if warning := take_shrink_warning(mind):
            warn(warning)
            if not streams.err.isatty():  # it is told once, and under a script nobody may be reading
                from nightdesk.agenda.inbox import Inbox

                Inbox(mind).deliver("sleep", fixed(warning))


def main() -> None:
    # A short command makes little garbage: the collector would mostly walk through freshly imported modules.
    gc.set_threshold(50_000)
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        if (status := forward(sys.argv[1:])) is None:
            status = run(sys.argv[1:], Streams.standard())
        sys.stdout.flush()
    except KeyboardInterrupt:
        status = 130
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 0
    except Exception as error:
        if os.environ.get("NIGHTDESK_DEBUG"):
            raise
        warn(describe_bug(error))
        status = 1
    gc.freeze()
    sys.exit(status)
