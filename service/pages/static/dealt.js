// A dealt table on this screen: its feed, its moves, and how it begins and ends. Each game draws the rest.
import { listen } from "./server.js";

const root = document.getElementById("dealt");
const { table, feed, token } = root.dataset;
const part = (id) => document.getElementById(id);
const SVG = "http://www.w3.org/2000/svg";

export const words = { ...JSON.parse(part("words").textContent), ...JSON.parse(part("game-words").textContent) };
export const say = (name, values = {}) => (words[name] ?? name).replace(/\{(\w+)\}/g, (_, key) => values[key]);
export const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;

/** `make("p.big", {onclick}, "text")`. Texts become text nodes, so a name is never markup. */
export function make(kind, attributes, ...children) {
  const [tag, ...classes] = kind.split(".");
  const element = tag.startsWith("svg:") ? document.createElementNS(SVG, tag.slice(4)) : document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) element[name] = value;
    else if (![false, null, undefined].includes(value)) element.setAttribute(name, value);
  }
  element.append(...children.flat(3).filter((child) => child || child === 0));
  return element;
}

/** Leaves a part alone unless it would change, so that a tap under way is not lost. */
export function update(element, ...children) {
  const fresh = make("div", null, ...children);
  if (fresh.innerHTML !== element.innerHTML) element.replaceChildren(...fresh.childNodes);
}

let toastTimer;
export function toast(text) {
  Object.assign(part("toast"), { textContent: text, hidden: false });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (part("toast").hidden = true), 2500);
}

let current, heardAt, draw;
let drawn = [];

/** The table's clock, as the latest message and this device's own timer give it. */
export function clock() {
  const passed = current.view.paused ? 0 : performance.now() - heardAt;
  return current.clock.time + Math.max(0, passed - current.clock.waits);
}

function call(path, body) {
  const headers = { Authorization: `Bearer ${token}`, "Content-Type": "application/json" };
  return fetch(`/api/v1/tables/${table}/${path}`, { method: "POST", headers, body: JSON.stringify(body) });
}

/** `tooSoon` is the time in which nobody could react, so a tap within it answers the view before. */
export async function send(move, at = performance.now(), tooSoon = 0) {
  const answered = drawn.find((view) => at - view.at >= tooSoon) ?? drawn[drawn.length - 1];
  const id = crypto.getRandomValues(new Uint32Array(2)).join("-");
  const body = { ...move, id, seen: answered.events, ms: Math.max(0, Math.round(at - answered.at)) };
  for (const pause of [200, 600, 1500]) {
    const answer = await call("moves", body).catch(() => null);
    if (answer && answer.status < 500) {
      const said = await answer.json();
      if (!answer.ok) toast(said.detail);
      else if (said.events > current.events) show(said);
      return answer.ok;
    }
    await new Promise((resume) => setTimeout(resume, pause));
  }
  toast(document.body.dataset.offline);
  return false;
}

function show(next) {
  const before = current;
  // The table's clock stands still through an outage, which is no part of anyone's reaction.
  const stood = before ? performance.now() - heardAt - (next.clock.time - next.clock.waits) + (before.clock.time - before.clock.waits) : 0;
  if (stood > 2000) for (const view of drawn) view.at += stood;
  [current, heardAt] = [next, performance.now()];
  if (next.events !== before?.events) {
    const view = { events: next.events, at: performance.now() };
    drawn = [view, ...drawn].slice(0, 8);
    requestAnimationFrame(() => (view.at = performance.now()));
  }
  root.dataset.events = next.events;
  if (!before && !token && next.view.stage === "playing") toast(say("watching"));
  if (!next.view.mended) draw(next, before);
  showGathering(next);
  showAway(next);
  showCallForTime(next);
  showCountdown();
  if (next.view.stage === "over") setTimeout(showEnding, before && before.view.stage !== "over" ? 2000 : 0);
}

function showGathering({ view, moves }) {
  const curtain = part("gathering");
  curtain.hidden = view.stage !== "gathering";
  if (curtain.hidden) return;
  const line = ({ name, there }) => make("li", null, make("strong", null, name), make(there ? "span.badge" : "span.badge.open", null, say(there ? "ready" : "awaited")));
  update(curtain.querySelector("ul"), view.players.map(line));
  const own = Object.keys(view.own);
  part("whose").textContent = own.length ? say("whose", { players: own.join(", ") }) : "";
  for (const button of curtain.querySelectorAll("[data-move]")) {
    const open = moves.filter(({ type }) => type === button.dataset.move);
    Object.assign(button, { hidden: !open.length, onclick: () => sendAll(button.dataset.move === "begin" ? open.slice(0, 1) : open) });
  }
}

async function sendAll(moves) {
  for (const move of moves) await send(move);
}

const forEachOwn = (type) => Object.keys(current.view.own).map((player) => ({ type, player }));

/** One who has left a shared screen must not hide the table from those who have stayed. */
function showAway({ view, moves }) {
  const own = view.players.filter(({ name }) => name in view.own);
  const away = own.filter((one) => one.away).map(({ name }) => name);
  const back = moves.filter(({ type, player }) => type === "ready" && (view.paused || away.includes(player)));
  const curtain = part("away");
  curtain.hidden = view.stage === "over" || !(view.archived || (view.stage === "playing" && back.length && (view.paused || away.length === own.length)));
  const label = say("back", { players: away.join(", ") });
  Object.assign(part("back"), { hidden: !(curtain.hidden && view.stage === "playing" && back.length), textContent: label, onclick: () => sendAll(back) });
  curtain.querySelector("h2").textContent = say(view.paused || view.archived ? "paused" : "youAreAway");
  curtain.querySelector("p").textContent = say(view.archived ? "held" : view.paused ? "pausedMeans" : "awayMeans", { players: away.join(", ") });
  Object.assign(curtain.querySelector("button"), { hidden: view.archived, onclick: () => sendAll(back) });
}

