// @ts-check
// Times each tap on the phone, because an entry may wait a long while for a signal.

/**
 * Gives the function that stamps an entry with the milliseconds since the match began.
 * @param {string} match
 * @param {number} age How old the match was when the server made this page.
 */
export function timeOfTheTap(match, age) {
  const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  const arrived = Date.now() - performance.now() + (arrival?.responseStart ?? 0);
  // A page from the phone's cache is older than it looks, so the earliest reckoning is the best.
  const [keptFor, kept] = localStorage.getItem("began")?.split(" ") ?? [];
  const began = Math.round(Math.min(arrived - age, keptFor === match ? Number(kept) : Infinity));
  localStorage.setItem("began", `${match} ${began}`);
  return () => [["at", Math.max(0, Date.now() - began)]];
}
