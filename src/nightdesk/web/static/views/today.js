// Today: due reminders first, then requests for approval, the brief, the inbox, the coming jobs and the channels.

import { agendaTabs, askButton, changeTime } from "../agenda.js";
import { get, post } from "../api.js";
import { withLinks } from "../commands.js";
import { h, prose } from "../dom.js";
import { button, empty, heading, paged, question, refresh, section, tag, to, toast, warning, withCode } from "../parts.js";
import { dueActions, markRead, snooze } from "../pulse.js";
import { clock, count, day, longDay, moment, sentence, timeOf } from "../words.js";

const MORE_ON = { Today: ["#week", "See the week"], Due: ["#lists", "See the lists"], "From a dream": ["#dreams", "Read the dream"], Overnight: ["#changes", "See what changed"] };
// Advice in a channel's health that a button stands in for.
const SERVICE_ADVICE = / (?:`nightdesk service install`[^.]*|Restart the daemon)\./;

export async function render() {
  const [today, due, inbox] = await Promise.all([
    get("today"),
    paged("today/inbox", { due: "true" }, dueReminder, { list: h("ul.cards") }),
    paged("today/inbox", { due: "false" }, message, { none: empty("Nothing here yet", "Past reminders and the results of jobs are kept here.") }),
  ]);
  const [waiting, allowed] = [true, false].map((open) => today.approvals.filter((each) => (each.answer === "waiting") === open));
  const [routine, own] = [true, false].map((builtIn) => today.jobs.filter((each) => each.built_in === builtIn));
  return [
    heading("Today", longDay(clock.now), askButton("New reminder", {
      title: "Set a reminder", route: "today/remind", preview: true, verb: "Set",
      fields: [["what", "What", "Call the bank"], ["when", "When", "tomorrow at 9, every Friday at 4pm"]],
    }, due ? "plain" : "primary")),
    agendaTabs("today"),
    due && h("section.due", { "aria-label": "Due now" }, h("h2", "Due now"), due),
    today.problems.map(problem),
    !today.channels.every((each) => each.ok) && channels(today),
    waiting.length > 0 && section("Waiting for you", waiting.map((asked) => question(asked, (word) => approve(asked, word)))),
    section("Brief", brief(today.brief)),
    h("div.columns",
      section("Inbox", inbox),
      section("Coming up",
        own.length ? h("ul.rows", own.toSorted((a, b) => a.paused - b.paused).map(job)) : empty("No reminders are set", "Press New reminder, or say in chat: remind me on Thursday at 9 to call the bank."),
        routine.length > 0 && h("details", h("summary", count(routine.length, "built-in job")), h("ul.rows", routine.map(job))),
        allowed.length > 0 && h("details", h("summary", count(allowed.length, "allowed action")), h("ul.rows", allowed.map(allowance))))),
    today.channels.length > 0 && today.channels.every((each) => each.ok) && channels(today),
  ];
}

const dueReminder = (each) => h("li.card",
  h("div", prose(each.prose), h("p.meta", h("span", moment(each.due)), each.late && tag("late"))),
  h("div.actions", dueActions(each)));

function problem(text) {
  const [, path, line] = text.match(/^(cron\/[^:]+\.(?:md|markdown))(?::|, line )(\d+)/) ?? [];
  const node = warning(text);
  if (path) node.append(" ", h("a", { href: to("edit", { path, line }) }, "Open the file"));
  return node;
}

function channels({ channels, daemon }) {
  const start = async () => {
    const { ok, lines } = await post("upkeep", { task: "service" });
    if (!ok) throw new Error(lines.join(" "));
    toast("The daemon is started.");
    refresh();
  };
  const row = ({ ok, text }) => h("li.row.channel", tag(ok ? "working" : "down", ok ? "local" : "bad"), h("p", withCode(text.replace(SERVICE_ADVICE, ""))));
  return section("Channels", h("ul.rows", channels.map(row)),
    channels.some((each) => SERVICE_ADVICE.test(each.text)) && h("div.actions",
      button(daemon ? "Restart the daemon" : "Keep a daemon running", start),
      h("p.meta", "It runs as a service, which starts whenever you log in.")));
}

function brief(sections) {
  if (!sections.length) return empty("A clear day", "Nothing is planned for the rest of today, and nothing changed overnight.");
  return h("div.card.brief", sections.map(({ title, lines }) =>
    h("div", h("h3", title), h("ul", lines.map((line) => h("li", line))), MORE_ON[title] && h("a", { href: MORE_ON[title][0] }, MORE_ON[title][1]))));
}

async function approve(asked, answer) {
  await post("today/approve", { key: asked.key, answer });
  toast(answer === "no" ? "Not allowed." : "Allowed. It is done when next attempted.");
  refresh();
}

const allowance = (asked) => h("li.row",
  h("div", h("code", asked.detail), h("p.meta", `May ${asked.answer} ${asked.kind}`)),
  button("Withdraw", () => approve(asked, "no"), "quiet"));

function message(each) {
  const actions = [each.reminder && button("Remind again", snooze(each), "quiet"), !each.read && button("Mark read", markRead(each), "quiet")];
  return h(each.read ? "li.row" : "li.row.unread",
    h("div", each.reminder ? prose(each.prose) : withLinks(prose(each.prose)), h("p.meta", h("span", each.reminder ? "Reminder" : sentence(each.job)), h("span", moment(each.due)), each.late && tag("late"), actions)));
}

function job(each) {
  const change = (label) => button(label, async () => {
    const { said, commit } = await post("today/job", { name: each.name, action: label.toLowerCase() });
    toast(said, { undo: commit });
    refresh();
  }, "quiet");
  const words = each.built_in ? sentence(each.name) : each.text;
  const scheduled = each.next && /\d:\d\d$/.test(each.state);
  return h("li.row.job",
    h("p.when", scheduled ? [h("strong", timeOf(each.next)), day(each.next)] : sentence(each.state)),
    h("div",
      h("a.words", { href: to("note", { path: each.path }), dir: "auto" }, words),
      h("p.meta", each.repeats && h("span", sentence(each.repeats)), each.at && !scheduled && h("span", moment(each.at)), each.failing && tag("failing", "bad")),
      each.runs.map((run) => h("p.meta", h("span", `${moment(run.at)}, ${run.outcome}. `, withCode(run.detail)))),
      h("p.meta.doing", changeTime(each.name, `${words}: ${each.repeats ?? moment(each.at)}`), change(each.paused ? "Resume" : "Pause"), !each.built_in && change("Cancel"))));
}
