// One file, entry by entry.

import { get, post } from "../api.js";
import { h, prose } from "../dom.js";
import { button, empty, heading, marks, paged, privacySwitch, refresh, reword, to, toast, warning } from "../parts.js";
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

/** Reword and Remove. `leave` is called when the fact is no longer where it was shown. */
export function factActions(entry, wording, words, leave, kind) {
  const shown = { ref: entry.ref, was: wording };
  const save = async (text) => {
    const { commit, collided } = await post("memory/reword", { ...shown, text, was_private: entry.private && !entry.guessed });
    toast(collided ? "That fact changed on disk while you typed. Yours was added too, so both are kept." : "Reworded.", { undo: commit });
    if (collided) leave();
  };
  const remove = async () => {
    toast("Removed. The logs and the history still hold it. `forget` erases it there too.", { undo: (await post("memory/remove", shown)).commit });
    leave();
  };
  return [reword(words, entry.ref, wording, save, kind), button("Remove", remove, kind)];
}

export async function contents(path, first, none, wanted, ref) {
  let above = "";
  const draw = (entry) => {
    const title = [entry.part && sentence(entry.part), ...entry.headings].filter(Boolean).join(" / ");
    const opens = title && title !== above;
    above = title;
    const words = prose(entry.prose);
    return [
      opens && h("h2", title),
      h(entry.ref === ref || (entry.line <= wanted && wanted <= entry.end) ? "div.entry.wanted" : "div.entry",
        entry.speaker && h("p.who", h("strong", sentence(entry.speaker)), entry.time),
        words,
        h("p.meta", h("span.labels", marks({ ...entry, origin: entry.speaker || entry.document ? null : entry.origin })),
          !entry.document && privacySwitch(entry, "quiet"),
          entry.wording && factActions(entry, entry.wording, words, refresh, "quiet"),
          !entry.document && h("a.trace", { href: to("trace", { path, ref: entry.ref }), "aria-label": `Trace line ${entry.line}` }, "Trace"))),
    ];
  };
  return [first.problems.map(warning), await paged("notes/read", { path }, draw, { list: h("div.entries"), first, none })];
}
