// Upkeep: what a message may advise, each as a button. A result stays while other views are open.

import { post } from "../api.js";
import { h, put } from "../dom.js";
import { button, heading, tag, withCode } from "../parts.js";

const TASKS = [
  ["check", "Check", "Health", "Looks at git, the files, the models and the jobs, and says what to mend."],
  ["index", "Read them", "Notes and documents", "Reads whatever search has not read yet."],
  ["model", "Get it", "The language model", "Downloads it if it is missing. That is a few gigabytes."],
  ["reread", "Read again", "Old logs", "Looks through them again for facts. What it finds waits for you in Changes."],
  ["dream", "Dream now", "Dreams", "Looks for threads, clashes and promises going stale, as it does at night."],
];

function line(text) {
  const [, verdict, words] = text.match(/^(?:(ok|MEND) {2,})?(.*)$/);
  return h("li", verdict && [verdict === "ok" ? tag("fine", "local") : tag("to mend", "bad"), " "], withCode(words));
}

function card([task, label, title, about]) {
  const result = h("div", { "aria-live": "polite" });
  const run = async () => {
    put(result, h("p.working", "Working. This may take some minutes."));
    const { lines } = await post("upkeep", { task }).finally(() => put(result));
    put(result, h("ul.rows", (lines.length ? lines : ["Done."]).map(line)));
  };
  return h("li.card.task", h("div.row", h("div", h("h2", title), h("p.dim", about)), button(label, run)), result);
}

const cards = h("ul.cards", TASKS.map(card));

export const render = () => [heading("Upkeep", "Things that it seldom needs, and that you can start here."), cards];
