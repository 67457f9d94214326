// Sends a match's forms through its outbox, and keeps the page up with the match.
import { showTheEarlierPad, showThePadAfterAGap } from "./fallen-behind.js";
import { buttonOf, sentWith } from "./forms.js";
import { Outbox, waits } from "./outbox.js";
import { show } from "./outbox-view.js";
import { fill, follow, refresh } from "./server.js";

const TYPED = 'input:is([type="number"], [type="checkbox"], [type="text"]):not([name="line"])';

/** `stamp` gives further fields for each entry. */
export function takeEntries(stamp = () => []) {
  const latest = () => document.getElementById("latest").dataset;
  const { match } = latest();
  const outbox = new Outbox(match);
  const formOf = (entry) => entry?.typedIn && document.querySelector(`form[data-entry="${CSS.escape(entry.typedIn)}"]`);
  // This phone's entries that the server has, each with the match's length after it.
  const stored = [];
  const seen = () => Math.max(stored[stored.length - 1]?.expect ?? 0, Number(latest().count));
  const add = ({ fields, ...entry }) =>
    outbox.add({ url: `/matches/${match}/entries`, expect: seen(), fields: [...fields, ...stamp()], ...entry });

  /** What Undo would take back: the page's entries, and then this phone's own since. */
  function lastEntry() {
    const own = [...stored.filter(({ expect }) => expect > Number(latest().count)), ...outbox.state.entries];
    const onThePage = JSON.parse(latest().undoable).reverse().map((tap) => ({ ...tap, id: tap.key ?? `#${tap.event}` }));
    const undone = new Set(own.map(({ undoes }) => undoes));
    return [...onThePage, ...own].filter(({ id, undoes }) => !undoes && !undone.has(id)).pop();
  }

  function undo(word) {
    const entry = lastEntry();
    if (!entry || outbox.takeBack(entry.id)) return;
    const naming = entry.event ? ["event", entry.event] : ["undoes", entry.id];
    add({ label: `${word}: ${entry.label}`, undoes: entry.id, fields: [["type", "undo"], naming] });
  }

  document.addEventListener("submit", (event) => {
    const form = event.target;
    if (!form.dataset.entry) return;
    event.preventDefault();
    const button = buttonOf(event);
    const data = sentWith(form, button);
    if (form.dataset.entry === "undo") return undo(button.firstChild.textContent.trim());
    const endsTheMatch = /\btype=(winner|result|stop)\b/.test(data.get("do"));
    if (/^(u|undo)$/i.test(data.get("line")?.trim())) undo("↶");
    else {
      const what = data.get("line") ?? button.dataset.label ?? button.textContent.trim();
      const [first] = outbox.state.entries;
      add({
        label: [data.get("player"), what].filter(Boolean).join(": "),
        fields: [...data],
        typedIn: form.querySelector(TYPED) ? form.dataset.entry : undefined,
        corrects: first?.refusal && formOf(first) === form ? first.id : undefined,
        endsTheMatch,
        isAGap: data.get("do") === "type=gap",
      });
    }
    form.reset();
    form.closest("details.inset")?.removeAttribute("open");
  });

  // Enter would send half a sheet, so it goes to the next field instead.
  document.addEventListener("keydown", (event) => {
    const { key, target, isComposing } = event;
    if (key !== "Enter" || isComposing || !target.form?.dataset.entry || !target.matches(TYPED)) return;
    event.preventDefault();
    const stops = [...target.form.querySelectorAll('input:not([type="hidden"], [hidden]), button:not([type="button"])')];
    stops[stops.indexOf(target) + 1]?.focus();
  });

  function bringBack(entry) {
    const form = formOf(entry);
    if (!form) return;
    fill(form, new URLSearchParams(entry.fields));
    for (let around = form; (around = around.parentElement.closest("details")); ) around.open = true;
    form.dispatchEvent(new Event("change", { bubbles: true }));
  }

  function showWhatUndoMeans() {
    const button = document.getElementById("undo");
    if (!button) return;
    button.disabled = !lastEntry();
    button.lastElementChild.textContent = lastEntry()?.label ?? "";
  }

  function showThePad() {
    const own = [...stored, ...outbox.state.entries];
    const gap = own.filter(({ id, isAGap }) => isAGap && !own.some(({ undoes }) => undoes === id)).pop();
    if (gap) showThePadAfterAGap(!stored.includes(gap));
    else showTheEarlierPad();
  }

  let broughtBack;
  function changed() {
    const [first] = outbox.state.entries;
    showThePad();
    showWhatUndoMeans();
    if (!waits(first)) return;
    if (first.refusal && first.id !== broughtBack && formOf(first) && isBlank(formOf(first))) bringBack(first);
    if (first.refusal) broughtBack = first.id;
    refresh();
  }

  function acted(name, entry) {
    if (name !== "correct") return entry.id === broughtBack && formOf(entry)?.reset();
    bringBack(entry);
    formOf(entry)?.scrollIntoView({ block: "start" });
  }

  let shown = Number(latest().count);
  document.addEventListener("refreshed", () => {
    // After a restore, what this page remembers of its own entries is no longer true.
    if (Number(latest().count) < shown) location.reload();
    shown = Number(latest().count);
    showWhatUndoMeans();
  });
  document.addEventListener("stored", ({ target }) => {
    target.reset();
    refresh();
  });
  outbox.received = ({ expect }, entry) => {
    stored.push({ ...entry, expect });
    refresh();
  };
  show(outbox, changed, acted);
  follow(match, () => latest().count, refresh);
  document.body.dataset.takesEntries = "";
}

const isBlank = (form) =>
  [...form.querySelectorAll("input")].every((one) => one.checked === one.defaultChecked && one.value === one.defaultValue);
