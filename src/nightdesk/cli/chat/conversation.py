"""The conversation's loop: read a line, run a slash command or take a turn."""

import re
import sys
from contextlib import nullcontext, suppress

from nightdesk.cli.call import Call
from nightdesk.cli.chat.showing import take_and_show
from nightdesk.cli.commands.conversations import show
from nightdesk.cli.main import run, warn_of_shrinkage
from nightdesk.cli.parser import build_parser
from nightdesk.errors import NightdeskError, UsageError, explain
from nightdesk.notices import printable, warn
from nightdesk.scheduler.daemon import show_unread, showing_deliveries
from nightdesk.store.clock import CONVERSATION_GAP
from nightdesk.store.command_lines import split_command

_OWN_COMMANDS = {
    "private": "Keep this message on this machine: /private TEXT",
    "cloud": "Send this message to Claude: /cloud TEXT",
    "attach": "Attach a document, a picture or a recording to the next message: /attach FILE",
    "new": "Start a new conversation",
    "open": "Go on with an earlier conversation, of those that /conversations lists: /open ID",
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
            return split_command(rest)
        return rest.split()
    words, flags, text = iter(rest.split(" ")), [], []
    for word in words:
        if word in options:
            flags += [word, next(words, "")] if options[word] else [word]
        else:
            text.append(word)
    joined = " ".join(text).strip()
    return [*flags, "--", joined] if joined else flags


class _Chat:
    def __init__(self, call: Call) -> None:
        self.call, self.new, self.attachments = call, bool(call.args.new), list[str]()
        # It keeps to its own conversation, whatever is said elsewhere meanwhile, until a long silence.
        self.conversation: str | None = None
        self.spoke_at = call.mind.clock.now()
        if wanted := getattr(call.args, "conversation", None):
            self.open(wanted)

    def open(self, conversation: str) -> None:
        show(self.call, conversation)
        self.conversation, self.new, self.spoke_at = conversation, False, self.call.mind.clock.now()

    def say(self, line: str) -> None:
        new, attachments, self.new, self.attachments = self.new, self.attachments, False, []
        goes_on = not new and self.call.mind.clock.now() - self.spoke_at < CONVERSATION_GAP
        outcome = take_and_show(
            self.call, line, new, None, attachments, conversation=self.conversation if goes_on else None
        )
        self.conversation, self.spoke_at = outcome.conversation, self.call.mind.clock.now()

    def hear(self, line: str) -> bool:
        """False once the owner leaves."""
        slash = re.fullmatch(r"/([a-z]+)(?:\s+(.*))?", line, re.S)
        verb, rest = (slash[1], slash[2] or "") if slash else ("", "")
        if verb in ("quit", "exit"):
            return False
        if not verb or (verb in ("private", "cloud") and rest):
            self.say(line)
        elif verb == "open" and rest:
            self.open(rest)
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
    desk, chat = call.desk, _Chat(call)
    at_terminal = call.streams.input is sys.stdin and call.interactive and call.streams.out.isatty()
    if at_terminal:
        from nightdesk.cli.chat.keyboard import typed_lines

        warn(f"Nightdesk. Its mind is {desk.mind.root}. /help lists commands; Ctrl-D leaves.")
        lines = typed_lines(desk.mind, _slash_commands())
    else:
        lines = call.texts("-")
        if not call.args.json:
            show_unread(desk.mind, lambda text: call.emit(None, f"* {text}"))
    with showing_deliveries(desk.mind, _show_delivery) if at_terminal else nullcontext():
        for line in filter(None, map(str.strip, lines)):
            try:
                if not chat.hear(line):
                    break
            except NightdeskError as error:
                warn(str(error))
            except BrokenPipeError:
                raise
            except OSError as error:
                warn(explain(error, desk.mind.root))
            except KeyboardInterrupt:
                warn("Stopped.")
            warn_of_shrinkage(desk.mind, call.streams)
            if at_terminal:
                print(file=call.streams.out)
    _close(call)


def _close(call: Call) -> None:
    from nightdesk.inner.reflection import reflect

    # Whatever is cut short here is taken up by the next tick.
    with suppress(KeyboardInterrupt):
        if call.interactive:
            warn("Thinking the conversation over. Ctrl-C leaves that for later.")
        reflect(call.desk)
