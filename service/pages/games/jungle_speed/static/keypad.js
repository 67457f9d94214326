// Types cards into the field that was last in use: a top card, a line, or a list of moves.
const FIELDS = "[list=cards], textarea[name=moves]";
// What the letter keys give while a Korean keyboard is on.
const JAMO = "ㅁㅠㅊㅇㄷㄹㅎㅗㅑㅓㅏㅣㅡㅜㅐㅔㅂㄱㄴㅅㅕㅍㅈㅌㅛㅋ";
const GATHERING = /^(flip_all|a) /;

const find = (selector) => document.querySelector(`#keypad ${selector}`);
const known = () => [...document.getElementById("cards").options].map(({ value }) => value);
let field = document.querySelector(FIELDS);
let shape;

const lastLine = () => field.value.slice(field.value.lastIndexOf("\n") + 1);

function write(line, finished) {
  const earlier = field.value.slice(0, field.value.length - lastLine().length);
  field.value = earlier + line + (finished && field.matches("textarea") ? "\n" : "");
  if (finished && field.name === "line") field.form.querySelector("button").click();
  else if (finished) field.dispatchEvent(new Event("change", { bubbles: true }));
  if (finished && field.name.endsWith(".top")) {
    const fields = [...document.querySelectorAll(FIELDS)];
    const hadFocus = document.activeElement === field;
    field = fields[fields.indexOf(field) + 1] ?? field;
    if (hadFocus) field.focus();
  }
  show();
}

function type(card, before = lastLine()) {
  shape = null;
  if (!GATHERING.test(before)) return write(card, true);
  const line = before + (/\s/.test(card) ? `"${card}"` : card);
  const whole = line.split(",").length >= Number(document.getElementById("keypad").dataset.seats);
  write(whole ? line : `${line},`, whole);
}

function show() {
  for (const button of document.querySelectorAll("#keypad [data-shape]")) button.setAttribute("aria-pressed", button.dataset.shape === shape);
  for (const button of document.querySelectorAll("#keypad [data-colour]")) button.disabled = !shape;
  for (const one of document.querySelectorAll(FIELDS)) one.classList.toggle("typed-into", one === field);
  find("[data-card='-']").hidden = !GATHERING.test(lastLine());
}

function cardOf(first, digit) {
  const letter = JAMO.includes(first) ? String.fromCharCode(97 + JAMO.indexOf(first)) : first.toLowerCase();
  const byKey = (kind, key) => find(`[data-${kind}][data-key="${CSS.escape(key)}"]`)?.dataset[kind];
  const [named, colour] = [byKey("shape", letter), byKey("colour", digit)];
  return byKey("card", letter + digit) ?? (named && colour && `${named}-${colour}`);
}

/** The part of the line that is one card, and what comes before it. */
function cardSoFar() {
  const line = lastLine();
  const before = GATHERING.test(line) ? line.match(/^\S+ (.*,)?/)[0] : "";
  return [before, line.slice(before.length)];
}

document.addEventListener("focusin", ({ target }) => target.matches(FIELDS) && ((field = target), show()));
document.addEventListener("refreshed", show);

// A tap on the keypad must not take the focus, or a phone's keyboard would come and go.
document.addEventListener("mousedown", (event) => event.target.closest("#keypad button") && event.preventDefault());
document.addEventListener("click", ({ target }) => {
  const data = target.closest("#keypad button")?.dataset ?? {};
  if (data.shape) shape = data.shape;
  if (data.colour) type(`${shape}-${data.colour}`);
  if (data.card) type(data.card);
  if (data.line) {
    field = [...document.querySelectorAll(FIELDS)].pop();
    write(data.line, !data.line.endsWith(" "));
  }
  show();
});

document.addEventListener("input", ({ target, inputType }) => {
  if (target !== field || inputType?.startsWith("delete")) return;
  const [before, typed] = cardSoFar();
  const card = /^.\d$/.test(typed) && !known().some((name) => name.startsWith(typed)) && cardOf(...typed);
  if (card) type(card, before);
  else show();
});

// Tab completes a card from the beginnings of its shape and its colour, such as cr-g.
document.addEventListener("keydown", (event) => {
  if (event.key !== "Tab" || event.shiftKey || event.target !== field) return;
  const [before, typed] = cardSoFar();
  const parts = typed.toLowerCase().split("-");
  const fits = (name) => parts.every((part, at) => name.split("-")[at]?.startsWith(part));
  const fitting = typed && !known().includes(typed) ? known().filter(fits) : [];
  const shapes = new Set(fitting.map((name) => name.replace(/[^-]*$/, "")));
  const completed = fitting.length === 1 ? fitting[0] : shapes.size === 1 && [...shapes][0];
  if (!completed || completed.length <= typed.length) return;
  event.preventDefault();
  write(before + completed, false);
});
show();
