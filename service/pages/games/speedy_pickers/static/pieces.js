// The tiles, the cards and the players of a dealt table.
import { make, say, words } from "../../dealt.js";

const GLYPHS = JSON.parse(document.getElementById("glyphs").textContent);
const USUAL_BONUS = { all: 40, online: 20, "online-collector": 30, pair: 20, single: 10 };

export const word = (name) => words[`word.${name}`] ?? name;
export const emoji = (tile) => tile.slice(tile.indexOf("-") + 1);
const categoryOf = (tile) => tile.split("-")[0];
const glyph = (name) => make("svg:svg.glyph", { viewBox: "0 0 24 24", "aria-hidden": "true" }, make("svg:path", { d: GLYPHS[name] }));
const category = (name) => make(`span.tile.${name}`, null, glyph(name), word(name));

/** With `onclick` it is a button. */
export function tile(name, attributes = {}, kind = "") {
  const tag = attributes.onclick ? "button" : "span";
  const label = { "data-tile": name, role: attributes.onclick ? null : "img", "aria-label": `${emoji(name)} ${word(categoryOf(name))}` };
  return make(`${tag}.piece.tile.${categoryOf(name)}.${kind}`, { ...label, ...attributes }, emoji(name), glyph(categoryOf(name)));
}

function bonusOf({ kind, amount = USUAL_BONUS[kind], collector, categories = [], category: only }) {
  return [make("span", null, say(`bonus.${kind}`, { amount, collector: word(collector) })), make("span", null, [...categories, only].filter(Boolean).map(category))];
}

export function card(face, attributes = {}, ...more) {
  return make(
    `${attributes.onclick ? "button" : "span"}.face.${face.kind}`,
    { "data-card": face.id, ...attributes },
    make("span.price", null, make("b", null, `$${face.pays}`), make("small", null, [word(face.kind), face.collector && word(face.collector)].filter(Boolean).join(" · "))),
    make("span", null, face.needs ? face.needs.map(category) : say("threeOfAKind")),
    face.power && make("span", null, make("b", null, word(face.power)), " ", say(`power.${face.power}`)),
    face.bonus && bonusOf(face.bonus),
    ...more,
  );
}

export const scoreOf = ({ mode }, { score }) => (mode === "intern" ? score : `$${score}`);

export function standings(view) {
  const row = (picker) => {
    const { name, there, score } = view.players.find((one) => one.name === picker.name);
    const badges = [
      picker.token && say("token", { number: picker.token }),
      view.phase === "trade" && (picker.passed ? word("pass") : picker.penalised && say("missesALap")),
      ...(view.phase === "prepare" || view.phase === "search" ? picker.powers.map(word) : []),
      !there && say("away"),
    ];
    const owned = picker.cards.map((face) => make("small", null, `$${face.pays}`, face.power && !picker.used.includes(face.id) && ` ${word(face.power)}`, face.bonus && " ★"));
    return make(
      `li.${view.deciding.includes(name) ? "deciding-now" : ""}.${name in view.own ? "mine" : ""}`,
      null,
      make("p", null, make("b", null, name), badges.filter(Boolean).map((text) => make("span.badge", null, text)), make("b.score", null, scoreOf(view, { score }))),
      make("p", null, view.held[name].map((one) => tile(one)), view.reserved[name].map((one) => tile(one, {}, "reserved")), owned),
    );
  };
  return view.pickers.map(row);
}

/** What the cards pay for, with the best first, and the tiles that a searcher holds. */
export function inSight(view, me) {
  const costs = ({ needs }) => (needs ? needs.map((name) => make(`span.tile.${name}`, { role: "img", "aria-label": word(name) }, glyph(name))) : "3 =");
  const offers = [...view.faces].sort((one, other) => other.pays - one.pays).map((face) => make("span.offer", null, costs(face), make("b", null, `$${face.pays}`)));
  return [view.held[me].length > 0 && make("span.offer", null, make("small", null, say("hand")), view.held[me].map((name) => tile(name))), offers];
}
