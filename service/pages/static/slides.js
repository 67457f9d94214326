// @ts-check
// Shows a season's awards one at a time: by itself, until someone clicks or presses a key.
import "./pushed.js";

/** @type {Record<string, number | undefined>} */
const STEPS = { ArrowRight: 1, ArrowDown: 1, PageDown: 1, " ": 1, ArrowLeft: -1, ArrowUp: -1, PageUp: -1 };
const slides = () => [...document.querySelectorAll(".award")];
const current = () => slides().findIndex((slide) => slide.getBoundingClientRect().bottom > 2);

const timer = setInterval(() => slides()[(current() + 1) % slides().length].scrollIntoView(), 10_000);

/** @param {number} step */
function moveByHand(step) {
  clearInterval(timer);
  slides()[current() + step]?.scrollIntoView();
}

addEventListener("click", () => moveByHand(1));
addEventListener("keydown", (event) => {
  const step = STEPS[event.key];
  if (!step || event.altKey || event.metaKey) return;
  event.preventDefault();
  moveByHand(step);
});
