// Stepping through a match. The server draws each frame, so no rule is written here.
import { follow, refresh } from "./server.js";
import { moments, seekTo, show, video, watch } from "./video.js";

const heading = () => document.getElementById("heading").dataset;
const slider = document.querySelector('input[name="at"]');
const play = document.getElementById("play");
const query = new URLSearchParams(location.search);
const view = query.get("view") ?? "ruled";
const at = () => slider.valueAsNumber;
let loading = null;
let shown = at();

/** One request at a time, always for the newest position, so scrubbing never queues up. */
async function go(number) {
  slider.value = number;
  mark();
  loading ??= load().finally(() => (loading = null));
  return loading;
}

async function load() {
  while (shown !== at()) {
    const number = at();
    const answer = await fetch(`/matches/${heading().match}/frame?at=${number}&view=${view}`);
    if (!answer.ok) return;
    document.getElementById("frame").innerHTML = await answer.text();
    shown = number;
    show();
    history.replaceState(null, "", `?at=${number}&view=${view}${query.has("who") ? "&who=yes" : ""}${query.has("file") ? `&file=${encodeURIComponent(query.get("file"))}` : ""}`);
  }
}

function mark() {
  const list = document.querySelector(".events");
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const link = list.querySelector(`[data-at="${at()}"]`);
  link.setAttribute("aria-current", "step");
  list.scrollTop = link.offsetTop - list.clientHeight / 2;
  const x = 38 + (392 * (at() - 1)) / Math.max(1, slider.max - 1);
  for (const end of ["x1", "x2"]) document.getElementById("cursor")?.setAttribute(end, x);
  for (const tab of document.querySelectorAll("[data-view]")) {
    tab.search = `?at=${at()}&view=${new URLSearchParams(tab.search).get("view")}`;
  }
}

let run = 0;
play.addEventListener("click", async () => {
  if (video() && !video().hidden && Object.keys(moments()).length > 1) return video().paused ? video().play() : video().pause();
  const own = ++run;
  const starting = play.getAttribute("aria-pressed") !== "true";
  play.setAttribute("aria-pressed", starting);
  if (!starting) return;
  if (at() === Number(slider.max)) await go(1);
  while (at() < slider.max) {
    await new Promise((done) => setTimeout(done, 700));
    if (own !== run) return;
    await go(at() + 1);
  }
  play.setAttribute("aria-pressed", false);
});

/** The reader has chosen an event, so the video goes there too. */
function pick(number) {
  go(number);
  if (seekTo(at())) sought = video()?.currentTime;
}

// Several events can share a moment, so a seek that the replay made must not move the replay.
let sought;
document.addEventListener("timeupdate", ({ target }) => {
  if (target !== video() || Math.abs(target.currentTime - sought) < 0.001) return;
  sought = undefined;
  if (document.querySelector("[name=holding]:checked")) return;
  const placed = Object.entries(moments());
  const passed = placed.filter(([, ms]) => ms <= target.currentTime * 1000 + 1).pop();
  if (placed.length > 1) go(Number((passed ?? placed[0])[0]));
}, true);
for (const type of ["play", "pause"]) document.addEventListener(type, () => play.setAttribute("aria-pressed", type === "play"), true);

watch(() => {
  if (query.has("t")) video().currentTime = query.get("t") / 1000;
  else if (seekTo(at())) sought = video().currentTime;
});

slider.addEventListener("input", () => pick(at()));
document.addEventListener("click", (event) => {
  const { at: number, move } = event.target.closest("[data-at], [data-move]")?.dataset ?? {};
  if (!(number || move) || event.metaKey || event.ctrlKey) return;
  event.preventDefault();
  pick(number ?? at() + Number(move));
  if (number) document.getElementById("controls").scrollIntoView({ block: event.target.closest("#heading") ? "start" : "nearest" });
  if (event.target.closest("[data-plays]") && play.getAttribute("aria-pressed") !== "true") play.click();
});
document.addEventListener("keydown", (event) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (step && !event.altKey && !event.metaKey && !event.target.matches("input, textarea, video, .scroller")) pick(at() + step);
});

document.addEventListener("refreshed", () => {
  const following = at() === Number(slider.max);
  slider.max = heading().count;
  shown = null; // A ruling can change a frame that is already on show.
  go(following ? slider.max : at());
});
follow(heading().match, () => heading().count, refresh);
mark();
