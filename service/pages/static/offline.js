// A service worker that lets a scoring page reload with no signal. The network always comes first.
const CACHE = "scoring";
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
  try {
    const answer = await fetch(request);
    await (answer.ok ? cache.put(request, answer.clone()) : answer.status < 500 && cache.delete(request));
    return answer;
  } catch (error) {
    return (await cache.match(request, { ignoreVary: true })) ?? Promise.reject(error);
  }
}
