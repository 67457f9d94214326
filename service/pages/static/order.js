// Tapping the players in finishing order. Each button has its place in a hidden field beside it.
const fieldsOf = (button) => [...button.closest(".roster").querySelectorAll("input")];

export function showOrder() {
  for (const button of document.querySelectorAll("[data-order]")) {
    const { value } = button.nextElementSibling;
    button.setAttribute("aria-pressed", Boolean(value));
    if (value) button.dataset.seat = value;
    else delete button.dataset.seat;
  }
}

document.addEventListener("click", ({ target }) => {
  if (!target.matches("[data-order]")) return;
  const own = target.nextElementSibling;
  const placed = fieldsOf(target).filter(({ value }) => value).sort((one, other) => one.value - other.value);
  const order = own.value ? placed.filter((field) => field !== own) : [...placed, own];
  for (const field of fieldsOf(target)) field.value = order.indexOf(field) + 1 || "";
  showOrder();
});
for (const type of ["change", "refreshed"]) document.addEventListener(type, showOrder);
document.addEventListener("reset", () => setTimeout(showOrder));
