// Counts the round's clock down between the server's answers. The device's own time may be wrong.
import { serverNow } from "./server.js";

const draw = () => document.querySelectorAll(".clock[data-seconds]").forEach(drawOne);

function drawOne(clock) {
  clock.since ??= performance.now();
  const { running } = clock.dataset;
  const passed = running ? (serverNow() === null ? performance.now() - clock.since : serverNow() - running) / 1000 : 0;
  const left = Math.round(clock.dataset.seconds - passed);
  const whole = Math.abs(left);
  clock.textContent = `${left < 0 ? "+" : ""}${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
  clock.classList.toggle("up", left <= 0);
}

setInterval(draw, 250);
document.addEventListener("refreshed", draw);
draw();
