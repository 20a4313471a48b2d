"""Takes an invented person's errands through the real command, in order, and judges each reply and its effects.

    python benchmarks/errands/run.py tuning-1 [--kind lists] [--only 3,4] [--keep DIR]

The lives are model-written, and judging.py describes their requests. Tune on tuning-1 and tuning-2; only measure on
held-out. A kind stands alone, but a request may build on earlier ones of its kind. NIGHTDESK_LOCAL chooses the model
(default: embedded), and NIGHTDESK_BIN the command.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from datetime import datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

import yaml
from furnishing import furnish
from judging import State, faults

LIVES = Path(__file__).parent / "lives"
COMMAND = os.environ.get("NIGHTDESK_BIN") or str(Path(__file__).resolve().parents[2] / ".venv/bin/nightdesk")
KINDS = ["lists", "reminders", "calendar", "past", "memory", "documents", "talk"]
BETWEEN_REQUESTS = timedelta(minutes=2)
PATIENCE_SECONDS = 600


class CommandFailed(Exception):
    pass


def nightdesk(home, life, now, *args, model=True):
    local = os.environ.get("NIGHTDESK_LOCAL", "embedded") if model else "none"
    settings = {"NIGHTDESK_HOME": str(home), "NIGHTDESK_NOW": now.isoformat(), "NIGHTDESK_LOCAL": local}
    env = os.environ | settings | {"NIGHTDESK_CLOUD": "off", "TZ": life["timezone"]}
    try:
        done = subprocess.run(
            [COMMAND, *args], env=env, input="", capture_output=True, text=True, timeout=PATIENCE_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise CommandFailed(f"`{args[0]}` took over {PATIENCE_SECONDS} s") from None
    if done.returncode:
        raise CommandFailed(f"`{args[0]}` ended with {done.returncode}: {(done.stderr or done.stdout).strip()[-300:]}")
    return done.stdout


def play(home, life, chosen):
    """Yields each request's kind, whether it was done, its seconds and whether a model answered."""
    start, zone = datetime.fromisoformat(life["now"]), ZoneInfo(life["timezone"])

    def jobs(now):
        return json.loads(nightdesk(home, life, now, "cron", "list", "--json", model=False))["jobs"]

    furnish(home, life)
    for args in (["init", str(home)], ["garden"], ["index"]):
        nightdesk(home, life, start, *args, model=False)
    try:
        # Not timed: it takes the morning's brief and loads the model.
        nightdesk(home, life, start, "ask", "Hello")
    except CommandFailed as error:
        print(f"Warming up: {error}", flush=True)
    built_in = {job["name"] for job in jobs(start)}
    state = State.of(home, [])
    for number, request in chosen:
        now, began = start + number * BETWEEN_REQUESTS, time.monotonic()
        flags = ["--json"] if request.get("follows") else ["--json", "--new"]
        try:
            answer, failure = json.loads(nightdesk(home, life, now, "ask", request["say"], *flags)), None
        except CommandFailed as error:
            answer, failure = {"reply": "", "route": "failed"}, str(error)
        seconds = time.monotonic() - began
        before, state = state, State.of(home, [job for job in jobs(now) if job["name"] not in built_in])
        wrong = [failure] if failure else faults(request, answer["reply"], before, state, zone)
        print(f"{number:2} {'FAIL' if wrong else 'ok  '} {seconds:5.1f} s  {answer['route']}  {request['say']}")
        lines = [f"> {line}" for line in answer["reply"].splitlines()] + [f"! {fault}" for fault in wrong]
        print("".join(f"        {line}\n" for line in lines), end="", flush=True)
        yield request["kind"], not wrong, seconds, answer["route"] in ("local", "cloud", "failed")


def report(results):
    asked, done = Counter(kind for kind, *_ in results), Counter(kind for kind, right, *_ in results if right)
    print("\n" + ", ".join(f"{kind} {done[kind]}/{asked[kind]}" for kind in asked))
    median = statistics.median(seconds for _, _, seconds, _ in results)
    print(f"{done.total()} of {len(results)} done ({done.total() / len(results):.0%}); median {median:.1f} s")
    if quick := [seconds for _, _, seconds, modelled in results if not modelled]:
        print(f"{len(quick)} answered without a model; median {statistics.median(quick):.1f} s")


def numbers(text):
    return {int(number) for number in text.split(",")}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("life", choices=sorted(path.stem for path in LIVES.glob("*.yaml")))
    parser.add_argument("--kind", choices=KINDS)
    parser.add_argument("--only", type=numbers, metavar="N,M", help="only the requests with these numbers")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="make the mind in this new folder, and leave it")
    args = parser.parse_args()
    life = yaml.safe_load((LIVES / f"{args.life}.yaml").read_text(encoding="utf-8"))
    chosen = [(n, request) for n, request in enumerate(life["requests"], 1) if args.kind in (None, request["kind"])]
    chosen = [(n, request) for n, request in chosen if not args.only or n in args.only]
    if not chosen:
        parser.error("no request fits --kind and --only")
    if args.keep and args.keep.exists():
        parser.error(f"{args.keep} exists already; name a new folder")
    with tempfile.TemporaryDirectory() as scratch:
        try:
            report(list(play((args.keep or Path(scratch, "mind")).resolve(), life, chosen)))
        except CommandFailed as error:
            sys.exit(str(error))


if __name__ == "__main__":
    main()
