// Draws an outbox in the page's #outbox, with what the scorer can do about each entry that waits.
import { fieldOf, waits } from "./outbox.js";
import { listTheirs } from "./their-entries.js";

const FURTHER_FIELDS = {
  insist: { irregular: "yes" },
  sure: { sure: "yes" },
  insert: { late: "insert" },
  dispute: { late: "dispute" },
};

/** The club's game, where another was typed that is one slip from it. */
const meantBy = (entry) => fieldOf(entry, "other") && Object.values(entry.refusal?.slips ?? {})[0];

/** It also starts sending what an earlier visit left. `acted` hears of each button, and its entry. */
export function show(outbox, changed = () => {}, acted = () => {}) {
  const section = document.getElementById("outbox");
  const part = (selector) => section.querySelector(selector);
  const { received } = outbox;
  let lastWasReceived = false;

  outbox.received = (...said) => {
    lastWasReceived = true;
    received(...said);
  };
  outbox.changed = () => {
    const { entries, theirs = [] } = outbox.state;
    if (entries.length) lastWasReceived = false;
    part(".received").hidden = !lastWasReceived;
    part(".theirs").hidden = !theirs.length || !entries.some(({ held }) => held === "overtaken");
    listTheirs(part("ol"), theirs);
    // Drawing an entry again would lose a correction that is being typed in it.
    const kept = new Map([...part("ul").children].map((item) => [item.drawnFrom, item]));
    const items = entries.map((entry) => kept.get(JSON.stringify(entry)) ?? drawn(part("template"), entry));
    if (items.some((item, at) => item !== part("ul").children[at]) || kept.size !== entries.length) part("ul").replaceChildren(...items);
    changed();
  };

  const act = (item, name) => {
    const entry = outbox.state.entries.find(({ id }) => id === item.dataset.id);
    acted(name, entry);
    const more = name === "retype" ? { line: item.querySelector("input").value } : name === "meant" ? { meant: meantBy(entry) } : FURTHER_FIELDS[name];
    if (name === "move") location.assign(outbox.moveOn());
    else if (name !== "correct") outbox.answer(entry.id, name === "discard", more);
  };
  section.addEventListener("click", ({ target }) => target.dataset.act && act(target.closest("li"), target.dataset.act));
  section.addEventListener("keydown", ({ key, target, isComposing }) => {
    if (key === "Enter" && !isComposing && target.matches("input")) act(target.closest("li"), "retype");
  });
  addEventListener("storage", outbox.changed);
  document.addEventListener("refreshed", () => listTheirs(part("ol"), outbox.state.theirs ?? []));
  outbox.changed();
  outbox.send();
  // Over HTTPS and on localhost, this lets the page itself reload with no signal.
  navigator.serviceWorker?.register("/offline.js").then(async () => {
    const files = performance.getEntriesByType("resource").map(({ name }) => name);
    (await navigator.serviceWorker.ready).active.postMessage([location.href, ...files]);
  });
}

function drawn(template, entry) {
  const item = template.content.firstElementChild.cloneNode(true);
  item.drawnFrom = JSON.stringify(entry);
  item.dataset.id = entry.id;
  item.querySelector("[data-label]").textContent = entry.label;
  if (!waits(entry)) return item;
  const { refusal = {} } = entry;
  const overtaken = entry.held === "overtaken" || refusal.events !== undefined;
  const isAnUndo = fieldOf(entry, "type") === "undo";
  const ended = refusal.rule === "match.over" || (overtaken && entry.tooLate && !entry.endsTheMatch && !isAnUndo);
  const applies = {
    overtaken: overtaken && !ended,
    shifted: entry.held === "shifted",
    blocking: !entry.held,
    irregular: refusal.kind === "irregular",
    doubt: refusal.doubt,
    meant: meantBy(entry),
    replaced: refusal.match && refusal.expect,
    barred: [401, 403].includes(refusal.status),
    ended: ended && !entry.endsTheMatch && !fieldOf(entry, "late"),
    closed: ended || fieldOf(entry, "late") === "insert" || (isAnUndo && !(refusal.match || fieldOf(entry, "late"))),
    typed: entry.typedIn && entry.refusal && !ended,
    line: fieldOf(entry, "line") && !overtaken,
  };
  item.querySelector("[data-refused]").hidden = false;
  item.querySelector("[data-why]").textContent = overtaken ? "" : (refusal.why ?? refusal.detail ?? "");
  item.querySelector('[data-act="meant"]').append(` ${meantBy(entry)}`);
  const mended = (word) => refusal.slips?.[word.toLowerCase()] ?? word;
  item.querySelector("input").value = (fieldOf(entry, "line") ?? "").replace(/[^\s,=]+/g, mended);
  for (const part of item.querySelectorAll("[data-if]")) part.hidden = !applies[part.dataset.if];
  return item;
}
