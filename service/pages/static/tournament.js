// Keeps a tournament's page up to date, and at once after each decision made on it.
import "./pushed.js";

document.addEventListener("stored", ({ target }) => target.reset?.());
