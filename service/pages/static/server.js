// Talking to the server.

/** Rejects only when there is no connection. */
export function post(url, body, signal) {
  const csrf = document.querySelector('meta[name="csrf"]').content;
  return fetch(url, { method: "POST", body, signal, headers: { "X-CSRF-Token": csrf } });
}

let asked = 0;

/** Fetches this page again, and replaces those of its live parts that have changed. */
export async function refresh() {
  const turn = ++asked;
  const answer = await fetch(location.href, { cache: "no-store" }).catch(() => null);
  const html = answer?.ok && (await answer.text().catch(() => null));
  if (!html || turn !== asked) return;
  const page = new DOMParser().parseFromString(html, "text/html");
  for (const part of document.querySelectorAll("[data-live]")) {
    const fresh = page.getElementById(part.id);
    // Leaving an unchanged part alone keeps a tap that is under way from being lost.
    if (fresh && fresh.outerHTML !== part.served) replace(part, fresh);
  }
  document.dispatchEvent(new Event("refreshed"));
}

function replace(old, fresh) {
  const served = fresh.outerHTML;
  const hadFocus = old.contains(document.activeElement);
  old.replaceWith(fresh);
  fresh.served = served;
  for (const details of old.querySelectorAll("details[id][open]")) {
    document.getElementById(details.id)?.setAttribute("open", "");
  }
  for (const form of old.querySelectorAll("form[data-entry]")) {
    const twin = fresh.querySelector(`form[data-entry="${CSS.escape(form.dataset.entry)}"]`);
    if (twin) fill(twin, new FormData(form));
  }
  if (hadFocus) {
    fresh.tabIndex = -1;
    fresh.focus({ preventScroll: true });
  }
}

/** Puts back what was typed. */
export function fill(form, typed) {
  for (const field of form.querySelectorAll('input:not([type="hidden"]), select')) {
    if (["radio", "checkbox"].includes(field.type)) field.checked = typed.getAll(field.name).includes(field.value);
    else if (field.name && typed.has(field.name)) field.value = typed.get(field.name);
  }
}

/** Calls `changed` when the match grows or a player confirms it. A hidden tab gives its connection back. */
export function follow(match, count, changed) {
  let feed, timer;
  const connect = () => {
    feed?.close();
    if (document.hidden) return;
    feed = new EventSource(`/api/v1/matches/${match}/feed?after=${count()}`);
    for (const kind of ["message", "confirmations"]) {
      feed.addEventListener(kind, () => {
        clearTimeout(timer);
        timer = setTimeout(changed, 60);
      });
    }
    // A browser reconnects by itself after a lost signal, but not after a refusal.
    feed.onerror = ({ target }) => target.readyState === EventSource.CLOSED && setTimeout(connect, 5000);
  };
  document.addEventListener("visibilitychange", connect);
  connect();
}

for (const part of document.querySelectorAll("[data-live]")) part.served = part.outerHTML;
