// Draws the seats round the totem, turns the cards, and flies them to whoever takes them.
import { calm, make, say, words } from "../../dealt.js";

const FIGURES = JSON.parse(document.getElementById("figures").textContent);
const TOTEM = "M8 2h8l-2 7 2 3-2 3 2 7H8l2-7-2-3 2-3z";
const MARKS = { blue: "●", orange: "▲", pink: "■", black: "✚" };
const LINGERS = 900;

export const glyph = (path) => make("svg:svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, make("svg:path", { d: path }));
export const totem = () => glyph(TOTEM);

// Each gives the seats' places, clockwise from the bottom and from -1 to 1, and how many cards fit across and down.
function inARing(seats) {
  const turns = Array.from({ length: seats }, (_, index) => (2 * Math.PI * index) / seats);
  const across = [0, 0, 2.2, 2.5, 3][seats];
  return { places: turns.map((turn) => [-Math.sin(turn), Math.cos(turn)]), across, down: Math.max(across, 2.7) };
}

// In a ring of more than four, neighbours would cover each other on a phone.
function alongTheEdges(seats, isWide) {
  const side = seats > 8 ? [1 / 3, -1 / 3] : [0];
  const [row, column] = isWide ? [side, [0]] : [[0], side];
  const half = [...row.map((x) => [x, 1]), [-1, 1], ...column.map((y) => [-1, y]), [-1, -1]];
  const cells = [...half, ...half.map(([x, y]) => [-x, -y])];
  const places = Array.from({ length: seats }, (_, index) => cells[Math.round((index * cells.length) / seats)]);
  return { places, across: row.length + 2.4, down: column.length + 2.2 };
}

function face(card) {
  const [, shape = card, colour = "special"] = card.match(/^(.*)-([^-]+)$/) ?? [];
  const mark = MARKS[colour] ?? colour.replace(/\D/g, "");
  const figure = FIGURES[shape] ? glyph(FIGURES[shape]) : make("b", null, shape.replace(/\D/g, ""));
  return make(`div.up.${colour}`, { role: "img", "aria-label": words.cards[card] ?? card, "data-card": card, "data-mark": mark }, figure);
}

export class Felt {
  element = make("div.ring");
  #pot = make("b");
  #totem = make("div.the-totem", { role: "img" }, totem(), this.#pot);
  #seats = new Map();

  /** The seats go clockwise from the first of this device's own, which is at the bottom. */
  constructor({ seats, own }) {
    const first = Math.max(0, seats.findIndex(({ player }) => player in own));
    for (const { seat, player } of [...seats.slice(first), ...seats.slice(0, first)]) {
      const parts = { slot: make("div.slot"), name: make("span.who", null, seat), draw: make("span.draw"), player };
      parts.element = make(player in own ? "div.place.mine" : "div.place", { "data-seat": seat }, parts.slot, make("p", null, parts.name, parts.draw));
      this.#seats.set(seat, parts);
      this.element.append(parts.element);
    }
    this.element.append(this.#totem);
    new ResizeObserver(() => this.#fit()).observe(this.element);
  }

  #fit() {
    const { clientWidth: width, clientHeight: height } = this.element;
    const seats = [...this.#seats.values()];
    const { places, across, down } = seats.length > 4 ? alongTheEdges(seats.length, width > height) : inARing(seats.length);
    places.forEach(([x, y], index) => {
      seats[index].element.style.setProperty("--x", x.toFixed(3));
      seats[index].element.style.setProperty("--y", y.toFixed(3));
    });
    this.element.style.setProperty("--card", `${Math.min(width / across, height / down - 24 * (parseFloat(getComputedStyle(document.documentElement).fontSize) / 16), 260)}px`);
  }

  draw(view, before) {
    const claim = before && view.claim?.event !== before.claim?.event && view.claim;
    for (const [seat, { element, slot, draw, player }] of this.#seats) {
      const pile = view.piles[seat];
      const shows = `${pile.top} ${pile.face_up}`;
      if (slot.shows !== shows) this.#turn(seat, pile, claim, Boolean(before));
      slot.shows = shows;
      slot.dataset.depth = Math.min(pile.face_up, 3);
      draw.textContent = pile.draw + pile.face_up || say("out");
      element.classList.toggle("due", view.next === seat);
      element.classList.toggle("away", !view.players.find(({ name }) => name === player).there);
      const gained = before && pile.draw - before.piles[seat].draw;
      if (gained > 0) this.#float(element, `+${gained}`);
    }
    this.#pot.textContent = view.pot || "";
    this.#totem.setAttribute("aria-label", say("pot", { count: view.pot }));
    this.element.classList.toggle("by-colour", view.colour_mode);
    this.element.classList.toggle("racing", view.race);
    if (claim) this.#fly(this.#totem, this.#seats.get(claim.player).slot, [0, 0.12, 0.8, 1], 1400);
  }

  #turn(seat, pile, claim, moves) {
    const { slot } = this.#seats.get(seat);
    const old = slot.querySelector(".up:not(.leaving)");
    if (pile.top) {
      slot.replaceChildren(face(pile.top));
      if (moves && !calm) slot.firstChild.animate({ transform: ["scaleX(.1)", "none"] }, 90);
    } else if (old) {
      // The cards stay for a moment, so that everyone can see what the grab was about.
      const taker = !claim || claim.as === "inward" ? null : claim.as === "wrong" ? claim.player : claim.against.find((one) => one === seat) ?? claim.against[0];
      old.classList.add("leaving");
      old.classList.toggle("in-question", Boolean(claim) && [claim.player, ...claim.against].includes(seat));
      const to = taker ? this.#seats.get(taker).draw : this.#totem;
      const away = { transform: ["none", `${shift(old, to)} scale(.2)`], opacity: [1, 0.3] };
      old.animate(away, { delay: LINGERS, duration: calm ? 0 : 350, easing: "ease-in", fill: "forwards" }).onfinish = () => old.remove();
    }
  }

  #fly(element, to, offset, duration) {
    const there = shift(element, to, 0.45);
    if (!calm) element.animate({ transform: ["none", there, there, "none"], offset }, duration);
  }

  #float(element, text) {
    const label = element.appendChild(make("b.gained", { "aria-hidden": "true" }, text));
    setTimeout(() => label.remove(), 2000);
  }
}

function shift(element, to, share = 1) {
  const [from, onto] = [element, to].map((one) => one.getBoundingClientRect());
  const x = onto.left + onto.width / 2 - from.left - from.width / 2;
  const y = onto.top + onto.height / 2 - from.top - from.height / 2;
  return `translate(${x * share}px, ${y * share}px)`;
}
