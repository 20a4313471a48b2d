"""The page in a browser."""

import argparse

from nightdesk.cli.call import Call, Commands
from nightdesk.cli.model_offer import offer_model


def register(commands: Commands) -> None:
    parser = commands.add("web", "Open the page in your browser", web)
    parser.add_argument("--port", type=_port, metavar="N", help="listen on this port; 0 takes any free one")
    parser.add_argument("--no-open", action="store_true", help="only print the address")


def _port(text: str) -> int:
    if not (text.isdecimal() and int(text) <= 65535):
        raise argparse.ArgumentTypeError("give a whole number from 0 to 65535")
    return int(text)


def web(call: Call) -> None:
    from nightdesk.web.server import serve

    def tell(address: str) -> None:
        advice = "The address holds a key to your notes, so keep it to yourself. Ctrl-C stops."
        call.emit({"url": address}, f"The page is at {address}\n{advice}")

    offer_model(call)
    serve(call.assistant, call.args.port, not call.args.no_open, tell)
