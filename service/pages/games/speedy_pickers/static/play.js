// Speedy Pickers on a screen: the search, the powers and the trading. The dealer says what is open.
import { clock, make, play, say, send, toast, update } from "../../dealt.js";
import { Picture } from "./picture.js";
import { card, emoji, inSight, scoreOf, standings, tile, word } from "./pieces.js";

const MOST_SWAPPED = 4;

const game = document.getElementById("game");
const [heading, timer, prompt] = [make("span"), make("b.seconds", { role: "timer" }), make("p.prompt", { "aria-live": "polite" })];
const [stage, market, players] = [make("div.stage"), make("div.market"), make("ul.pickers")];
const [wanted, tray, buttons] = [make("div.wanted", { tabindex: 0, role: "group", "aria-label": say("wanted") }), make("div.tray"), make("div.moves")];
const board = make("div.board", { tabindex: 0, role: "group", "aria-label": say("cards") }, market, players);
game.classList.add("picking");
game.append(make("p.bar", null, heading, timer), stage, board, make("div.near", null, wanted, prompt, tray, buttons));

let table, me, picture, pointedAt, pending;
let chosen = [];

const open = (type) => table.moves.filter((move) => move.type === type);
// A part that looks the same is kept, so a button must find its move when it is pressed.
const sending = (find) => () => find() && send(find());
const button = (label, find, kind = "") => find() && make(`button.${kind}`, { onclick: sending(find) }, label);

function toggle(name, most) {
  chosen = chosen.includes(name) ? chosen.filter((other) => other !== name) : [...chosen, name].slice(-most);
  redraw();
}
const choosable = (name, most) => ({ onclick: () => toggle(name, most), "aria-pressed": String(chosen.includes(name)) });

function markIfBothAreChosen() {
  const move = pointedAt && open("claim").find((one) => one.tile === chosen[0]);
  if (!move) return;
  pending = { [move.tile]: pointedAt };
  send({ ...move, spot: pointedAt }).then((taken) => taken || ((pending = null), redraw()));
  [chosen, pointedAt] = [[], null];
}

function search({ view }) {
  const own = view.own[me];
  const picker = view.pickers.find(({ name }) => name === me);
  const may = open("claim").map((move) => move.tile);
  chosen = chosen.filter((name) => may.includes(name));
  if (!picture) {
    picture = new Picture(own.picture, picker.powers, (item) => ((pointedAt = open("claim").length ? item : null), redraw()));
    stage.replaceChildren(picture.element);
    const suffered = ["stand", "cloth", "upside-down"].filter((power) => picker.powers.includes(power));
    if (suffered.length) toast(say("usedOnYou", { powers: suffered.map(word).join(", ") }));
  }
  update(wanted, view.mode !== "intern" && inSight(view, me));
  markIfBothAreChosen();
  picture.mark({ ...own.markers, ...pending }, pointedAt);
  // Every tile keeps its place in the tray while others are taken, so that no thumb lands on the wrong one.
  const all = [...view.reserved[me], ...view.tiles, ...view.pickers.flatMap(({ found }) => found)].sort();
  const state = (name) => (name in own.markers ? "found" : view.reserved[me].includes(name) ? "reserved" : view.tiles.includes(name) ? "" : "gone");
  update(tray, all.map((name) => tile(name, { ...choosable(name, 1), disabled: !may.includes(name) }, state(name))));
  const markers = picker.markers !== null && make("span.left", null, say("markers", { count: picker.markers }));
  const done = button(say("takeAToken"), () => open("done")[0], picker.markers && !view.time_up ? "" : "urgent");
  update(buttons, markers, done, picture.zoomInOrOut && make("button", { onclick: () => picture.zoomInOrOut(), "aria-label": say("zoom") }, "🔍"));
  if (picker.token) return `${say("token", { number: picker.token })} · ${say("searching")}`;
  if (view.time_up) return say("timeUp");
  if (chosen.length) return say("find", { tile: emoji(chosen[0]) });
  return say(pointedAt ? "whichTile" : picker.markers === 0 ? "noMarkers" : "pick");
}

function powers({ view }) {
  const uses = open("special");
  const cards = view.pickers.find(({ name }) => name === me).cards.filter(({ id }) => uses.some((use) => use.card === id));
  const ways = (face) => {
    const own = () => open("special").filter((use) => use.card === face.id);
    const [tiles_out, cards_out] = [true, false].map((isATile) => () => chosen.filter((name) => table.view.tiles.includes(name) === isATile));
    if (face.power === "swap") return make("button", { onclick: sending(() => ({ ...own()[0], tiles_out: tiles_out(), cards_out: cards_out() })), disabled: !chosen.length }, say("swapThese"));
    return own().map((use, n) => (use.tile ? tile(use.tile, { onclick: sending(() => own()[n]) }) : button(use.target ?? say("use"), () => own()[n])));
  };
  update(tray, cards.map((face) => make("div.power", { "data-card": face.id }, make("p", null, make("b", null, word(face.power)), " ", say(`power.${face.power}`)), make("div", null, ways(face)))));
  update(buttons, button(say("skip"), () => open("skip")[0]));
  return say("usePower");
}

