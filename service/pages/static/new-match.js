// Picking the players, in the order in which they sit, and then the winner or a way to score.
import { buttonOf, sentWith } from "./forms.js";
import { showOrder } from "./order.js";
import { Outbox } from "./outbox.js";
import { show } from "./outbox-view.js";
import { sideButtons, sidesOf } from "./sides.js";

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

const nameOf = (side) => side.map(({ textContent }) => textContent).join(" & ");
const takesSides = () => !document.getElementById("played-as").hidden;
const playedAs = () => (takesSides() ? form.elements.played_as.value : "alone");

// Each player keeps their own fields, so that a change of players loses no score.
function fieldsOf(side) {
  const [button, name] = [side[0], nameOf(side)];
  button.score ??= make("label", { className: "field" }, make("span", {}, name), make("input", { type: "number", step: "any", inputMode: "decimal" }));
  button.place ??= make("span", {}, make("button", { type: "button" }, name), make("input", { type: "number", hidden: true }));
  button.place.firstChild.dataset.order = "";
  for (const kind of ["score", "place"]) {
    button[kind].firstChild.textContent = name;
    button[kind].lastChild.name = `${kind}.${seated.indexOf(button)}`;
  }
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
  showTheResults();
}

function showTheResults() {
  const [sides, winners, together] = [sidesOf(seated, playedAs()), document.getElementById("winners"), playedAs() === "together"];
  const { won, lost, draw } = winners.dataset;
  const winner = (side) => make("button", { name: "winner", value: seated.indexOf(side[0]), className: "primary" }, `★ ${together ? won : nameOf(side)}`);
  const other = make("button", { name: together ? "lost" : "draw", value: "yes" }, together ? lost : draw);
  winners.replaceChildren(...(together || sides.length > 1 ? [...sides.map(winner), ...(takesSides() ? [other] : [])] : []));
  document.getElementById("sides").hidden = playedAs() !== "sides";
  document.querySelector("#sides .roster").replaceChildren(...sideButtons(seated, showTheResults));
  document.getElementById("scores").replaceChildren(...sides.map((side) => fieldsOf(side).score));
  document.getElementById("order").replaceChildren(...sides.map((side) => side[0].place));
  document.getElementById("in-order").hidden = together;
  showOrder();
  document.getElementById("ready").hidden = seated.length < (together ? 1 : 2);
}

// This waits for the page's own listener, which shows the parts that belong to the game.
form.addEventListener("change", ({ target }) => {
  if (target !== form && !["game", "other", "played_as"].includes(target.name)) return;
  const game = (form.elements.game.value || form.elements.other.value).trim().toLowerCase();
  const usual = Object.entries(JSON.parse(form.dataset.playedAs)).find(([name]) => name.toLowerCase() === game);
  if (target.name !== "played_as" && (usual || target.name !== "other")) form.elements.played_as.value = usual?.[1] ?? "alone";
  setTimeout(showTheResults);
});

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
  const sides = playedAs() === "alone" ? [] : sidesOf(seated, playedAs()).map((side) => ["side", side.map((one) => seated.indexOf(one)).join(" ")]);
  awaited = outbox.add({
    corrects: outbox.state.entries.find(({ id, refusal }) => id === awaited && refusal)?.id,
    url: form.getAttribute("action"),
    label: `${seated.map(({ textContent }) => textContent).join(", ")}: ${buttonOf(event).textContent}`,
    fields: [...sentWith(form, buttonOf(event)), ...players, ...sides],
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
