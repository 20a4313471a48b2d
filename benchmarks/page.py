"""How long each of the page's requests takes on a large invented mind. Search is by keyword only.

python benchmarks/page.py
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from datetime import date, timedelta
from pathlib import Path

import httpx2
import psutil

from nightdesk.store.starter import make_mind

DAYS, LINES_A_DAY, FACTS = 1000, 50, 3000
REQUESTS = (
    "chat today today/pulse notes/read?path=MEMORY.md notes?logs=true memory/search?q=boiler "
    "memory/trace?path=MEMORY.md&ref=f7 changes changes/waiting dreams graph graph?name=me plots outbound"
).split()


def fill(home: Path) -> None:
    pick = random.Random(0).choice
    syllables = "ba do ki lu me no ra si tu ve".split()
    names = [f"{a}{b}{c}n".title() for a in syllables for b in syllables for c in syllables]

    def sentence() -> str:
        return f"I met {pick(names)} in {pick(names)} about the {pick(['boiler', 'lease', 'garden', 'launch'])}."

    days = [date.today() - timedelta(ago) for ago in range(DAYS)]
    for day in days:
        (home / f"memory/{day}.md").write_text("".join(f"- 09:{n:02} you: {sentence()}\n" for n in range(LINES_A_DAY)))
    (home / "MEMORY.md").write_text(
        "".join(f"- {sentence()} <!-- id:f{n} since:{pick(days)} sum:0 -->\n" for n in range(FACTS))
    )
    (home / "nightdesk.yaml").write_text("recall:\n  embedding: none\n")
    for job in (home / "cron").glob("*.md"):
        job.unlink()


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        fill(home := make_mind(Path(folder) / "mind")[0].root)
        command = [sys.executable, "-m", "nightdesk", "--home", str(home), "--json"]
        environment = os.environ | {"NIGHTDESK_LOCAL": "none"}
        for setup in (["log"], ["search", "boiler"]):
            subprocess.run([*command, *setup], env=environment, check=True, capture_output=True)
        web = [*command, "web", "--port", "0", "--no-open"]
        with psutil.Popen(web, env=environment, stdout=subprocess.PIPE) as server:
            try:
                origin, _, token = json.loads(server.stdout.readline())["url"].partition("#token=")
                client = httpx2.Client(headers={"Authorization": f"Bearer {token}"}, trust_env=False, timeout=None)
                print(f"{DAYS * LINES_A_DAY:,} log lines and {FACTS:,} facts; the second request of each kind")
                for request in REQUESTS:
                    client.get(f"{origin}api/{request}")
                    began, cpu = time.perf_counter(), sum(server.cpu_times()[:4])
                    status = client.get(f"{origin}api/{request}").status_code
                    took, used = time.perf_counter() - began, sum(server.cpu_times()[:4]) - cpu
                    print(f"{request:<36} {status}  {took * 1000:5.0f} ms  {used * 1000:5.0f} ms of CPU")
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
