// Keeps the list of players current, and takes everyone to the table when it begins.
import { listen, refresh } from "./server.js";

const { feed, table, seated } = document.getElementById("lobby").dataset;
const key = `seat:${table}`;

history.scrollRestoration = "manual"; // The game must open at its top, wherever the lobby was read.

listen(() => feed, {
  message: ({ data }) => (JSON.parse(data).status === "waiting" ? refresh() : location.reload()),
  begun: () => location.reload(),
  ping: () => {},
});

// Whoever scans the code a second time gets their own seat back.
if (seated !== undefined) localStorage.setItem(key, location.pathname);
else if (![null, location.pathname].includes(localStorage.getItem(key))) location.replace(localStorage.getItem(key));
