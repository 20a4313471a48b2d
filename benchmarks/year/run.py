"""Plays a year of an invented life through the real turn and tick, against instant stand-in models.

python benchmarks/year/run.py [--days N] [--seed N] [--plot docs/year.svg] [--keep FOLDER]

It exits with 1 if a fact is lost, a reminder is missed or doubled, a list is wrong, a private word reaches the cloud
or Telegram, a message there is not answered once, or a turn or a job fails while the models are up.
"""

import argparse
import os
import random
import sys
import tempfile
from contextlib import ExitStack, closing
from datetime import timedelta
from pathlib import Path
from unittest.mock import patch

sys.path.append(str(Path(__file__).parents[2] / "tests"))

from life import FIRST_DAY, Life
from parrot import Parrot
from playing import Player
from plot import svg

from standin import NAME, ScriptedModel
from telegram_standin import TOKEN, ScriptedTelegram

MOST_GROWTH = 1.2


def live(home: Path, days: int, seed: int) -> Player:
    with ExitStack() as stack:
        local, cloud = (stack.enter_context(closing(ScriptedModel())) for _ in range(2))
        telegram = stack.enter_context(closing(ScriptedTelegram()))
        local.reply = cloud.reply = Parrot(random.Random(seed))
        environment = {name: value for name, value in os.environ.items() if not name.startswith("NIGHTDESK_")}
        environment |= {"NIGHTDESK_LOCAL": f"ollama:{NAME}", "OLLAMA_HOST": local.url, "TZ": "Europe/Amsterdam"}
        environment |= {"ANTHROPIC_BASE_URL": cloud.url, "ANTHROPIC_API_KEY": "stand-in", "TELEGRAM_BOT_TOKEN": TOKEN}
        stack.enter_context(patch.dict(os.environ, environment, clear=True, NIGHTDESK_NOW=str(FIRST_DAY)))
        player = stack.enter_context(closing(Player(home, Life(random.Random(seed)), local, cloud, telegram)))
        for number in range(1, days + 1):
            player.play(FIRST_DAY + timedelta(number - 1))
            if number == days or (FIRST_DAY + timedelta(number)).day == 1:
                player.examine()
                print(f"Day {number} of {days}. Faults so far: {len(player.faults)}.", file=sys.stderr, flush=True)
    return player


def report(months: dict[str, dict[str, float]]) -> None:
    first, last = (list(months.values())[end] for end in (0, -1))
    print(" " * 16 + "".join(f"{month:>7}" for month in months))
    for name, sample in first.items():
        digits = int(isinstance(sample, float) and max(sample, last[name]) < 50)
        print(f"{name:16}" + "".join(f"{figures[name]:7.{digits}f}" for figures in months.values()))
    for name in ("prompt tokens", "turn, ms", "turn CPU, ms") if len(months) > 1 else ():
        growth = last[name] / first[name]
        verdict = "within" if growth <= MOST_GROWTH else "OVER"
        print(f"Last month against the first, {name}: {growth:.2f}x, {verdict} {MOST_GROWTH}x.")


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--days", type=int, default=365, choices=range(1, 366), metavar="N")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--plot", type=Path, metavar="FILE", help="write the charts to this SVG file")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="make the mind in this new folder, and keep it")
    arguments = parser.parse_args(argv)
    if arguments.keep and arguments.keep.exists():
        parser.error(f"{arguments.keep} exists already")
    with tempfile.TemporaryDirectory() as folder:
        player = live(arguments.keep or Path(folder, "mind"), arguments.days, arguments.seed)
    months = {month.name: month.figures for month in player.months}
    report(months)
    if arguments.plot:
        arguments.plot.write_text(svg(months), encoding="utf-8")
    verdict = f"Faults: {len(player.faults)}."
    print(*player.remarks, *player.faults, verdict, sep="\n")
    return int(bool(player.faults))


if __name__ == "__main__":
    sys.exit(main())
