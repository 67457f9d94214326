// Entries wait on the phone until the server has them. Each has an id, so sending it again is
// harmless, and says how many events it expects, so two phones never overwrite each other.
import { post } from "./server.js";

const PREFIX = "outbox:";
const RETRY_MS = 2000;
const opened = new Set();

// crypto.randomUUID exists only over HTTPS.
const newId = () => [...crypto.getRandomValues(new Uint32Array(3))].map((n) => n.toString(36)).join("-");

export const waits = (entry) => Boolean(entry?.refusal || entry?.held);
export const fieldOf = (entry, name) => new URLSearchParams(entry.fields).get(name);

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

  /** `entry` has `label` and `fields`. It takes the place of a refused one that it `corrects`. */
  add({ url, expect, corrects, ...entry }) {
    const id = newId();
    this.#update((state) => {
      if (!state.entries.length) Object.assign(state, { url, expect, page: location.pathname });
      const at = state.entries.findIndex((one) => one.id === corrects);
      if (at < 0) state.entries.push({ id, ...entry });
      else state.entries[at] = { id, ...entry };
    });
    this.send();
    return id;
  }

  /** Drops an entry that the server cannot have. The first may be there, unless it was refused. */
  takeBack(id) {
    const at = this.state.entries.findIndex((entry) => entry.id === id);
    if (at < 0 || (at === 0 && !waits(this.state.entries[0]))) return false;
    this.#update((state) => state.entries.splice(at, 1));
    return true;
  }

  /** Decides on an entry that waits: it is discarded, or sent again with these further fields. */
  answer(id, discard, more = {}) {
    this.#update((state) => {
      const at = state.entries.findIndex((entry) => entry.id === id);
      const entry = state.entries[at];
      if (!entry) return;
      state.expect = entry.refusal?.events ?? state.expect; // An earlier release kept it there.
      if (discard) {
        state.entries.splice(at, 1);
        // A typed card goes to whoever is next, so one line fewer shifts all that follow.
        if (fieldOf(entry, "line")) for (const later of state.entries.slice(at)) later.held ??= "shifted";
        return;
      }
      entry.fields = [...entry.fields.filter(([name]) => !(name in more)), ...Object.entries(more)];
      entry.label = more.line ?? entry.label;
      delete entry.refusal;
      delete entry.held;
    });
    this.send();
  }

  /** Hands every entry to the match that stands in this one's place, and gives that one's page. */
  moveOn() {
    const { url, page, entries } = this.state;
    const { match, expect } = entries[0].refusal;
    const there = (path) => path.replace(this.#key.slice(PREFIX.length), match);
    new Outbox(match).#update((state) => {
      if (!state.entries.length) Object.assign(state, { url: there(url), page: there(page), expect });
      state.entries.push(...entries.map(({ refusal, ...entry }) => entry));
    });
    this.#update((state) => (state.entries = []));
    return there(page);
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
    if (!entry || waits(entry)) return false;
    const body = new URLSearchParams([...entry.fields, ["id", entry.id], ["expect", expect ?? ""]]);
    const patience = new AbortController();
    setTimeout(() => patience.abort(), 15000);
    const answer = await post(url, body, patience.signal);
    if (answer.status >= 500 || answer.status === 429) throw new Error("The server is away");
    const said = await answer.json();
    if (answer.ok) this.received(said, entry);
    this.#update((state) => {
      if (state.entries[0]?.id !== entry.id) return;
      if (said.theirs) {
        state.theirs = [...(state.theirs ?? []), ...said.theirs];
        state.expect = said.events;
        for (const one of state.entries) Object.assign(one, { held: "overtaken", tooLate: said.ended });
        return;
      }
      if (!answer.ok) return (state.entries[0].refusal = said);
      state.entries.shift();
      state.expect = said.expect;
    });
    return answer.ok;
  }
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
    const refused = outboxes.find(({ state }) => waits(state.entries[0]));
    const discard = notice.querySelector("button");
    discard.hidden = !refused;
    discard.lastElementChild.textContent = refused?.state.entries[0].label ?? "";
    discard.onclick = () => refused.answer(refused.state.entries[0].id, true);
  };
  for (const outbox of outboxes) {
    outbox.changed = tell;
    outbox.send();
  }
  tell();
}
