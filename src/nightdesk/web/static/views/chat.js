// Chat: one conversation. It is built once and kept, so a reply goes on arriving while another view is open.

import { get, post } from "../api.js";
import { attachButton, attached, encoded, setFiles, showFilesOf, takeFiles, tray } from "../attachments.js";
import { withLinks } from "../commands.js";
import { input, restore, save, sent, setDraft, where } from "../composer.js";
import { h, prose, put } from "../dom.js";
import { button, form, question, quoted, tag, to, unfolding, withCode } from "../parts.js";
import { count, moment, sentence } from "../words.js";

const ROUTES = { local: "On this machine", cloud: "Sent to Claude", none: "No model" };
const OPENERS = ["Remember that ", "Remind me tomorrow at 9 to ", "What do you know about "];
const PAUSE_MS = 60;

const thread = h("div.thread", { role: "log", "aria-label": "Conversation" });
const send = h("button.primary", "Send");
const stop = button("Stop", () => post("chat/stop", { conversation }), "plain", { hidden: true });
const composer = form("composer", ({ text }) => say(text), tray, input, h("div.actions", attachButton, where, send, stop));
const page = [
  h("header.heading.pinned", h("h1", "Chat"),
    h("div.actions", h("a.button.quiet", { href: to("conversations") }, "Earlier"), button("New conversation", startNew, "quiet"))),
  takeFiles(thread),
  takeFiles(h("div.dock", composer)),
];
let conversation;
let following = null; // stands for the loop that draws the turn under way
let drawnPast = "";
let loads = 0;

input.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && following) stop.click();
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  composer.requestSubmit();
});

export async function render({ id = sessionStorage.conversation }) {
  if (!following || id !== conversation) await load(id);
  return page;
}

export function shown() {
  history.replaceState(null, "", to("chat", { id: conversation }));
  toTheEnd();
  if (matchMedia("(hover: hover)").matches) input.focus();
}

export async function startNew() {
  input.readOnly = true; // what is typed meanwhile would go to the old conversation
  try {
    await save();
    const { conversation: id } = await post("chat/open");
    await load(id);
    location.hash = to("chat", { id });
  } finally {
    input.readOnly = false;
  }
}

/** Redraws only if the logs have changed, so that a greeting or an unfolded list stays. */
async function load(id) {
  const mine = ++loads;
  await save();
  const now = await get("chat", { conversation: id });
  if (mine !== loads) return;
  const moved = now.conversation !== conversation;
  conversation = sessionStorage.conversation = now.conversation;
  restore(now);
  showFilesOf(conversation);
  if (moved) setFollowing(null);
  if (following) return;
  const mark = JSON.stringify(now.past);
  if (moved || now.turn || mark !== drawnPast) put(thread, now.past.length ? now.past.map(pastTurn) : welcome());
  drawnPast = mark;
  if (now.turn) follow(now.turn);
}

const speaker = (name) => h("span.unseen", `${name}: `);
const yours = (text, name = "you") => h("p.yours", { dir: "auto" }, name === "you" ? speaker("You") : h("strong", `${sentence(name)}: `), text);
const toTheEnd = () => thread.isConnected && scrollTo(0, document.body.scrollHeight);
const sourcesTitle = (sources) => `From ${count(sources.length, "memory", "memories")}`;

function pastTurn(turn, n, all) {
  const afterAPause = !n || new Date(turn.at) - new Date(all[n - 1].at) >= 36e5;
  const sources = async () => {
    const { items, gone } = await get("chat/sources", { refs: turn.sources.join(",") });
    return h("ul.rows", items.map(quoted), gone > 0 && h("li.dim", `${count(gone, "memory has", "memories have")} since been changed or removed.`));
  };
  return [
    afterAPause && h("p.since", moment(turn.at)),
    turn.said && yours(turn.said, turn.speaker),
    h("div.reply", speaker("Nightdesk"), turn.reply.length > 0 && withLinks(prose(turn.reply)),
      h("div", receipts(turn), turn.route !== "none" && turn.sources.length > 0 && h("div.sources", unfolding(sourcesTitle(turn.sources), sources)))),
  ];
}

