// Buying an auction card turns up another, which the scorer must then name.
document.addEventListener("click", ({ target }) => {
  const button = target.closest(".offers button");
  const refill = button?.form.elements.auction_refill;
  if (refill) refill.required = button.hasAttribute("data-refilled");
});
