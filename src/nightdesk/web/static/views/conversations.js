// The list of conversations. Each opens in the chat, where it can be continued.

import { h } from "../dom.js";
import { button, empty, heading, paged, tag, to } from "../parts.js";
import { count, moment } from "../words.js";
import { startNew } from "./chat.js";

export async function render() {
  const none = empty("No conversations yet", "What you say in chat is listed here.");
  return [
    heading("Conversations", "Open one to read it or to go on with it.",
      button("New conversation", startNew), h("a.button.quiet", { href: to("memory", { shelf: "logs" }) }, "Daily logs")),
    await paged("chat/list", {}, row, { none }),
  ];
}

const row = (each) => h("li",
  h("a.words", { href: to("chat", { id: each.id }), dir: "auto" }, each.title || "Untitled"),
  h("p.meta", each.turns > 0 && [h("span", moment(each.ended)), h("span", count(each.turns, "message"))],
    each.private && tag("private", "accent"), each.draft && tag("draft"),
    each.busy && tag(each.asks ? "a question waits" : "replying", "cloud")));