function discard({ view }) {
  const count = open("discard")[0].tiles.length;
  update(tray, view.held[me].map((name) => tile(name, choosable(name, count))));
  update(buttons, make("button.urgent", { onclick: sending(() => ({ ...open("discard")[0], tiles: chosen })), disabled: chosen.length !== count }, say("putBack")));
  return say("discard", { count });
}

function tradeOrWait({ view }) {
  update(tray, me && view.mode !== "intern" && [make("small", null, say(view.held[me].length ? "hand" : "noTiles")), view.held[me].map((name) => tile(name))]);
  update(buttons, button(word("pass"), () => open("pass")[0]), button(say("skip"), () => open("skip")[0]), view.looking.includes(me) && button(say("readyToSearch"), () => open("ready")[0], "urgent"));
  if (view.looking.length) return view.looking.includes(me) ? say("look") : say("waitingFor", { players: view.looking.join(", ") });
  if (view.deciding.includes(me) && view.phase === "trade") return say(open("skip").length ? "second" : open("trade").length ? "yourTurn" : "cannotPay");
  if (view.deciding.length) return say("waitingFor", { players: view.deciding.join(", ") });
  return view.phase === "prepare" ? say("getReady") : view.phase === "idle" && view.round ? say("roundOver") : "";
}

function showMarket({ view }) {
  const swaps = open("special").some((use) => use.tiles_out || use.cards_out);
  const sales = (id) => open("trade").filter((sale) => sale.card === id);
  const forSale = (face) => sales(face.id).map((sale, n) => card(face, { onclick: sending(() => sales(face.id)[n]), "data-for-sale": "" }, make("span.paid", null, sale.tiles.map(emoji).join(" "), " →")));
  const rest = view.faces.filter(({ id }) => !sales(id).length);
  update(
    market,
    make("p.scores", null, view.players.map((one) => make("span", null, `${one.name} `, make("b", null, scoreOf(view, one))))),
    view.wrong.map(({ player, tile: name, spot }) => make("p.notice", null, say("wrongFind", { player, tile: emoji(name), spot: emoji(spot) }))),
    view.tiles.length > 0 && make("div.tiles", null, view.tiles.map((name) => tile(name, swaps ? choosable(name, MOST_SWAPPED) : {}))),
    make("div.faces", null, view.faces.map(forSale), rest.map((face) => card(face, swaps ? choosable(face.id, MOST_SWAPPED) : {}))),
    view.invented && make("small", null, say("invented")),
  );
  update(players, standings(view));
}

function redraw() {
  const { view } = table;
  const searching = Boolean(view.own[me]?.picture);
  if (!searching) picture = pointedAt = pending = null;
  game.classList.toggle("searching", searching);
  game.classList.toggle("my-turn", !searching && table.moves.length > 0);
  heading.textContent = `${say("round", { round: Math.max(1, view.round), rounds: view.rounds })} · ${word(view.phase)}`;
  if (!searching) showMarket(table);
  prompt.textContent = (searching ? search : open("special").length ? powers : open("discard").length ? discard : tradeOrWait)(table);
  showTimer();
}

function showTimer() {
  const { ends = null, time_up } = table?.view ?? {};
  const left = ends === null ? null : time_up ? 0 : Math.max(0, Math.ceil((ends - clock()) / 1000));
  timer.textContent = left === null ? "" : `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
  timer.classList.toggle("short", left !== null && left <= 10);
}

function sayWhoWasQuicker({ view }) {
  for (const name of [...chosen, ...Object.keys(pending ?? {})]) {
    const finder = view.pickers.find(({ found }) => found.includes(name));
    if (finder && finder.name !== me) toast(say("tooSlow", { player: finder.name, tile: emoji(name) }));
    if (finder && pending?.[name]) pending = null;
  }
}

setInterval(showTimer, 250);
play((next, before) => {
  [table, [me]] = [next, Object.keys(next.view.own)];
  const moved = next.events !== before?.events;
  if (next.view.phase === "search") sayWhoWasQuicker(next);
  if (next.view.phase !== before?.view.phase || (moved && next.view.phase === "prepare") || !next.moves.length) chosen = [];
  redraw();
  if (next.view.phase !== before?.view.phase || (moved && open("trade").length)) board.scrollTo(0, 0);
});
