// Keeps a page up to date with the changes that the server pushes.
import { listen, refresh, setTheTime, showPage } from "./server.js";

let lines = [];
let quietUntil = 0;
let later;

function show() {
  clearTimeout(later);
  if (Date.now() < quietUntil) later = setTimeout(show, quietUntil - Date.now());
  else if (lines.length) showPage(lines.join("\n").replaceAll("<csrf>", document.querySelector('meta[name="csrf"]').content));
}

function take({ data }) {
  lines = JSON.parse(data).flatMap((run) => (typeof run === "string" ? run : lines.slice(run[0], run[0] + run[1])));
  show();
}

let isOpen = () => false;
if ("pushed" in document.body.dataset) {
  isOpen = listen(() => location.href, { page: take, alive: ({ data }) => setTheTime(JSON.parse(data).now) });
} else {
  // A page that is one organiser's asks for itself.
  setInterval(() => document.hidden || Date.now() < quietUntil || refresh(), 2000);
}

// A part that is replaced would lose its refusal before anyone has read it.
document.addEventListener("refused", () => (quietUntil = Date.now() + 6000));
document.addEventListener("stored", () => {
  quietUntil = 0;
  if (isOpen()) show();
  else refresh();
});
