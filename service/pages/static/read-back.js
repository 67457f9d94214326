// @ts-check
// Shows the names beside a slip's numbers as they are typed, so that none lands on the wrong player.

/** @param {Event} event */
async function readBack({ target }) {
  const form = target instanceof Element ? target.closest("form") : null;
  const shown = form?.querySelector("[data-reads-back]");
  if (!form || !(shown instanceof HTMLElement)) return;
  const asked = query(form);
  const isBlank = !new FormData(form).get("line");
  const answer = isBlank ? null : await fetch(`${shown.dataset.readsBack}?${asked}`).catch(() => null);
  const names = answer?.ok ? await answer.text() : "";
  // An answer can arrive after that to a later key.
  if (asked === query(form)) shown.innerHTML = names;
}

/** @param {HTMLFormElement} form */
function query(form) {
  const typed = new FormData(form);
  return String(new URLSearchParams({ line: String(typed.get("line")), round: String(typed.get("round")) }));
}

document.addEventListener("input", readBack);
// The desk takes a slip out of its box as it is sent, which is no input.
document.addEventListener("submit", (event) => setTimeout(readBack, 0, event), true);
