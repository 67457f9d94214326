// Keeps a tournament's page up to date, and at once after each decision made on it.
import "./pushed.js";

document.addEventListener("stored", ({ target: form }) => {
  // The next slip is likely of the same kind. A correction is never taken to be signed.
  const alike = form.elements.correction ? [] : form.querySelectorAll('[name="kind"]:checked, [name="signed"]');
  const kept = [...alike].map((box) => [box, box.checked]);
  form.reset();
  for (const [box, checked] of kept) box.checked = checked;
});
