// Talking to the server.

/** Rejects only when there is no connection. */
export async function post(url, body, signal) {
  const token = document.querySelector('meta[name="csrf"]');
  const send = () => fetch(url, { method: "POST", body, signal, headers: { "X-CSRF-Token": token.content } });
  const answer = await send();
  const { csrf } = answer.status === 403 ? await answer.clone().json().catch(() => ({})) : {};
  if (!csrf) return answer;
  token.content = csrf;
  return send();
}

let ahead = null;

/** The server's time, which the device's own may not be. It is null until the server has said. */
export const serverNow = () => (ahead === null ? null : performance.now() + ahead);
export const setTheTime = (now) => (ahead = now - performance.now());

const PATIENCE = 30_000;
const SILENCE = 25_000;
const troubles = new Set();

function trouble(what, present) {
  troubles[present ? "add" : "delete"](what);
  document.getElementById("out-of-date").hidden = !troubles.size || document.getElementById("gone")?.hidden === false;
}

let asking = false;
let due = false;
let retry;

/** Fetches this page again. It asks once at a time, so a slow answer is shown and never overtaken. */
export async function refresh() {
  due = true;
  if (asking) return;
  asking = true;
  clearTimeout(retry);
  while (due) {
    due = false;
    const html = await fetchPage();
    trouble("page", !html);
    if (html) showPage(html);
    else if (!due) retry = setTimeout(refresh, 3000);
  }
  asking = false;
}

async function fetchPage() {
  const stop = new AbortController();
  const timers = [setTimeout(() => stop.abort(), PATIENCE), setTimeout(() => trouble("page", true), 5000)];
  try {
    const answer = await fetch(location.href, { cache: "no-cache", signal: stop.signal });
    // Its own error page says why it can no longer be read, but a scorer must keep what they typed.
    const refused = [401, 403, 404].includes(answer.status);
    if (refused && !document.getElementById("outbox")) location.reload();
    const gone = document.getElementById("gone");
    if (gone) gone.hidden = !refused;
    if (answer.redirected) location.assign(answer.url);
    return answer.ok ? await answer.text() : null;
  } catch {
    return null;
  } finally {
    timers.forEach(clearTimeout);
  }
}

/** Replaces those of the page's live parts that have changed. */
export function showPage(html) {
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
  for (const mark of ["entry", "key"]) {
    for (const form of old.querySelectorAll(`form[data-${mark}]`)) {
      const twin = fresh.querySelector(`form[data-${mark}="${CSS.escape(form.dataset[mark])}"]`);
      if (twin) fill(twin, new FormData(form));
    }
  }
  for (const form of old.querySelectorAll("#correction[open] form, details[open] > form.statement")) {
    const twin = fresh.querySelector(`#${form.closest("details").id} form`);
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

/** Keeps a feed open, and says so on the page while it is not. A hidden tab gives its connection back. */
export function listen(address, listeners) {
  let feed, silence, notice;
  const lost = () => (notice ??= setTimeout(() => trouble("feed", true), 2000));
  const expect = () => {
    clearTimeout(silence);
    silence = setTimeout(() => (lost(), connect()), SILENCE);
  };
  const heard = () => {
    clearTimeout(notice);
    notice = null;
    trouble("feed", false);
    expect();
  };
  const connect = () => {
    feed?.close();
    clearTimeout(silence);
    if (document.hidden) return;
    expect();
    feed = new EventSource(address());
    for (const kind of new Set(["open", "alive", ...Object.keys(listeners)])) feed.addEventListener(kind, heard);
    for (const [kind, listener] of Object.entries(listeners)) feed.addEventListener(kind, listener);
    // A browser reconnects by itself after a lost signal, but not after a refusal.
    feed.onerror = ({ target }) => {
      lost();
      if (target.readyState !== EventSource.CLOSED) return;
      refresh();
      clearTimeout(silence);
      silence = setTimeout(connect, 3000 + Math.random() * 4000);
    };
  };
  document.addEventListener("visibilitychange", connect);
  connect();
  return () => feed?.readyState === EventSource.OPEN;
}

/** Calls `changed` when the match grows or a player confirms it. */
export function follow(match, count, changed) {
  let timer;
  const soon = () => (timer ??= setTimeout(() => ((timer = null), changed()), 60));
  // A feed that opens again may have been ended by a restore, which takes events back.
  let opened = 0;
  const open = () => opened++ && soon();
  listen(() => `/api/v1/matches/${match}/feed?alive=true&after=${count()}`, { open, message: soon, confirmations: soon });
}

for (const part of document.querySelectorAll("[data-live]")) part.served = part.outerHTML;
