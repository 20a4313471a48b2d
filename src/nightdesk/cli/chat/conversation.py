"""The conversation's loop: read a line, run a slash command or take a turn."""

import re
import shlex
import sys
from contextlib import nullcontext, suppress

from nightdesk.cli.call import Call
from nightdesk.cli.chat.showing import take_and_show
from nightdesk.cli.main import run, warn_of_shrinkage
from nightdesk.cli.parser import build_parser
from nightdesk.errors import NightdeskError, UsageError, explain
from nightdesk.notices import printable, warn
from nightdesk.scheduler.daemon import accompany, show_unread

_OWN_COMMANDS = {
    "private": "Keep this message on this machine: /private TEXT",
    "cloud": "Send this message to Claude: /cloud TEXT",
    "attach": "Attach a document, a picture or a recording to the next message: /attach FILE",
    "new": "Start a new conversation",
    "help": "List these commands",
    "quit": "Leave; so does Ctrl-D",
}
_NOT_IN_CHAT = ("chat", "ask", "init", "daemon", "mcp", "web")


def _slash_commands() -> dict[str, str]:
    verbs = build_parser()[1].parsers
    return _OWN_COMMANDS | {
        verb: parser.description or "" for verb, parser in verbs.items() if verb not in _NOT_IN_CHAT
    }


def _arguments(verb: str, rest: str) -> list[str]:
    """Words are typed without quotes here, so a command's TEXT is put together again."""
    actions = build_parser()[1].parsers[verb]._actions
    options = {name: action.nargs != 0 for action in actions for name in action.option_strings}
    if [action.metavar for action in actions if not action.option_strings] != ["TEXT"]:
        with suppress(ValueError):
            return shlex.split(rest)
        return rest.split()
    words, flags, text = iter(rest.split(" ")), [], []
    for word in words:
        if word in options:
            flags += [word, next(words, "")] if options[word] else [word]
        else:
            text.append(word)
    joined = " ".join(text).strip()
    return [*flags, "--", joined] if joined else flags


class _Conversation:
    def __init__(self, call: Call) -> None:
        self.call, self.new, self.attachments = call, bool(call.args.new), list[str]()

    def hear(self, line: str) -> bool:
        """False once the owner leaves."""
        slash = re.fullmatch(r"/([a-z]+)(?:\s+(.*))?", line, re.S)
        verb, rest = (slash[1], slash[2] or "") if slash else ("", "")
        if verb in ("quit", "exit"):
            return False
        if not verb or (verb in ("private", "cloud") and rest):
            new, attachments, self.new, self.attachments = self.new, self.attachments, False, []
            take_and_show(self.call, line, new, attachments=attachments)
        elif verb == "new":
            self.new = True
            warn("The next message starts a new conversation.")
        elif verb == "attach" and rest:
            self.attachments.append(rest.strip("'\""))
            warn("It goes with your next message.")
        elif verb == "help":
            self.call.emit(
                {"commands": _slash_commands()},
                "\n".join(f"/{name:<10} {about}" for name, about in _slash_commands().items()),
            )
        elif verb in _OWN_COMMANDS:
            raise UsageError(_OWN_COMMANDS[verb])
        elif verb in _slash_commands():
            run(
                [verb, *["--json"] * self.call.args.json, *_arguments(verb, rest)],
                self.call.streams,
                self.call.assistant,
            )
        else:
            raise UsageError(f"There is no command /{verb}. /help lists them.")
        return True


def _show_delivery(text: str) -> None:
    print(f"\a* {printable(text)}", file=sys.stdout, flush=True)


def converse(call: Call) -> None:
    desk, conversation = call.desk, _Conversation(call)
    at_terminal = call.streams.input is sys.stdin and call.interactive and call.streams.out.isatty()
    if at_terminal:
        from nightdesk.cli.chat.keyboard import typed_lines

        warn(f"Nightdesk. Its mind is {desk.mind.root}. /help lists commands; Ctrl-D leaves.")
        lines = typed_lines(desk.mind, _slash_commands())
    else:
        lines = call.texts("-")
        if not call.args.json:
            show_unread(desk, lambda text: call.emit(None, f"* {text}"))
    with accompany(desk, _show_delivery) if at_terminal else nullcontext():
        for line in filter(None, map(str.strip, lines)):
            try:
                if not conversation.hear(line):
                    break
            except NightdeskError as error:
                warn(str(error))
            except BrokenPipeError:
                raise
            except OSError as error:
                warn(explain(error, desk.mind.root))
            except KeyboardInterrupt:
                warn("Stopped.")
            warn_of_shrinkage(desk, call.streams)
            if at_terminal:
                print(file=call.streams.out)
    _close(call)


def _close(call: Call) -> None:
    from nightdesk.inner.identity.reflection import reflect

    # Whatever is cut short here is taken up by the next tick.
    with suppress(KeyboardInterrupt):
        if call.interactive:
            warn("Thinking the conversation over. Ctrl-C leaves that for later.")
        reflect(call.desk)
