// The video beside a match: opening at an event, stepping by frames, slow motion, and lining it up.
import { refresh } from "./server.js";

const LEAD_SECONDS = 2;
const FRAME_LENGTHS = [1 / 120, 1 / 60, 1 / 30, 1 / 24, 1 / 10, 1 / 2];
// A seek to the very beginning of a frame can round to the frame before.
const WITHIN = 0.002;

const one = (selector) => document.querySelector(selector);
export const video = () => one("#viewer video");
export const moments = () => JSON.parse(one("#moments").dataset.moments);
const eventShown = () => one(".moment[data-event]:not([data-review])")?.dataset.event;

let frameTime = null;
let frameLength = FRAME_LENGTHS[0];
let onFrame = () => {};

/** False if nothing says when that event happened. */
export function seekTo(event, lead = 0) {
  const ms = moments()[event];
  if (ms !== undefined && video()) video().currentTime = Math.max(0, ms / 1000 - lead) + WITHIN;
  return ms !== undefined;
}

export const seekBefore = () => seekTo(eventShown(), LEAD_SECONDS);

export function show() {
  if (!video()) return;
  const ms = Math.round(video().currentTime * 1000);
  const placed = moments()[eventShown()] !== undefined;
  const broken = Boolean(video().error) || (video().readyState > 0 && !video().videoWidth);
  video().hidden = broken;
  one("#viewer [data-cannot-show]").hidden = !broken;
  for (const part of document.querySelectorAll("[data-while-playable], [data-citing]")) part.hidden = broken;
  for (const clock of document.querySelectorAll("[data-clock]")) clock.textContent = `${Math.floor(ms / 60000)}:${((ms % 60000) / 1000).toFixed(2).padStart(5, "0")}`;
  for (const button of document.querySelectorAll("[data-rate]")) button.setAttribute("aria-pressed", Number(button.dataset.rate) === video().playbackRate);
  one("[data-again]").hidden = !placed;
  const cites = one("[name=cites]");
  if (cites) Object.assign(cites, { disabled: broken, value: `${video().dataset.file} ${ms}` });
  const form = one("form.aligning");
  if (!form) return;
  form.hidden = broken || !eventShown();
  form.elements.event.value = eventShown();
  form.elements.ms.value = ms;
  form.querySelector("[data-unaligned]").hidden = placed;
  const button = form.querySelector("button");
  button.textContent = button.dataset.text.replace("#", eventShown());
}

/** Resolves once the picture has changed, or has had time to. */
function seek(seconds) {
  return new Promise((done) => {
    onFrame = done;
    video().addEventListener("seeked", () => setTimeout(done, 80), { once: true });
    video().currentTime = seconds;
  });
}

/** No browser tells a video's frame rate, so a step forward tries ever longer frames. */
async function step(direction) {
  video().pause();
  const from = frameTime;
  if (from === null) return seek(Math.max(0, video().currentTime + direction / 30));
  if (direction < 0) return seek(Math.max(0, from - WITHIN));
  for (const length of FRAME_LENGTHS.filter((one) => one >= frameLength)) {
    await seek(from + length + WITHIN);
    if (frameTime !== from) return (frameLength = length);
  }
}

let stepping = Promise.resolve();
document.addEventListener("click", ({ target }) => {
  const { frame, rate, again } = target.closest("#viewer button")?.dataset ?? {};
  if (frame) stepping = stepping.then(() => step(Number(frame)));
  if (rate) video().playbackRate = video().playbackRate === Number(rate) ? 1 : Number(rate);
  if (again !== undefined) seekBefore();
  if (rate || again !== undefined) video().play().catch(() => {});
});

for (const type of ["loadedmetadata", "timeupdate", "seeked", "ratechange", "error"]) document.addEventListener(type, show, true);

function showPhotos() {
  for (const photo of document.querySelectorAll("img.photo")) {
    if (photo.complete && photo.currentSrc && !photo.naturalWidth) [photo.parentElement.hidden, photo.parentElement.nextElementSibling.hidden] = [true, false];
  }
}
document.addEventListener("error", showPhotos, true);

document.addEventListener("stored", ({ target }) => {
  if (target.matches(".statement, .aligning")) target.reset();
  refresh();
});

/** `opening` runs for each video that the page comes to show. */
export function watch(opening) {
  let known;
  const look = () => {
    const now = video();
    if (now && now !== known) {
      [frameTime, frameLength] = [null, FRAME_LENGTHS[0]];
      const drawn = (_, { mediaTime }) => ((frameTime = mediaTime), onFrame(), now.requestVideoFrameCallback(drawn));
      now.requestVideoFrameCallback?.(drawn);
      // Safari ignores a seek that comes before it knows the video's length.
      if (now.readyState) opening();
      else now.addEventListener("loadedmetadata", opening, { once: true });
    }
    known = now;
    show();
    showPhotos();
  };
  document.addEventListener("refreshed", look);
  look();
}
