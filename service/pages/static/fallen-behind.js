// @ts-check
// With no signal, the server cannot send the pad that follows missed moves, so the page holds it ready.

/** @type {Element[] | null} */
let putAside = null;

/** @param {boolean} waiting Whether the entry that says so is still on this phone. */
export function showThePadAfterAGap(waiting) {
  const [pad, ready] = [document.getElementById("pad"), document.getElementById("after-a-gap")];
  if (!pad || !(ready instanceof HTMLTemplateElement) || waiting === Boolean(putAside)) return;
  const shown = [...pad.children];
  // Until the server has the entry, a refresh would bring the earlier pad back.
  pad.toggleAttribute("data-live", !waiting);
  if (waiting) Object.assign(pad, { served: "" }).replaceChildren(ready.content.cloneNode(true));
  putAside = waiting ? shown : null;
  document.dispatchEvent(new Event("change"));
}

/** Brings the pad for every move back, once that entry has been undone or discarded. */
export function showTheEarlierPad() {
  if (putAside) document.getElementById("pad")?.replaceChildren(...putAside);
  showThePadAfterAGap(false);
}
