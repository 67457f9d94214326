// A tournament's page is the same for everyone. This puts one player's table, or one slip's, first.
const key = `following:${location.pathname}`;
let players = location.hash.slice(1).split(",").filter(Boolean);
if (players.length) localStorage.setItem(key, players);
else players = localStorage.getItem(key)?.split(",") ?? [];

function mark() {
  const isTheirs = (part) => part.dataset.players.split(" ").some((id) => players.includes(id));
  // A slip names a whole table. Once its players have parted, the reader must say which they are.
  const haveParted = [...document.querySelectorAll(".sitting")].filter(isTheirs).length > 1;
  for (const part of document.querySelectorAll("[data-players]")) part.classList.toggle("own", !haveParted && isTheirs(part));
  document.getElementById("following").classList.toggle("notice", haveParted);
  const picker = document.querySelector("#following select");
  if (picker) picker.value = players.length === 1 ? players[0] : "";
}

document.addEventListener("change", ({ target }) => {
  if (!target.closest("#following")) return;
  localStorage.setItem(key, (players = [target.value]));
  history.replaceState(null, "", location.pathname);
  mark();
});
document.addEventListener("refreshed", mark);
mark();
