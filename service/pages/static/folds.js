// @ts-check
// Closes a menu once it has been used, and fetches what a fold holds when it is first opened.

/** @param {EventTarget | null} target Where the reader has tapped, if they have. */
function closeMenus(target) {
  const tapped = target instanceof Element ? target : null;
  // These answer inside the menu, with "Copied" or with a refusal.
  const staysOpen = tapped?.closest(".menu > summary, .menu [data-copy], .menu form")?.closest(".menu");
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (menu !== staysOpen) menu.removeAttribute("open");
  }
}

/** @param {Event} event */
async function load({ target: fold }) {
  if (!(fold instanceof HTMLDetailsElement && fold.open && fold.dataset.loads)) return;
  const [content, answer] = [fold.querySelector("div"), await fetch(fold.dataset.loads).catch(() => null)];
  if (!content) return;
  if (!answer?.ok) {
    content.textContent = document.body.dataset.offline ?? "";
    return;
  }
  delete fold.dataset.loads;
  content.innerHTML = await answer.text();
}

addEventListener("click", ({ target }) => closeMenus(target));
addEventListener("keydown", ({ key }) => key === "Escape" && closeMenus(null));
addEventListener("toggle", load, true);
