// Picking the players, in the order in which they sit, and then the winner or a way to score.
import { buttonOf, sentWith } from "./forms.js";
import { showOrder } from "./order.js";
import { Outbox } from "./outbox.js";
import { show } from "./outbox-view.js";

const form = document.getElementById("new-match");
const roster = document.getElementById("roster");
const newcomer = document.getElementById("newcomer");
const outbox = new Outbox(`new:${form.dataset.club}`);
const make = (tag, properties, ...children) => {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
};
let seated = [];
let awaited;
const another = document.getElementById("another");

// Each player keeps their own fields, so that a change of players loses no score.
function fieldsOf(button) {
  const name = button.textContent;
  button.score ??= make("label", { className: "field" }, make("span", {}, name), make("input", { type: "number", step: "any", inputMode: "decimal" }));
  button.place ??= make("span", {}, make("button", { type: "button" }, name), make("input", { type: "number", hidden: true }));
  button.place.firstChild.dataset.order = "";
  for (const kind of ["score", "place"]) button[kind].lastChild.name = `${kind}.${seated.indexOf(button)}`;
  return button;
}

function toggle(button) {
  seated = seated.includes(button) ? seated.filter((other) => other !== button) : [...seated, button];
  newcomer.value = "";
  for (const one of roster.children) {
    one.hidden = false;
    one.setAttribute("aria-pressed", seated.includes(one));
    if (seated.includes(one)) one.dataset.seat = seated.indexOf(one) + 1;
    else delete one.dataset.seat;
  }
  const names = seated.map(({ textContent }) => textContent);
  const winner = (name, seat) => make("button", { name: "winner", value: seat, className: "primary" }, `★ ${name}`);
  document.getElementById("winners").replaceChildren(...names.map(winner));
  document.getElementById("scores").replaceChildren(...seated.map((one) => fieldsOf(one).score));
  document.getElementById("order").replaceChildren(...seated.map((one) => one.place));
  showOrder();
  document.getElementById("ready").hidden = seated.length < 2;
}

function add() {
  const name = newcomer.value.trim();
  if (!name) return;
  const known = [...roster.children].find((one) => one.textContent.toLowerCase() === name.toLowerCase());
  if (!seated.includes(known)) toggle(known ?? roster.appendChild(make("button", { type: "button" }, name)));
  newcomer.focus();
}

roster.addEventListener("click", ({ target }) => target.matches("button") && toggle(target));
document.getElementById("add").addEventListener("click", add);
newcomer.addEventListener("input", () => {
  const typed = newcomer.value.trim().toLowerCase();
  for (const one of roster.children) one.hidden = !seated.includes(one) && !one.textContent.toLowerCase().includes(typed);
});

// Enter would press the first button, and so make the first player the winner.
form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches("input") || event.isComposing) return;
  event.preventDefault();
  if (event.target === newcomer) add();
  else if (event.target.name.startsWith("score.")) document.getElementById("save-scores").click();
});

// An empty score would put its player last, though it is how people write "no cards left".
form.addEventListener("click", ({ target }) => {
  const limits = JSON.parse(form.querySelector('[name="game"]:checked').dataset.scores);
  const required = target.id === "save-scores";
  for (const input of document.querySelectorAll("#scores input")) {
    Object.assign(input, { required, min: "", max: "", ...limits });
  }
});

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (!another.hidden) return;
  const players = seated.flatMap((one, seat) => [[`name.${seat}`, one.textContent], [`id.${seat}`, one.value]]);
  awaited = outbox.add({
    corrects: outbox.state.entries.find(({ id, refusal }) => id === awaited && refusal)?.id,
    url: form.getAttribute("action"),
    label: `${seated.map(({ textContent }) => textContent).join(", ")}: ${buttonOf(event).textContent}`,
    fields: [...sentWith(form, buttonOf(event)), ...players],
  });
  localStorage.setItem("game", form.elements.game.value);
  lock(true);
  document.getElementById("outbox").scrollIntoView({ block: "nearest" });
});

/** On a slow link the page stays. A second tap must not make a second match unasked. */
function lock(locked) {
  another.hidden = !locked;
  for (const button of document.querySelectorAll("#ready button")) button.ariaDisabled = locked;
}

another.addEventListener("click", () => {
  awaited = undefined;
  for (const input of document.querySelectorAll("#scores input, #order input")) input.value = "";
  showOrder();
  lock(false);
});
addEventListener("pageshow", () => lock(false));

outbox.received = ({ go }, { id }) => id === awaited && location.assign(go);
function showAnyRefusal() {
  if (!outbox.state.entries.some(({ id, refusal }) => id === awaited && refusal)) return;
  lock(false);
  document.getElementById("outbox").scrollIntoView({ block: "nearest" });
}

show(outbox, showAnyRefusal, (act) => lock(act !== "discard"));
form.elements.game.value = localStorage.getItem("game") ?? form.elements.game.value;
form.dispatchEvent(new Event("change", { bubbles: true }));
const own = roster.querySelector("[data-own]");
if (own) toggle(own);
