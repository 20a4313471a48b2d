// Memory: search, and below it the facts, the logs or the other files.

import { get, post } from "../api.js";
import { h } from "../dom.js";
import { check, empty, form, heading, paged, quoted, refresh, tabs, to, toast } from "../parts.js";
import { day } from "../words.js";
import { contents, fileActions } from "./note.js";

const MEMORY = "MEMORY.md";
const SHELVES = { facts, logs, files };

export async function render({ q = "", all, shelf }) {
  const current = Object.hasOwn(SHELVES, shelf) ? shelf : "facts";
  const tab = (name, label) => [label, to("memory", { shelf: name }), !q && current === name];
  return [
    heading("Memory", "All that it knows, in files that are yours to change.", h("a.button", { href: to("forget") }, "Forget…")),
    searchForm(q, all),
    tabs("Shelves", [tab("facts", "Facts"), tab("logs", "Logs"), tab("files", "Other files")]),
    await (q ? hits(q, all) : SHELVES[current]()),
  ];
}

export function shown() {
  if (location.hash.endsWith("?q=")) document.querySelector("input[type=search]").focus();
}

function searchForm(q, all) {
  const search = (values) => {
    location.hash = to("memory", { q: values.q.trim(), all: Boolean(values.all) });
  };
  return form("search", search,
    h("input", { type: "search", name: "q", value: q, "aria-label": "Search memory", placeholder: "Words or a question" }),
    h("button.primary", "Search"),
    check("Include dreams, its own notes and the archive", { name: "all", checked: Boolean(all), onchange: (event) => q && event.target.form.requestSubmit() }));
}

const hits = (q, all) =>
  paged("memory/search", { q, all }, quoted, { none: empty("Nothing found", "Try other words, or include the archive.") });

async function facts() {
  const remember = async (values) => {
    const { said, commit } = await post("memory/remember", { text: values.text, private: Boolean(values.private) });
    toast(said, { undo: commit });
    refresh();
  };
  const none = empty("No facts yet", "Add one above, or just chat: each night it files what lasts.");
  return [
    h("div.toolbar",
      form("inline", remember,
        h("input", { name: "text", required: true, autocomplete: "off", "aria-label": "A fact to remember", placeholder: "Add a fact" }),
        check("Private", { name: "private" }), h("button", "Remember")),
      h("div.actions", fileActions(MEMORY))),
    await contents(MEMORY, await get("notes/read", { path: MEMORY }), none),
  ];
}

function logs() {
  const tile = (path) => h("li", h("a", { href: to("note", { path }) }, day(path.slice("memory/".length))));
  return paged("notes", { logs: true }, tile, { list: h("ul.tiles"), none: empty("No logs yet", "Each day on which you chat gets one.") });
}

function files() {
  return paged("notes", {}, (path) => h("li", h("a.words", { href: to("note", { path }) }, path)));
}
