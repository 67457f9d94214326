// Entries wait on the phone until the server has them. Each has an id, so sending it again is
// harmless, and says how many events it expects, so two phones never overwrite each other.
import { post } from "./server.js";

const PREFIX = "outbox:";
const RETRY_MS = 2000;
const opened = new Set();

// crypto.randomUUID exists only over HTTPS.
const newId = () => [...crypto.getRandomValues(new Uint32Array(3))].map((n) => n.toString(36)).join("-");

export class Outbox {
  #key;
  #sending = false;
  #timer;
  changed = () => {};
  received = () => {};

  constructor(name) {
    this.#key = PREFIX + name;
    opened.add(this.#key);
    addEventListener("online", () => this.send());
  }

  // Read afresh each time: another tab may have changed it.
  get state() {
    return JSON.parse(localStorage.getItem(this.#key)) ?? { entries: [] };
  }

  #update(change) {
    const state = this.state;
    change(state);
    if (state.entries.length) localStorage.setItem(this.#key, JSON.stringify(state));
    else localStorage.removeItem(this.#key);
    this.changed();
  }

  add({ url, expect, label, fields }) {
    const id = newId();
    this.#update((state) => {
      if (!state.entries.length) Object.assign(state, { url, expect, page: location.pathname });
      state.entries.push({ id, label, fields });
    });
    this.send();
    return id;
  }

  /** Takes back the last entry, if a refusal shows that the server cannot have it. */
  takeBack() {
    if (!this.state.entries[0]?.refusal) return false;
    this.#update((state) => state.entries.pop());
    return true;
  }

  /** Answers the refusal of the first entry: "insist", "retry" or "discard". */
  answer(act) {
    this.#update((state) => {
      const [first] = state.entries;
      if (act === "discard") return state.entries.shift();
      if (act === "insist") first.fields.push(["irregular", "yes"]);
      state.expect = first.refusal.events ?? state.expect;
      delete first.refusal;
    });
    this.send();
  }

  async send() {
    if (this.#sending) return;
    this.#sending = true;
    clearTimeout(this.#timer);
    try {
      while (await this.#sendFirst());
    } catch {
      this.#timer = setTimeout(() => this.send(), RETRY_MS);
    } finally {
      this.#sending = false;
    }
  }

  async #sendFirst() {
    const { url, expect, entries: [entry] } = this.state;
    if (!entry || entry.refusal) return false;
    const body = new URLSearchParams([...entry.fields, ["id", entry.id], ["expect", expect ?? ""]]);
    const answer = await post(url, body, AbortSignal.timeout(15000));
    if (answer.status >= 500 || answer.status === 429) throw new Error("The server is away");
    const said = await answer.json();
    this.#update((state) => {
      if (state.entries[0]?.id !== entry.id) return;
      if (!answer.ok) return (state.entries[0].refusal = said);
      state.entries.shift();
      state.expect = said.expect;
    });
    if (answer.ok) this.received(said, entry.id);
    return answer.ok;
  }
}

/** Draws an outbox in the page's #outbox, and starts sending what an earlier visit left. */
export function show(outbox, refused = () => {}) {
  const section = document.getElementById("outbox");
  const template = section.querySelector("template").content.firstElementChild;
  outbox.changed = () => {
    const { entries } = outbox.state;
    section.querySelector("ul").replaceChildren(...entries.map((entry) => drawn(template, entry)));
    section.querySelector(".received").hidden = entries.length > 0 || !section.dataset.used;
    if (entries.length) section.dataset.used = "yes";
    if (entries[0]?.refusal) refused();
  };
  section.addEventListener("click", ({ target }) => target.dataset.act && outbox.answer(target.dataset.act));
  addEventListener("storage", outbox.changed);
  outbox.changed();
  outbox.send();
  // Over HTTPS and on localhost, this lets the page itself reload with no signal.
  navigator.serviceWorker?.register("/offline.js").then(async () => {
    const files = performance.getEntriesByType("resource").map(({ name }) => name);
    (await navigator.serviceWorker.ready).active.postMessage([location.href, ...files]);
  });
}

function drawn(template, { label, refusal }) {
  const item = template.cloneNode(true);
  item.querySelector("[data-label]").textContent = label;
  if (!refusal) return item;
  const overtaken = refusal.events !== undefined;
  const kind = overtaken ? "overtaken" : [401, 403].includes(refusal.status) ? "barred" : refusal.kind;
  item.querySelector("[data-refused]").hidden = false;
  item.querySelector("[data-why]").textContent = overtaken ? "" : (refusal.why ?? refusal.detail);
  for (const part of item.querySelectorAll("[data-if]")) part.hidden = part.dataset.if !== kind;
  return item;
}

/** Sends what other pages left behind, and points to whatever still waits. */
export function sendLeftovers() {
  const notice = document.getElementById("waiting");
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX) && !opened.has(key));
  const outboxes = keys.map((key) => new Outbox(key.slice(PREFIX.length)));
  const tell = () => {
    const page = outboxes.map(({ state }) => state.page).find(Boolean);
    notice.hidden = !page;
    if (page) notice.querySelector("a").href = page;
    // The page that it was made on may be closed to this phone by now.
    const refused = outboxes.find(({ state }) => state.entries[0]?.refusal);
    const discard = notice.querySelector("button");
    discard.hidden = !refused;
    discard.lastElementChild.textContent = refused?.state.entries[0].label ?? "";
    discard.onclick = () => refused.answer("discard");
  };
  for (const outbox of outboxes) {
    outbox.changed = tell;
    outbox.send();
  }
  tell();
}
