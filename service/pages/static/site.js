// What every page does: forms, conditional fields, copying, and dropped log files.
import { buttonOf, sentWith } from "./forms.js";
import { sendLeftovers } from "./outbox.js";
import "./second-tap.js";
import { post, refresh } from "./server.js";

const on = (type, selector, handle) =>
  document.addEventListener(type, (event) => {
    const target = event.target.closest?.(selector);
    if (target) handle(target, event);
  });

on("submit", "form[data-send]", async (form, event) => {
  event.preventDefault();
  const button = buttonOf(event);
  const looksOnly = button?.hasAttribute("data-on-change");
  if (form.busy || (form.dataset.confirm && !confirm(form.dataset.confirm))) return;
  const turn = (form.turn = (form.turn ?? 0) + 1);
  const refusal = form.querySelector(":scope > .refusal");
  const into = document.getElementById(form.dataset.into);
  const body = sentWith(form, button);
  const label = button?.textContent;
  form.busy = !looksOnly;
  if (button?.dataset.busy) button.textContent = button.dataset.busy;
  try {
    const answer = await post(form.getAttribute("action"), body);
    const text = await answer.text();
    if (turn !== form.turn) return;
    const { detail = "", doubt, events } = answer.ok ? {} : JSON.parse(text);
    refusal.textContent = detail;
    if (doubt) form.querySelector("[data-sure]").hidden = false;
    if (detail && !looksOnly) refusal.scrollIntoView({ block: "nearest" });
    if (events) form.querySelector("[data-catches-up]")?.setAttribute("value", events);
    if (!answer.ok) form.dispatchEvent(new Event("refused", { bubbles: true }));
    if (answer.redirected) location.assign(answer.url);
    else if (into) show(into, answer.ok ? text : "");
    else if (answer.ok) form.dispatchEvent(new Event("stored", { bubbles: true }));
  } catch {
    refusal.textContent = (await changedFile(form)) ?? document.body.dataset.offline;
  } finally {
    form.busy = false;
    if (button?.dataset.busy) button.textContent = label;
  }
});

/** Replaces a preview, and keeps the reader's place in it. */
function show(part, html) {
  const focused = part.contains(document.activeElement) && document.activeElement.id;
  const open = [...part.querySelectorAll("details[id][open]")].map(({ id }) => id);
  const across = part.querySelector(".scroller")?.scrollLeft;
  part.innerHTML = html;
  for (const id of open) document.getElementById(id)?.setAttribute("open", "");
  if (html) document.querySelector(".menu[open]")?.removeAttribute("open");
  part.querySelector(".qr")?.scrollIntoView({ block: "center" });
  part.querySelector(".scroller")?.scrollTo(across ?? 0, 0);
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

/** A browser will not send a file that was saved after it was chosen, and fails as if offline. */
async function changedFile(form) {
  const input = form.querySelector("[data-changed]");
  const unreadable = await input?.files[0]?.slice(0, 1).arrayBuffer().then(() => false, () => true);
  if (!unreadable) return null;
  input.value = ""; // Otherwise choosing the same file again would be no change.
  input.scrollIntoView({ block: "center" });
  input.setCustomValidity(input.dataset.changed);
  input.reportValidity();
  input.addEventListener("input", () => input.setCustomValidity(""), { once: true });
  return input.dataset.changed;
}

on("change", "form[data-send]", (form, { target }) => {
  const preview = form.querySelector("[data-on-change]");
  showWhatApplies();
  if (preview && !["reason", "sure"].includes(target.name) && form.checkValidity()) preview.click();
});

/** `data-when="kind=a|b"` shows a part only while that field has one of those values. */
function showWhatApplies() {
  for (const part of document.querySelectorAll("[data-when]")) {
    const [name, values] = part.dataset.when.split("=");
    part.hidden = part.disabled = !values.split("|").includes(part.closest("form").elements[name].value);
  }
}
document.addEventListener("change", showWhatApplies);
document.addEventListener("reset", () => setTimeout(showWhatApplies));
showWhatApplies();

on("click", "[data-step]", (button) => {
  const input = button.parentElement.querySelector("input");
  input.value = Math.max(0, Number(input.value) + Number(button.dataset.step));
  input.dispatchEvent(new Event("change", { bubbles: true }));
});

// A row's arithmetic is loaded when it is opened. Its address is below that of the player's page.
on("click", "[data-sums]", async (button) => {
  const row = button.closest("tr");
  const opening = button.getAttribute("aria-expanded") !== "true";
  button.setAttribute("aria-expanded", opening);
  if (!opening) return row.nextElementSibling.remove();
  const cell = Object.assign(row.parentElement.insertRow(row.sectionRowIndex + 1).insertCell(), { colSpan: 6, textContent: "…" });
  const { pathname, search } = row.querySelector("a");
  const answer = await fetch(`${pathname}/arithmetic${search}`).catch(() => null);
  if (answer?.ok) cell.innerHTML = await answer.text();
  else cell.textContent = document.body.dataset.offline;
  // The table is as it was when the page was opened, and must not contradict its arithmetic.
  if (answer?.ok && cell.querySelector("strong").textContent !== button.dataset.sums) location.reload();
});

on("click", "[data-picture]", async (button) => (await import("./picture.js")).showPicture(button));

// A page that is one person's own is not pushed, and asks for itself every so many seconds.
const seconds = document.querySelector("[data-refreshes]")?.dataset.refreshes;
if (seconds) {
  const ask = () => document.hidden || refresh();
  setInterval(ask, 1000 * seconds);
  for (const type of ["visibilitychange", "stored"]) document.addEventListener(type, ask);
}

on("click", "[data-fills]", ({ form, dataset, textContent }) => (form.elements[dataset.fills].value = textContent));

// An answer to one doubt is no answer to the next card's.
on("stored", "form", ({ elements: { sure } }) => {
  if (sure) [sure.checked, sure.closest("[data-sure]").hidden] = [false, true];
});

on("click", "[data-print]", () => print());

on("click", "[data-copy]", (button) => {
  // navigator.clipboard exists only over HTTPS, and a venue's Wi-Fi has none.
  const text = Object.assign(document.createElement("textarea"), { value: button.dataset.copy, readOnly: true });
  button.after(text);
  text.select();
  if (document.execCommand("copy")) {
    text.remove();
    button.textContent = `✓ ${button.dataset.done}`;
    button.focus();
  }
});

const dropped = document.getElementById("dropped");
if (dropped) {
  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      // A page that asks for a file of its own gets it, wherever it is dropped.
      const own = document.querySelector('main input[type="file"][name]');
      document.body.classList.toggle("dropping", type === "dragover" && !own);
      if (type !== "drop") return;
      (own ?? dropped.elements.file).files = event.dataTransfer.files;
      if (!own) return dropped.submit();
      own.closest("details")?.setAttribute("open", "");
      own.scrollIntoView({ block: "center" });
    });
  }
}

const zones = document.querySelector("select[data-own-zone]");
const ownZone = Intl.DateTimeFormat().resolvedOptions().timeZone;
if (zones && [...zones.options].some(({ value }) => value === ownZone)) zones.value = ownZone;

addEventListener("load", sendLeftovers);
