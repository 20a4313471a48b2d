// One entry: where it came from, what it replaced, and the commits that touched it.

import { get, post } from "../api.js";
import { h, prose } from "../dom.js";
import { button, heading, marks, place, privacySwitch, quoted, refresh, section, to, toast } from "../parts.js";
import { day } from "../words.js";
import { factActions } from "./note.js";

export async function render({ path, ref }) {
  const found = await get("memory/trace", { path, ref });
  const { entry } = found;
  const linked = (title, entries) => entries.length > 0 && section(title, h("ul.rows", entries.map(quoted)));
  const figures = { Importance: `${found.importance} of 5`, Uses: found.uses, Usefulness: found.usefulness.toFixed(2) };
  const thaw = async () => {
    toast("It is back among the facts.", { undo: (await post("memory/thaw", { ref })).commit });
    refresh();
  };
  const words = h("div", prose(found.prose));
  return [
    heading("Trace", entry.headings.join(" / "),
      entry.archived && button("Bring back", thaw),
      privacySwitch(entry),
      found.wording && factActions(entry, found.wording, words, () => (location.hash = to("memory"))),
      h("a.button", { href: to("forget", { ref: entry.ref }) }, "Forget…"),
      h("a.button", { href: to("edit", { path: entry.path, line: entry.line }) }, "Edit the file")),
    h("div.card.traced", words,
      h("p.meta", place(`${entry.path}:${entry.line}`), entry.date && h("span", day(entry.date)), marks(entry)),
      h("dl.figures", Object.entries(figures).map(([name, value]) => h("div", h("dt", name), h("dd", value))))),
    linked("Source", found.sources) || section("Source", h("p.dim", withoutSource(found))),
    linked("Replaces", found.replaces),
    linked("Replaced by", found.replaced_by),
    linked("Related", found.related),
    found.commits.length > 0 && section("History", h("ul.rows", found.commits.map((commit) =>
      h("li", h("a.words", { href: to("changes", { commit: commit.id }) }, commit.subject),
        h("p.meta", h("span", day(commit.date)), h("span", commit.author)))))),
  ];
}

function withoutSource({ entry, had_sources: hadSources, source_forgotten: forgotten }) {
  if (forgotten) return "Its source was forgotten at your request.";
  if (hadSources) return "It came from a line that has since been changed or removed.";
  return entry.speaker ? "This is the log line itself." : "It was written directly, not taken from a log.";
}
