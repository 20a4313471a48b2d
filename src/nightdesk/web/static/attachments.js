// The files that wait beside the message box, for each conversation. They are only in this tab until they are sent.

import { h, put } from "./dom.js";
import { icon } from "./icons.js";
import { button, toast } from "./parts.js";

const MOST_MB = 50;
const waiting = new Map();
let conversation;

const picker = h("input", { type: "file", multiple: true, hidden: true, onchange: () => {
  add(picker.files);
  picker.value = "";
} });
export const tray = h("ul.files", { "aria-label": "Attached files", "aria-live": "polite" });
export const attachButton = [button([icon("attach"), "Attach"], () => picker.click(), "quiet"), picker];
export const attached = () => waiting.get(conversation) ?? [];

export function showFilesOf(id) {
  conversation = id;
  setFiles(attached());
}

export function setFiles(files) {
  waiting.set(conversation, files);
  const takeOff = (file) => () => {
    setFiles(attached().filter((other) => other !== file));
    attachButton[0].focus();
  };
  put(tray, files.map((file) => h("li", h("span", file.name), button("×", takeOff(file), "quiet", { "aria-label": `Take off ${file.name}` }))));
}

function add(files) {
  const all = [...attached(), ...files];
  if (all.reduce((sum, file) => sum + file.size, 0) <= MOST_MB * 2 ** 20) return setFiles(all);
  toast(`That is over ${MOST_MB} MB for one message, too large to keep in git. It was not attached.`, { tone: "bad" });
}

/** Lets files be pasted into it, or dropped on it. */
export function takeFiles(node) {
  const take = (event) => {
    const { files, types } = event.clipboardData ?? event.dataTransfer;
    // Text copied from an office program comes with a picture of itself.
    if (!files.length || (event.clipboardData && types.includes("text/plain"))) return;
    event.preventDefault();
    add(files);
  };
  node.addEventListener("paste", take);
  node.addEventListener("drop", take);
  node.addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
  return node;
}

export const encoded = (file) => new Promise((done, fail) => {
  const reader = new FileReader();
  reader.onload = () => done({ name: file.name, data: reader.result.split(";base64,")[1] ?? "" });
  reader.onerror = () => fail(new Error(`${file.name} cannot be read. Take it off, and attach it again.`));
  reader.readAsDataURL(file);
});
