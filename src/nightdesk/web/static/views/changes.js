// Changes: what waits for your verdict, and each commit as a diff that can be undone.

import { get, post } from "../api.js";
import { h } from "../dom.js";
import { button, check, empty, heading, paged, privacy, refresh, reword, section, tabs, tag, to, toast, unfolding, withCode } from "../parts.js";
import { count, moment, sentence } from "../words.js";

const SIGNS = { added: "+", offered: "+", retired: "-", question: "+-", conflict: "", marked: "" };

export async function render({ all, path, commit }) {
  if (commit) {
    const found = await get("changes/diff", { commit });
    return [heading(found.subject, moment(found.time), undoButton(found)), diff(found)];
  }
  if (path) return [heading("History", path), await commits({ path })];
  const [first, history] = await Promise.all([get("changes/waiting"), commits({ all })]);
  const none = empty("Nothing waits for you", "What the night adds to memory or puts away is listed here for two weeks.");
  return [
    heading("Changes", "It tends its memory at night. You have the last word."),
    tabs("Which changes", [["The night", "#changes", !all], ["Everything", to("changes", { all: true }), Boolean(all)]]),
    !all && section(first.total ? `To review (${first.total})` : "To review",
      first.offered > 1 && h("div.actions", button(`Accept all ${first.offered} offers`, () => send("offered", "accept"), "good")),
      first.marked > 1 && h("div.actions",
        button(`Release all ${first.marked} old marks`, () => send("marked", "accept")),
        button("Keep them all private", () => send("marked", "reject"))),
      await paged("changes/waiting", {}, proposal, { first, none, list: h("ul.cards") })),
    all ? history : section("What it did", history),
  ];
}

function line({ sign, text, comment, same_words: sameWords }) {
  if (sign === "@") return h("div.gap", { "aria-hidden": "true" }, "⋯");
  const [element, meaning] = { "+": ["ins", "Added: "], "-": ["del", "Removed: "] }[sign] ?? ["div", ""];
  // A line whose words stayed is shown once, as context, until the bookkeeping is asked for.
  return h(`${element}.line${sameWords && meaning ? ".same" : ""}`,
    h("span", meaning && h("span.unseen", meaning), text.replace(/^(\s*)- /, "$1• ") || " ", comment && h("span.bookkeeping", ` ${comment}`)));
}

async function send(key, verdict, text) {
  const { commit, effects } = await post("changes/decide", { key, verdict, text });
  toast(effects.join("\n") || "Noted. No fact was changed.", { undo: effects.length > 0 && commit });
  refresh();
}

function proposal(item) {
  const decide = (verdict) => (text) => send(item.key, verdict, text);
  const choice = (verdict, kind) =>
    button([sentence(verdict), (item.kind !== "added" || item.texts.length > 1) && h("small", item[verdict])], decide(verdict), kind, { title: sentence(item[verdict]) });
  const actions = h("div.actions",
    choice("accept", "good"),
    choice("reject", "plain"),
    item.can_be_edited && button("Reword", () => reword(actions, item.texts[0], decide("edit")), "quiet"),
    item.kind !== "offered" && item.entries.slice(0, 1).map(({ path, ref }) => h("a.button.quiet", { href: to("trace", { path, ref }) }, "Why?")));
  return h("li.card.proposal", h("p.meta", item.title, item.entries.slice(0, 1).map(privacy)),
    h("div.diff.wordy", item.texts.map((text, n) => line({ sign: SIGNS[item.kind][n] ?? " ", text }))), actions);
}

function commits(values) {
  const draw = (commit) => h("li.commit",
    unfolding(
      [h("span.words", withCode(sentence(commit.subject))), h("span.meta", h("span", moment(commit.time)), commit.by_owner && tag("you"), commit.undone && tag("undone", "accent"))],
      async () => diff(await get("changes/diff", { commit: commit.id }), !commit.undone && undoButton(commit))));
  return paged("changes", values, draw, { none: empty("Nothing yet", "After a night with something new in the logs, its work shows here.") });
}

function undoButton(commit) {
  return button("Undo this change", async () => {
    const { commit: made, effects } = await post("changes/undo", { commit: commit.id });
    toast(made ? [`Undid: ${commit.subject}`, ...effects].join("\n") : "There was nothing left to undo.", { undo: made });
    refresh();
  });
}

function diff({ files, count: changed }, undo) {
  const file = ({ path, rows, left_out: leftOut, bookkeeping }) => h(bookkeeping ? "div.diff.bookkeeping" : "div.diff",
    h("p.file", bookkeeping ? path : h("a", { href: to("note", { path }) }, path)),
    rows.map(line),
    leftOut > 0 && h("p.gap", `${count(leftOut, "more line")}; nightdesk diff shows them all.`));
  return h("div.diffs",
    files.length ? files.map(file) : h("p.dim", `${count(changed, "file")} changed. `, h("code", "nightdesk diff"), " shows them."),
    files.length > 0 && files.every((each) => each.bookkeeping) && h("p.dim", "Only its bookkeeping changed."),
    h("div.actions", undo, check("Show bookkeeping", { name: "bookkeeping" })));
}
