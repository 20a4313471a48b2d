// Our messages name commands between backticks. On the page each becomes a link to the view that does the same.

import { query } from "./api.js";
import { h } from "./dom.js";

// The first pattern that fits gives the link's words, its view, and that view's values.
const VIEWS = [
  [/^forget --purge$/, "A purge", "forget", { purge: true }],
  [/^forget\b/, "Forget", "forget"],
  [/^(?:diff|undo) ([0-9a-f]{7,})$/, (id) => `Change ${id}`, "changes", (commit) => ({ commit })],
  [/^(?:undo|log|diff)$/, "Changes", "changes", { all: true }],
  [/^review\b/, "Changes", "changes"],
  [/^(?:inbox|approvals|cron|brief|digest)\b/, "Today", "today"],
  [/^calendar\b/, "Week", "week"],
  [/^list\b/, "Lists", "lists"],
  [/^search\b/, "Memory", "memory"],
  [/^graph$/, "Graph", "graph"],
  [/^dream show\b/, "Dreams", "dreams"],
  [/^conversations\b/, "Conversations", "conversations"],
  [/^(?:doctor|index|dream|models --fetch|garden --again)$/, "Upkeep", "upkeep"],
];

export function linkFor(command) {
  for (const [pattern, words, view, values = {}] of VIEWS) {
    const found = command.replace(/^nightdesk /, "").match(pattern);
    const filled = (part) => (typeof part === "function" ? part(found[1]) : part);
    if (found) return h("a", { href: `#${view}${query(filled(values))}` }, filled(words));
  }
}

export function withCode(text) {
  const parts = text.split(/`([^`]+)`/).map((part, n) => (n % 2 ? linkFor(part) ?? h("code", part) : part));
  const beforeALink = (words) => words.replace(/\bRun $/, "Open ").replace(/\brun $/, "open ");
  return parts.map((part, n) => (parts[n + 1]?.tagName === "A" ? beforeALink(part) : part));
}

/** The same for a reply, which is drawn already. There, a bare word such as `index` may be anybody's command. */
export function withLinks(reply) {
  for (const code of reply.querySelectorAll("code")) {
    code.replaceWith((code.textContent.startsWith("nightdesk ") && linkFor(code.textContent)) || code);
  }
  return reply;
}
