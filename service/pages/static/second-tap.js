// @ts-check
// Swallows the second tap of a double tap on anything that acts, whatever has slid under it since.

// A mouse reports a double click itself, by its owner's settings. Not every phone does.
const A_DOUBLE_TAP_MS = 450;
const A_FINGER_PX = 30;
const ACTS_WITHOUT_A_FORM = "[data-act], [data-discard], #waiting button, #dealt button:not([data-repeats])";

let byTouch = false;
let last = { time: -Infinity, x: 0, y: 0, acted: false, target: /** @type {EventTarget | null} */ (null) };

/** @param {MouseEvent} tap */
function isSecond({ timeStamp, clientX, clientY, detail }) {
  if (detail && !byTouch) return detail > 1;
  return timeStamp - last.time < A_DOUBLE_TAP_MS && Math.hypot(clientX - last.x, clientY - last.y) < A_FINGER_PX;
}

/** @param {MouseEvent} tap */
function judge(tap) {
  // Enter in a field clicks its form's button, and a quick typist's next line is no second tap.
  if (!tap.isTrusted || (!tap.detail && tap.target !== document.activeElement)) return;
  if (last.acted && isSecond(tap) && (tap.detail || tap.target === last.target)) {
    tap.preventDefault();
    tap.stopImmediatePropagation();
    return;
  }
  const acted = tap.target instanceof Element && Boolean(tap.target.closest(ACTS_WITHOUT_A_FORM));
  last = { time: tap.timeStamp, x: tap.clientX, y: tap.clientY, acted, target: tap.target };
}

addEventListener("pointerdown", ({ pointerType }) => (byTouch = pointerType !== "mouse"), true);
addEventListener("click", judge, true);
addEventListener("submit", ({ submitter }) => (last.acted ||= !submitter?.hasAttribute("data-on-change")), true);
