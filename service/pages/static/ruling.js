// The referee's pages. They open the video just before the event, and cite where it was stopped.
import { refresh } from "./server.js";
import { seekBefore, watch } from "./video.js";

watch(seekBefore);

// A statement or a file can come from another phone while the referee is deciding.
if (document.getElementById("case")) setInterval(() => document.hidden || refresh(), 5000);

// A referee who is told to reload and look again keeps the reason that they typed.
const reason = document.querySelector("textarea[name=reason]");
if (reason) {
  reason.value ||= sessionStorage.getItem(location.href) ?? "";
  sessionStorage.removeItem(location.href);
  reason.form.addEventListener("refused", () => sessionStorage.setItem(location.href, reason.value));
}

let decided = false;
document.addEventListener("change", ({ target }) => (decided ||= target.name === "cites"));
const cite = () => decided || (document.querySelector("[name=cites]").checked = true);
document.addEventListener("play", cite, true);
document.addEventListener("click", ({ target }) => target.closest("#viewer button") && cite());
