// What Safari lacks before iOS 16.4: the button that sent a form, and its value among the fields.
let pressed;
// Enter in a field clicks its form's first button too.
document.addEventListener("click", ({ target }) => (pressed = target.closest?.("button")), true);

export const buttonOf = ({ submitter, target }) => submitter ?? (pressed?.form === target ? pressed : null);

export function sentWith(form, button) {
  const data = new FormData(form);
  if (button?.name) data.append(button.name, button.value);
  return data;
}
