// Sends a match's forms through its outbox, and keeps the page up with the match.
import { Outbox, show } from "./outbox.js";
import { follow, refresh } from "./server.js";

/** `stamp` gives further fields for each entry. */
export function takeEntries(stamp = () => []) {
  const latest = () => document.getElementById("latest").dataset;
  const { match } = latest();
  const outbox = new Outbox(match);
  // What the scorer has seen: the page's events, and this phone's own since.
  let own = 0;
  const seen = () => Math.max(own, Number(latest().count));

  document.addEventListener("submit", (event) => {
    const form = event.target;
    if (!form.dataset.entry) return;
    event.preventDefault();
    if (form.dataset.entry === "undo" && outbox.takeBack()) return;
    const data = new FormData(form, event.submitter);
    const what = data.get("line") ?? event.submitter.dataset.label ?? event.submitter.textContent.trim();
    const label = [data.get("player"), what].filter(Boolean).join(": ");
    outbox.add({ url: `/matches/${match}/entries`, expect: seen(), label, fields: [...data, ...stamp()] });
    form.reset();
    form.closest("details.inset")?.removeAttribute("open");
  });
  document.addEventListener("stored", ({ target }) => {
    target.reset();
    refresh();
  });
  outbox.received = ({ expect }) => {
    own = expect;
    refresh();
  };
  show(outbox, refresh);
  follow(match, () => latest().count, refresh);
}
