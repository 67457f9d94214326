// The referee's pages. They open the video just before the event, and cite where it was stopped.
import { seekBefore, watch } from "./video.js";

watch(seekBefore);

let decided = false;
document.addEventListener("change", ({ target }) => (decided ||= target.name === "cites"));
const cite = () => decided || (document.querySelector("[name=cites]").checked = true);
document.addEventListener("play", cite, true);
document.addEventListener("click", ({ target }) => target.closest("#viewer button") && cite());