const receipts = (turn) => [
  turn.notes.map((note) => h("p.done", withCode(note))),
  ROUTES[turn.route] && h("p.meta", tag(ROUTES[turn.route], turn.route), turn.private && tag("private", "accent"), h("span", turn.reason)),
];

function welcome() {
  const begin = (words) => () => {
    setDraft(words);
    input.focus();
  };
  return h("div.welcome", h("p.title", "What is on your mind?"),
    h("p.dim", "All that you say is kept in plain files, and what is private stays on this machine."),
    h("div.actions", OPENERS.map((words) => button(`${words.trim()}…`, begin(words)))));
}

async function say(text) {
  const files = attached();
  if (following || !(text.trim() || files.length)) return;
  const values = { text, where: where.value, conversation };
  await save();
  const turn = await post("chat/say", { ...values, files: await Promise.all(files.map(encoded)) });
  if (turn.conversation !== conversation) return;
  sent(text);
  setFiles([]);
  follow(turn, files);
}

function setFollowing(loop) {
  if (document.activeElement === stop) input.focus();
  [following, send.hidden, stop.hidden] = [loop, Boolean(loop), !loop];
  if (!loop) ask(h("div"), null);
}

async function follow(turn, files = []) {
  const [words, asking, status] = [h("div"), h("div"), h("div")];
  const reply = h("div.reply", speaker("Nightdesk"), words, asking, status);
  for (const stale of thread.querySelectorAll(".welcome, .retry")) stale.remove();
  const message = yours(turn.said);
  message.append(...turn.files.map((name) => tag(name)));
  thread.append(message, reply);
  setFollowing(reply);
  toTheEnd();
  for (;;) {
    const atTheEnd = innerHeight + scrollY > document.body.scrollHeight - 120;
    // A screen reader waits for the whole reply, unless there is a question.
    reply.ariaBusy = String(!turn.done && !turn.question);
    put(words, turn.reply.length > 0 && withLinks(prose(turn.reply)));
    put(status, turn.done ? ending(turn) : !turn.question && h("p.working", turn.notice));
    ask(asking, turn.question);
    if (atTheEnd) toTheEnd();
    if (turn.done) break;
    await new Promise((resume) => setTimeout(resume, PAUSE_MS));
    turn = await get("chat/turn", { id: turn.id, seen: turn.version })
      .catch((error) => ({ ...turn, done: true, question: null, failure: error.message, lost: true }));
    if (following !== reply) return; // another conversation was opened; this turn goes on in the server
  }
  if (turn.failure && !turn.forgets && !turn.lost) input.value ||= turn.said;
  if (turn.failure) setFiles([...files, ...attached()]);
  const now = await get("chat", { conversation }).catch(() => null);
  if (following !== reply) return;
  if (now && turn.forgets && turn.outcome) put(thread, now.past.map(pastTurn), reply); // what was erased leaves the screen too
  drawnPast = turn.lost ? "" : JSON.stringify(now?.past);
  setFollowing(null);
}

function ask(holder, asked) {
  put(document.querySelector("#chat-badge"), asked && ["?", h("span.unseen", " A question waits")]);
  if (!asked) return put(holder);
  const answer = async (word, unticked) => {
    await post("chat/answer", { conversation, key: asked.key, answer: word, unticked });
    input.focus();
  };
  put(holder, question(asked, answer));
  if (!input.value) holder.firstChild.focus();
}

function ending({ outcome, failure, said, lost }) {
  if (!outcome) return [h("p.warning", withCode(failure)), !lost && button("Retry", () => say(said), "retry")];
  const { sources, greetings } = outcome;
  return [
    receipts(outcome),
    sources.length > 0 && h("details.sources", h("summary", sourcesTitle(sources)), h("ul.rows", sources.map(quoted))),
    greetings.map((text) => h("p.greeting", withCode(text))),
  ];
}
