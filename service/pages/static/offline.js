// A service worker that lets a scoring page reload with no signal. The network comes first, unless it hangs.
const CACHE = "scoring";
const PATIENCE_MS = 4000;
let hungAt = 0;
const isKept = (url) => /^\/(static\/|matches\/(new|\w+\/(score|transcribe))$)/.test(new URL(url).pathname);

addEventListener("install", () => skipWaiting());
addEventListener("activate", (event) => event.waitUntil(clients.claim()));

// The page that registers this worker was loaded without it, so it says what it needed.
addEventListener("message", (event) => {
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll([...new Set(event.data.filter(isKept))])));
});

addEventListener("fetch", (event) => {
  const { request } = event;
  if (new URL(request.url).pathname === "/sign-out") event.waitUntil(caches.delete(CACHE));
  if (request.method === "GET" && isKept(request.url)) event.respondWith(networkFirst(request));
});

async function networkFirst(request) {
  const cache = await caches.open(CACHE);
  const kept = await cache.match(request, { ignoreVary: true });
  const fresh = fetch(request).then(async (answer) => {
    await (answer.ok ? cache.put(request, answer.clone()) : answer.status < 500 && cache.delete(request));
    hungAt = 0;
    return answer;
  });
  // A page that is open asks for itself to get newer, and must not be given an older copy.
  if (!kept || !request.destination) return fresh;
  // After one wait, the page's other files do not each wait again.
  const wait = Date.now() - hungAt < 3 * PATIENCE_MS ? 0 : PATIENCE_MS;
  let timer;
  const late = new Promise((resolve) => (timer = setTimeout(() => ((hungAt = Date.now()), resolve(kept)), wait)));
  return Promise.race([fresh.catch(() => kept), late]).finally(() => clearTimeout(timer));
}
