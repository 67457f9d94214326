// The scoring page.
import { takeEntries } from "./entries.js";
import "./order.js";
import { refresh } from "./server.js";
import { timeOfTheTap } from "./tap-time.js";

takeEntries(timeOfTheTap(document.getElementById("latest").dataset.match, Number(document.querySelector("[data-age]").dataset.age)));

// The desk's answer to a call is no event of the match, so the feed does not bring it.
setInterval(() => document.querySelector("#call[data-waiting]") && refresh(), 4000);

const A_LONG_LIST = 12;

function addFilter(list) {
  const label = document.getElementById("pad").dataset.filter;
  const filter = Object.assign(document.createElement("input"), { type: "search", placeholder: label });
  filter.setAttribute("aria-label", label);
  filter.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
  filter.addEventListener("input", () => {
    const words = filter.value.toLowerCase().split(/\s+/);
    for (const chip of list.children) {
      const fits = words.every((word) => chip.textContent.toLowerCase().includes(word));
      chip.hidden = !fits && !chip.querySelector(":checked");
    }
  });
  list.before(filter);
}

function update() {
  for (const list of document.querySelectorAll("#pad .choices")) {
    if (list.children.length > A_LONG_LIST && !list.previousElementSibling.matches("input")) addFilter(list);
  }
  for (const button of document.querySelectorAll("[data-unless]")) {
    button.disabled = button.form.elements.player.value === button.dataset.unless;
  }
  for (const part of document.querySelectorAll("[data-needs]")) {
    const inputs = [...part.querySelectorAll("input[name]")];
    const count = inputs.reduce((sum, one) => sum + Number(one.type === "number" ? one.value : one.checked), 0);
    if (Number(part.dataset.needs)) part.querySelector("output").value = `${count} / ${part.dataset.needs}`;
  }
}
for (const type of ["change", "refreshed"]) document.addEventListener(type, update);
document.addEventListener("reset", () => setTimeout(update));
update();

// The server says how long is left, so the timer survives a reload and agrees between phones.
function tick() {
  const timer = document.querySelector("time[data-left]");
  if (!timer) return;
  timer.ends ??= Date.now() + Number(timer.dataset.left);
  const seconds = Math.max(0, Math.ceil((timer.ends - Date.now()) / 1000));
  if (!seconds && timer.textContent === "0:01") navigator.vibrate?.([300, 100, 300]);
  timer.textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  timer.closest("form").classList.toggle("up", !seconds);
}
document.addEventListener("refreshed", tick);
setInterval(tick, 200);
tick();
