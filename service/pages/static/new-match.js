// Picking the players, in the order in which they sit, and then the winner or a way to score.
import { Outbox, show } from "./outbox.js";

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
  const score = (name, seat) =>
    make("label", { className: "field" }, make("span", {}, name),
      make("input", { name: `score.${seat}`, type: "number", step: "any", inputMode: "decimal" }));
  document.getElementById("winners").replaceChildren(...names.map(winner));
  document.getElementById("scores").replaceChildren(...names.map(score));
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
  // A match that was refused as it stood is being entered again.
  if (outbox.state.entries.length === 1 && outbox.state.entries[0].refusal?.status === 422) outbox.takeBack();
  const players = seated.flatMap((one, seat) => [[`name.${seat}`, one.textContent], [`id.${seat}`, one.value]]);
  awaited = outbox.add({
    url: form.getAttribute("action"),
    label: `${seated.map(({ textContent }) => textContent).join(", ")}: ${event.submitter.textContent}`,
    fields: [...new FormData(form, event.submitter), ...players],
  });
  localStorage.setItem("game", form.elements.game.value);
  // With no signal the page stays, ready for the next result. A double tap must not be one.
  form.inert = true;
  setTimeout(() => (form.inert = false), 1500);
  document.getElementById("outbox").scrollIntoView({ block: "nearest" });
});

outbox.received = ({ go }, id) => id === awaited && location.assign(go);
show(outbox);
form.elements.game.value = localStorage.getItem("game") ?? form.elements.game.value;
form.dispatchEvent(new Event("change", { bubbles: true }));
