// Keyboard entry beside a video. The video stays on the scorer's disk.
import { takeEntries } from "./entries.js";

const video = document.querySelector("video");
const line = document.querySelector('input[name="line"]');
const zeroKey = `zero:${document.getElementById("latest").dataset.match}`;
const now = () => Math.round(video.currentTime * 1000);

takeEntries(() => (video.src ? [["at", Math.max(0, now() - Number(localStorage.getItem(zeroKey)))]] : []));

document.getElementById("video-file").addEventListener("change", ({ target: { files: [file] } }) => {
  if (!file) return;
  video.src = URL.createObjectURL(file);
  video.hidden = false;
  line.focus();
});

document.getElementById("zero").addEventListener("click", () => {
  localStorage.setItem(zeroKey, now());
  line.focus();
});

line.addEventListener("keydown", (event) => {
  if (line.value || !video.src) return;
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (step) video.currentTime += step * (event.shiftKey ? 0.1 : 1);
  else if (event.key === " ") video.paused ? video.play() : video.pause();
  else return;
  event.preventDefault();
});
