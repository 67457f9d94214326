// @ts-check
// The script of a record file: it checks the bundle inside, and steps through the replays.
import { NotProved, check } from "./proof.js";

const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {(name: string, more?: unknown) => Node} */
function sentence(name, more = "") {
  const words = /** @type {HTMLTemplateElement} */ (byId("words")).content.querySelector(`[data-say="${name}"]`);
  const said = /** @type {HTMLElement} */ (words?.cloneNode(true));
  (said.firstElementChild ?? said).append(String(more));
  return said;
}

/**
 * Finds who was first under the kept seal, or else the first seal, if the table has changed since.
 * @type {(bundle: any, keptSize: number | null) => string | undefined}
 */
function firstAsSealed(bundle, keptSize) {
  const leaves = bundle.leaves.map((/** @type {any} */ one) => one.leaf);
  const closings = leaves.filter((/** @type {any} */ { event }) => event.table?.map && event.league === bundle.id);
  const then = closings.filter((/** @type {any} */ one) => one.position <= (keptSize ?? 0)).pop() ?? closings[0];
  if (!then) return undefined;
  /** @type {any[][]} */
  const [was, now] = [then.event.table, bundle.result.final ?? bundle.result.provisional];
  const merged = new Map();
  for (const { event } of leaves) {
    if (event.type === "merge") merged.set(event.player, event.into);
    if (event.type === "unmerge") merged.delete(event.player);
  }
  /** @type {(id: string) => string} */
  const person = (id) => (merged.has(id) ? person(merged.get(id)) : id);
  const order = (/** @type {any[]} */ rows) => String(rows.map((row) => [row.entry ?? person(row.player), row.rank]).sort());
  const nameOf = (/** @type {any} */ row) => bundle.names[person(now.find(({ entry }) => entry && entry === row.entry)?.player ?? row.entry ?? row.player)];
  return order(was) === order(now) ? undefined : was.filter(({ rank }) => rank === 1).map(nameOf).join(", ");
}

/** @type {(typed: Record<string, any>) => Node[]} */
function verdictOn(typed) {
  try {
    const { bundle, keptSize } = check(byId("bundle").textContent ?? "", typed);
    const moveResults = byId("words").dataset.moveResults?.split(" ");
    const isItsOwn = (/** @type {any} */ leaf) => leaf.match || leaf.event.league === bundle.id || moveResults?.includes(leaf.event.type);
    const later = bundle.leaves.filter((/** @type {any} */ { leaf }) => leaf.position > (keptSize ?? Infinity) && isItsOwn(leaf)).length;
    /** @type {any[]} */
    const rows = bundle.result.scoreboard ?? bundle.result.final ?? bundle.result.provisional;
    const signed = rows.map((row) => `${row.place ?? row.rank ?? "–"}. ${bundle.names[row.player] ?? row.player}`);
    const first = firstAsSealed(bundle, keptSize);
    return [
      ...(first === undefined ? [] : [sentence("resealed", first)]),
      ...(later ? [sentence("later", later)] : []),
      sentence("intact"),
      sentence("signed", `${bundle.result.name ?? bundle.result.game}: ${signed.join(", ")}`),
      sentence("unsigned"),
      sentence(keptSize ? "kept" : "unkept"),
    ];
  } catch (error) {
    return [sentence("failed"), sentence(error instanceof NotProved ? error.reason : "unreadable")];
  }
}

byId("check").addEventListener("submit", (event) => {
  event.preventDefault();
  const typed = Object.fromEntries(new FormData(/** @type {HTMLFormElement} */ (event.target)));
  byId("verdict").replaceChildren(sentence("checking"));
  // A large record takes seconds, so the page is given time to say so.
  setTimeout(() => byId("verdict").replaceChildren(...verdictOn(typed)), 50);
});

for (const replay of document.querySelectorAll(".replay")) {
  const slider = /** @type {HTMLInputElement} */ (replay.querySelector("input"));
  const showTheFrame = () => replay.querySelectorAll(".frame").forEach((frame, at) => frame.toggleAttribute("hidden", at !== slider.valueAsNumber));
  slider.addEventListener("input", showTheFrame);
  for (const button of replay.querySelectorAll("button")) {
    button.addEventListener("click", () => {
      slider.valueAsNumber += Number(button.dataset.move);
      showTheFrame();
    });
  }
}
