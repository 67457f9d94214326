// Jungle Speed on a screen: each player's two buttons, and what the table says. The dealer says what is open.
import { isCovered, make, play, say, send, update } from "../../dealt.js";
import { Felt, totem } from "./felt.js";

const TOO_SOON = 150;
// A hand that was on its way to the totem must not land on the next table, as a foul.
const HANDS_OFF = 900;
const ALONE = [["KeyF", "Space"]];
const SHARED = [["KeyZ", "KeyX"], ["KeyQ", "KeyW"], ["KeyO", "KeyP"], ["KeyN", "KeyM"]];

const game = document.getElementById("game");
const status = make("p.status", { "aria-live": "polite" });
const choice = make("div.choice.panel", { hidden: "" });
const keys = new Map();
let felt, table, pads;
let claimedAt = -Infinity;

function press(player, type, at) {
  const move = table.moves.find((one) => one.player === player && one.type === type);
  if (!move || at - claimedAt < HANDS_OFF) return;
  const button = pads.get(player)[type];
  if (button.classList.contains("sent")) return;
  button.classList.add("sent");
  send(move, at, type === "grab" ? TOO_SOON : 0).then((taken) => taken || button.classList.remove("sent"));
}

function padOf(player, corner, codes, named) {
  const button = (type, code, ...figure) => {
    keys.set(code, [player, type]);
    const key = make("kbd", { "aria-hidden": "true" }, code === "Space" ? say("space") : code.slice(3));
    // A touch counts when it lands. A click with no pointer comes from a keyboard or a screen reader.
    const onpointerdown = (event) => press(player, type, event.timeStamp);
    return make(`button.${type}`, { type: "button", "data-repeats": "", onpointerdown, onclick: (event) => event.detail || onpointerdown(event) }, ...figure, say(type), key);
  };
  const [flip, grab] = [button("flip", codes[0]), button("grab", codes[1], totem())];
  game.append(make(`div.pad.corner-${corner}`, { "data-player": player }, named && make("b", null, player), flip, grab));
  return { flip, grab };
}

function setUp(view) {
  const own = Object.keys(view.own);
  const corners = own.length === 2 ? [0, 3] : [0, 1, 2, 3];
  felt = new Felt(view);
  game.classList.add("jungle", own.length > 1 ? "shared" : "alone");
  game.classList.toggle("crowded", own.length > 2);
  game.append(status, felt.element, choice);
  pads = new Map(own.map((player, n) => [player, padOf(player, corners[n], (own.length > 1 ? SHARED : ALONE)[corners[n]], own.length > 1)]));
}

function outcome({ player, as, times }) {
  const [first, second] = Object.entries(times).sort((one, other) => one[1] - other[1]);
  const margin = second && as !== "wrong" && say("margin", { ms: second[1] - first[1] });
  const timed = [first, second].filter(Boolean).map(([seat, ms]) => `${seat} ${ms} ms`);
  return [make("b", null, say(as, { player }), margin && ` · ${margin}`), as !== "wrong" && make("small", null, timed.join(" · "))];
}

function showStatus() {
  const { view, moves, events } = table;
  const claimed = view.claim && (view.claim.event === events || view.stage === "over" || performance.now() - claimedAt < 2500);
  const rule = (view.race && "race") || (view.all_flip_due && "allFlip") || (view.colour_mode && "colours");
  const mine = pads.size === 1 && moves.some(({ type }) => type === "flip");
  const turn = view.next ? say(mine ? "yourTurn" : "turn", { player: view.next }) : view.stage === "playing" && say("noFlips");
  status.className = `status ${view.choosing || rule ? "rule" : claimed ? view.claim.as : ""}`;
  update(status, view.choosing ? say("choosing", { player: view.choosing }) : rule ? [make("b", null, say(rule)), rule === "colours" && make("small", null, turn)] : claimed ? outcome(view.claim) : turn);
}

function showChoice({ moves }) {
  const [share, race] = ["share", "race"].map((kind) => moves.find(({ type }) => type === kind));
  if (choice.hidden === !share) return;
  choice.hidden = !share;
  if (!share) return;
  const shares = { ...share.shares };
  const oneMore = (seat) => {
    const [richest] = Object.keys(shares).filter((other) => other !== seat).sort((one, other) => shares[other] - shares[one]);
    if (shares[richest]) [shares[richest], shares[seat]] = [shares[richest] - 1, shares[seat] + 1];
    fill();
  };
  const loser = ([seat, count]) => make("button", { "data-repeats": "", onclick: () => oneMore(seat), "aria-label": `${say("more", { player: seat })} (${count})` }, `${seat}: ${count} ＋`);
  const fill = () => choice.replaceChildren(
    make("h2", null, pads.size > 1 && `${share.player}: `, say("choose")),
    make("div.buttons", null, Object.entries(shares).map(loser)),
    make("div.buttons", null, make("button.primary", { onclick: () => send({ ...share, shares }) }, say("give")), race && make("button", { onclick: () => send(race) }, say("winTheRace"))),
  );
  fill();
}

document.addEventListener("keydown", (event) => {
  if (!keys.has(event.code) || event.ctrlKey || event.metaKey || table.view.stage !== "playing" || !choice.hidden || isCovered()) return;
  event.preventDefault();
  if (!event.repeat) press(...keys.get(event.code), event.timeStamp);
});

play((next, before) => {
  table = next;
  if (!felt) setUp(next.view);
  if (before && next.view.claim?.event !== before.view.claim?.event) {
    claimedAt = performance.now();
    setTimeout(showStatus, 2600);
  }
  felt.draw(next.view, before?.view);
  for (const [player, buttons] of pads) {
    for (const [type, button] of Object.entries(buttons)) {
      button.disabled = !next.moves.some((move) => move.player === player && move.type === type);
      if (next.events !== before?.events || button.disabled) button.classList.remove("sent");
    }
  }
  showStatus();
  showChoice(next);
});
