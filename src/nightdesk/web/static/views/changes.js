// Changes: what waits for your verdict, and each commit as a diff that can be undone.

import { get, post } from "../api.js";
import { h, put } from "../dom.js";
import { button, check, empty, heading, paged, privacy, refresh, reword, section, tabs, tag, to, toast, unfolding, withCode } from "../parts.js";
import { undo } from "../undoing.js";
import { count, moment, sentence, shortDay } from "../words.js";

const HIDDEN = "(forgotten)";
const SIGNS = { added: "+", offered: "+", retired: "-", question: "+-", conflict: "", marked: "" };

export async function render({ all, path, commit }) {
  if (commit) {
    const found = await get("changes/diff", { commit });
    return [heading(found.subject, moment(found.time), undoButton(found)), diff(found)];
  }
  if (path) return [heading("History", path), await commits({ path })];
  const [first, listed] = await Promise.all([get("changes/waiting"), get("changes", { all })]);
  const history = await commits({ all }, listed);
  const none = empty("Nothing waits for you", "What the night adds to memory or puts away is listed here for two weeks.");
  return [
    heading("Changes", "It tends its memory at night. You have the last word."),
    tabs("Which changes", [["The night", "#changes", !all], ["Everything", to("changes", { all: true }), Boolean(all)]]),
    listed.can_purge && h("p.aside", "What you had it forget is hidden here, but git history still has it. ", h("a", { href: to("forget", { purge: true }) }, "Erase it from history")),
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

async function record(key, verdict, text) {
  const { commit, effects } = await post("changes/decide", { key, verdict, text });
  toast(effects.join("\n") || "Noted. No fact was changed.", { undo: effects.length > 0 && commit });
}

const send = (key, verdict) => record(key, verdict).then(refresh);

function proposal(item) {
  const choice = (verdict, kind) =>
    button([sentence(verdict), (item.kind !== "added" || item.texts.length > 1) && h("small", item[verdict])], () => send(item.key, verdict), kind, { title: sentence(item[verdict]) });
  const actions = h("div.actions");
  put(actions,
    choice("accept", "good"),
    choice("reject", "plain"),
    item.can_be_edited && reword(actions, item.key, item.texts[0], (text) => record(item.key, "edit", text), "quiet"),
    item.kind !== "offered" && item.entries.slice(0, 1).map(({ path, ref }) => h("a.button.quiet", { href: to("trace", { path, ref }) }, "Why?")));
  return h("li.card.proposal", h("p.meta", item.title.replace(/\d{4}-\d\d-\d\d$/, shortDay), item.entries.slice(0, 1).map(privacy)),
    h("div.diff.wordy", item.texts.map((text, n) => line({ sign: SIGNS[item.kind][n] ?? " ", text }))), actions);
}

function commits(values, first) {
  const draw = (commit) => h("li.commit",
    unfolding(
      [h("span.words", withCode(sentence(commit.subject))), h("span.meta", h("span", moment(commit.time)), commit.by_owner && tag("you"), commit.undone && tag("undone", "accent"))],
      async () => diff(await get("changes/diff", { commit: commit.id }), !commit.undone && undoButton(commit)), commit.id));
  return paged("changes", values, draw, { first, none: empty("Nothing yet", "After a night with something new in the logs, its work shows here.") });
}

function undoButton(commit) {
  return button("Undo this change", async () => {
    const done = await undo(commit.id);
    if (!done) return;
    const { commit: made, effects } = done;
    toast(made ? [`Undid: ${commit.subject}`, ...effects].join("\n") : "There was nothing left to undo.", { undo: made });
    refresh();
  });
}

function diff({ id, files, paths }, undoIt) {
  const whole = async (number) => (await get("changes/diff", { commit: id, file: number })).files.map((each) => file(each, true));
  function file({ path, number, rows, left_out: leftOut, bookkeeping }, isWhole) {
    const showAll = async () => node.replaceWith(...(await whole(number)));
    const node = h(bookkeeping && !isWhole ? "div.diff.bookkeeping" : "div.diff",
      h("p.file", bookkeeping || path === HIDDEN ? path : h("a", { href: to("note", { path }) }, path)),
      rows.map(line),
      leftOut > 0 && (isWhole ? h("p.gap", `And ${count(leftOut, "more line")}.`) : button(`Show ${count(leftOut, "more line")}`, showAll, "more")));
    return node;
  }
  return h("div.diffs",
    files.map((each) => file(each)),
    paths.length > 0 && h("div", h("p.dim", `${count(paths.length, "file")} changed.`), paths.map((path, at) => unfolding(path, () => whole(at + 1)))),
    !paths.length && files.every((each) => each.bookkeeping) && h("p.dim", files.some((each) => each.rows.some((row) => row.text === HIDDEN)) ? "What it changed was forgotten." : "Only its bookkeeping changed."),
    h("div.actions", undoIt, check("Show bookkeeping", { name: "bookkeeping" })));
}
