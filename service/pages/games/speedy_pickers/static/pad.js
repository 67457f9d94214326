import { sentWith } from "../../forms.js";
import { post } from "../../server.js";

// Buying an auction card turns up another, which the scorer must then name.
document.addEventListener("click", ({ target }) => {
  const button = target.closest(".offers button");
  const refill = button?.form.elements.auction_refill;
  if (refill) refill.required = button.hasAttribute("data-refilled");
});

// A sheet shows its receipt as it is entered. With no connection it shows none.
document.addEventListener("change", async ({ target: { form } }) => {
  const receipt = form?.querySelector("[data-receipt]");
  if (!receipt) return;
  const turn = (receipt.turn = (receipt.turn ?? 0) + 1);
  const answer = await post(receipt.dataset.receipt, sentWith(form, form.querySelector('[name="do"]'))).catch(() => null);
  const html = answer?.ok ? await answer.text() : "";
  if (turn === receipt.turn) receipt.innerHTML = html;
});
