// Takes each typed slip out of its box at once, so that the next can be typed on a slow link.
import { post } from "./server.js";

const list = document.getElementById("slips");
const box = () => document.querySelector('form.slips [name="line"]');
let sent = Promise.resolve();

async function whyRefused(url, body) {
  try {
    const answer = await post(url, body);
    return answer.ok ? null : (await answer.json()).detail;
  } catch {
    return document.body.dataset.offline;
  }
}

async function send(url, body, item) {
  const why = await whyRefused(url, body);
  const takeBack = () => {
    item.remove();
    box().value = body.get("line");
    box().form.querySelector(".refusal").textContent = why;
    box().focus();
  };
  if (why === null) {
    item.remove();
    document.dispatchEvent(new Event("stored"));
  } else if (box() && !box().value && list.children.length === 1) {
    takeBack();
    document.dispatchEvent(new Event("refused"));
  } else {
    item.className = "refusal";
    item.querySelector("span").textContent = why;
    for (const button of item.querySelectorAll("button")) button.hidden = false;
    item.querySelector("[data-back]").onclick = () => box() && takeBack();
    item.querySelector("[data-discard]").onclick = () => item.remove();
  }
}

function take(event) {
  const form = event.target;
  if (!form.matches("form.slips")) return;
  event.preventDefault();
  event.stopPropagation();
  const body = new FormData(form);
  const item = list.appendChild(document.getElementById("slip").content.firstElementChild.cloneNode(true));
  item.querySelector("b").textContent = body.get("line");
  form.elements.line.value = form.querySelector(".refusal").textContent = "";
  sent = sent.then(() => send(form.getAttribute("action"), body, item));
}

document.addEventListener("submit", take, true);
addEventListener("beforeunload", (event) => list.children.length && event.preventDefault());