function showCallForTime({ view }) {
  const callers = view.players.filter((one) => one.calls_time).map(({ name }) => name);
  const yetTo = forEachOwn("call_time").filter(({ player }) => !callers.includes(player));
  const banner = part("calling-time");
  if (!callers.length) banner.declined = false;
  banner.hidden = view.stage !== "playing" || !callers.length || banner.declined;
  Object.assign(banner.lastChild, { hidden: !yetTo.length, onclick: () => (banner.hidden = banner.declined = true) });
  banner.firstChild.textContent = say("callsTime", { players: callers.join(", ") });
  Object.assign(banner.querySelector("button"), { hidden: !yetTo.length, onclick: () => sendAll(yetTo.filter(isThere)) });
  if (part("call-time")) part("call-time").hidden = view.stage !== "playing";
}

const isThere = ({ player }) => !current.view.players.find(({ name }) => name === player).away;

function showDeadline() {
  const due = Object.entries(current?.view.deadlines ?? {}).filter(([player]) => isThere({ player }));
  const own = due.filter(([player]) => player in current.view.own && Object.keys(current.view.own).length === 1);
  const shown = own.length ? own : due;
  const seconds = Math.max(0, Math.ceil((Math.min(...shown.map(([, at]) => at)) - (current ? clock() : 0)) / 1000));
  const values = { seconds, players: shown.map(([player]) => player).join(", ") };
  part("deadline").textContent = shown.length && !current.view.paused ? say(own.length ? "ownDeadline" : "deadline", values) : "";
  part("deadline").classList.toggle("short", own.length > 0 && seconds <= 5);
}

async function load(element) {
  const answer = await fetch(element.dataset.from).catch(() => null);
  if (answer?.ok) element.innerHTML = await answer.text();
  else element.textContent = document.body.dataset.offline;
}

const isAloneWithBots = () => token && current.view.stage === "playing" && current.view.players.filter(({ bot }) => !bot).length === 1;

root.addEventListener("click", ({ target }) => {
  const { opens, closes } = target.closest("button")?.dataset ?? {};
  const callsTime = target.id === "call-time";
  if (opens) {
    part(opens).hidden = false;
    part(opens).querySelector("[data-closes]").focus({ preventScroll: true });
    if (opens === "referee") load(part("referee-forms"));
    if (isAloneWithBots()) sendAll(forEachOwn("pause"));
  } else if (closes !== undefined || callsTime) {
    target.closest(".curtain").hidden = true;
    if (callsTime) sendAll(forEachOwn("call_time").filter(isThere));
    else if (isAloneWithBots() && current.view.paused) sendAll(forEachOwn("ready"));
  }
});

/** Keys are for the table only while nothing lies over it. */
export const isCovered = () => Boolean(root.querySelector(".curtain:not([hidden], #countdown)"));

function showCountdown() {
  const left = current.view.stage === "playing" ? current.clock.waits - (performance.now() - heardAt) : 0;
  part("countdown").hidden = left < 100;
  part("countdown").firstChild.textContent = Math.ceil(left / 1000);
  if (left >= 100) setTimeout(showCountdown, 100);
}

function showEnding() {
  const { status, view } = current;
  const ranked = [...view.players].sort((one, other) => (one.place ?? 99) - (other.place ?? 99));
  const winners = ranked.filter(({ place }) => place === 1).map(({ name }) => name);
  const isMine = Object.keys(view.own).length === 1 && winners.length === 1 && winners[0] in view.own;
  const title = status === "finished" ? (isMine ? "youWon" : winners.length === ranked.length ? "draw" : "won") : status === "annulled" ? status : "over";
  const row = ({ place, name, score }) => make(place === 1 ? "tr.first" : "tr", null, make("td", null, place ?? "–"), make("th.name", { scope: "row" }, name), make("td", null, score ?? "–"));
  const curtain = part("ending");
  curtain.querySelector("h2").textContent = (isMine && status === "finished" ? "🏆 " : "") + say(title, { players: winners.join(", ") });
  update(curtain.querySelector("tbody"), ranked.map(row));
  curtain.querySelector("table").hidden = status === "annulled";
  curtain.hidden = false;
  if (curtain.events !== current.events) load(part("account"));
  curtain.events = current.events;
  part("next-round").hidden = !view.next_round;
  if (view.next_round && !token) setTimeout(() => part("again")?.click(), 5000);
}

/** `drawTheGame` gets each new state of the table, and the one before it. */
export function play(drawTheGame) {
  draw = drawTheGame;
  const ownSeat = localStorage.getItem(`seat:${table}`);
  if (token) localStorage.setItem(`seat:${table}`, location.pathname);
  else if (ownSeat && ownSeat !== location.pathname && location.pathname.startsWith("/seat/")) location.replace(ownSeat);
  listen(() => feed, {
    message: ({ data }) => {
      const next = JSON.parse(data);
      if (!(next.events < current?.events)) show(next);
    },
    ping: ({ data }) => token && current?.view.stage !== "over" && call("pongs", { sent: Number(data) }).catch(() => {}),
  });
  setInterval(showDeadline, 250);
  const stayAwake = () => navigator.wakeLock?.request("screen").catch(() => {});
  document.addEventListener("visibilitychange", stayAwake);
  stayAwake();
}
