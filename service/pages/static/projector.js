// Keeps the table up to date, and pages through it when it is longer than the screen.
import "./pushed.js";

setInterval(() => {
  const atTheEnd = scrollY + innerHeight >= document.documentElement.scrollHeight - 4;
  scrollTo({ top: atTheEnd ? 0 : scrollY + innerHeight * 0.8, behavior: "smooth" });
}, 10000);
