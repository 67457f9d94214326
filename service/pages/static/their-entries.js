// @ts-check
// Lists what another phone has entered, under the match's own numbers.

/**
 * An earlier release kept only the text of each.
 * @param {HTMLElement} list
 * @param {(string | {number: number, text: string, void: boolean})[]} theirs
 */
export function listTheirs(list, theirs) {
  const voidByNow = document.getElementById("latest")?.dataset.void?.split(" ").map(Number) ?? [];
  const items = theirs.map((entry) => {
    const item = document.createElement("li");
    if (typeof entry === "string") return Object.assign(item, { textContent: entry });
    const isVoid = entry.void || voidByNow.includes(entry.number);
    item.classList.toggle("void", isVoid);
    item.append(Object.assign(document.createElement("b"), { textContent: entry.number }), ` ${entry.text}`);
    if (isVoid) item.append(` (${list.dataset.void})`);
    return item;
  });
  list.replaceChildren(...items);
}
