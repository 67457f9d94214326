// @ts-check
// Who is on which side in a new match. Until a name is tapped, the first half play the second.

/** @type {Map<HTMLElement, number>} */
const chosen = new Map();

/** @type {(seated: HTMLElement[]) => number[]} */
const numbersOf = (seated) => seated.map((one, seat) => chosen.get(one) ?? (seat < seated.length / 2 ? 1 : 2));

/** @type {(seated: HTMLElement[], playedAs: string) => HTMLElement[][]} */
export function sidesOf(seated, playedAs) {
  if (playedAs === "together") return seated.length ? [seated] : [];
  if (playedAs !== "sides") return seated.map((one) => [one]);
  const numbers = numbersOf(seated);
  return [...new Set(numbers)].sort((one, other) => one - other).map((side) => seated.filter((_, seat) => numbers[seat] === side));
}

/**
 * Gives a button for each player, which moves them on to the next side, or to a new one.
 * @type {(seated: HTMLElement[], changed: () => void) => HTMLElement[]}
 */
export function sideButtons(seated, changed) {
  const numbers = numbersOf(seated);
  return seated.map((one, seat) => {
    const button = Object.assign(document.createElement("button"), { type: "button", textContent: one.textContent, ariaPressed: "true" });
    button.dataset.seat = String.fromCharCode(64 + numbers[seat]);
    button.addEventListener("click", () => {
      const last = Math.max(1, ...numbers.filter((_, other) => other !== seat));
      seated.forEach((player, at) => chosen.set(player, numbers[at]));
      chosen.set(one, numbers[seat] > last ? 1 : numbers[seat] + 1);
      changed();
    });
    return button;
  });
}
