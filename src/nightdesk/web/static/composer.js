// The message box. Its draft and its route are saved on the server, for each conversation.

import { post } from "./api.js";
import { h } from "./dom.js";

const SAVE_AFTER_MS = 250;
const RETRY_AFTER_MS = 2000;

export const input = h("textarea", { name: "text", rows: 1, dir: "auto", "aria-label": "Message", placeholder: "Say something…", oninput: saveSoon });
const cloud = h("option", { value: "cloud" }, "Send to Claude");
export const where = h("select", { name: "where", "aria-label": "Where it is answered", onchange: chooseRoute },
  h("option", { value: "auto" }, "Route for me"), h("option", { value: "here" }, "Keep on this machine"), cloud);

const unsaved = new Map(); // by route and conversation: what the server has yet to be told
let saving = Promise.resolve();
let conversation, timer;
let lastingRoute = "auto";

/** Shows a conversation's draft and route. "Keep on this machine" goes along from the last one shown. */
export function restore(now) {
  const moved = now.conversation !== conversation;
  conversation = now.conversation;
  cloud.hidden = cloud.disabled = !now.cloud;
  if (moved || !unsaved.has(`chat/draft ${conversation}`)) {
    input.value = unsaved.get(`chat/draft ${conversation}`)?.text ?? now.draft;
  }
  if (!moved && unsaved.has(`chat/open ${conversation}`)) return;
  const carried = lastingRoute === "here" && now.where !== "here";
  lastingRoute = carried ? "here" : now.where;
  where.value = now.cloud && now.cloud_once && !carried ? "cloud" : lastingRoute;
  if (moved || carried) tell("chat/open", carried ? { where: "here" } : {});
}

export function setDraft(text) {
  input.value = text;
  saveSoon();
}

/** After a message has gone. Leave to go to Claude is given for one message at a time. */
export function sent(text) {
  if (input.value === text) input.value = "";
  if (input.value || unsaved.has(`chat/draft ${conversation}`)) saveSoon();
  where.value = lastingRoute;
}

/** Tells the server what it has not heard yet, in order. What fails is tried again. */
export function save() {
  clearTimeout(timer);
  saving = saving.then(async () => {
    for (const [key, values] of [...unsaved]) {
      await post(key.split(" ")[0], values);
      if (unsaved.get(key) === values) unsaved.delete(key);
    }
  }).catch(() => {
    timer = setTimeout(save, RETRY_AFTER_MS);
  });
  return saving;
}

function saveSoon() {
  unsaved.set(`chat/draft ${conversation}`, { conversation, text: input.value });
  clearTimeout(timer);
  timer = setTimeout(save, SAVE_AFTER_MS);
}

function chooseRoute() {
  if (where.value !== "cloud") lastingRoute = where.value;
  tell("chat/open", { where: where.value });
}

function tell(name, values) {
  const key = `${name} ${conversation}`;
  unsaved.set(key, { ...unsaved.get(key), conversation, ...values });
  save();
}

addEventListener("pagehide", () => {
  for (const [key, values] of unsaved) post(key.split(" ")[0], values, { keepalive: true }).catch(() => {});
});
