// One file, entry by entry.

import { get } from "../api.js";
import { h, prose } from "../dom.js";
import { empty, heading, marks, paged, to, warning } from "../parts.js";
import { count, sentence } from "../words.js";

export async function render({ path, line, ref }) {
  const first = await get("notes/read", { path, line, ref });
  const header = Object.entries(first.header);
  return [
    first.editable
      ? heading(path, count(first.total, "entry", "entries"), fileActions(path))
      : heading(path.split("/").at(-1), `The text that was read from ${path}`),
    header.length > 0 && h("dl.card.pairs", header.map(([key, value]) => [h("dt", key), h("dd", value)])),
    first.start > 0 && h("a.button.more", { href: to("note", { path }) }, "From the beginning"),
    await contents(path, first, empty("This file holds no entries"), Number(line), ref),
  ];
}

export const shown = () => document.querySelector(".entry.wanted")?.scrollIntoView({ block: "center" });

export const fileActions = (path) => [
  h("a.button", { href: to("edit", { path }) }, "Edit"),
  h("a.button", { href: to("changes", { path }) }, "History"),
];

export async function contents(path, first, none, wanted, ref) {
  let above = "";
  const draw = (entry) => {
    const title = [entry.part && sentence(entry.part), ...entry.headings].filter(Boolean).join(" / ");
    const opens = title && title !== above;
    above = title;
    return [
      opens && h("h2", title),
      h(entry.ref === ref || (entry.line <= wanted && wanted <= entry.end) ? "div.entry.wanted" : "div.entry",
        entry.speaker && h("p.who", h("strong", sentence(entry.speaker)), entry.time),
        prose(entry.prose),
        h("p.meta", marks({ ...entry, origin: entry.speaker || entry.document ? null : entry.origin }),
          !entry.document && h("a.trace", { href: to("trace", { path, ref: entry.ref }), "aria-label": `Trace line ${entry.line}` }, "Trace"))),
    ];
  };
  return [first.problems.map(warning), await paged("notes/read", { path }, draw, { list: h("div.entries"), first, none })];
}
