// Sends videos and photos in pieces, one file at a time. The server says how much it has, so an
// upload goes on from there after a lost connection, a reload or a restart.
import { refresh } from "./server.js";

const PIECE = 2 * 2 ** 20;
const SAMPLE = 2 ** 16;
const RETRY_MS = 2000;
const SILENCE_MS = 30_000;

const section = document.getElementById("uploads");
const chooser = section.querySelector("input");
const { address, ...words } = section.dataset;
const NOTED = `upload:${address}`;
let queue = Promise.resolve();
let dispute = "";

/** A phone gives the same video another name and date each time, so it is known by its content. */
async function keyOf(file) {
  const middle = Math.floor(file.size / 2);
  const samples = new Blob([file.slice(0, SAMPLE), file.slice(middle, middle + SAMPLE), file.slice(-SAMPLE)]);
  const bytes = new Uint8Array(await samples.arrayBuffer());
  return [31, 16777619].map((prime) => bytes.reduce((hash, byte) => Math.imul(hash ^ byte, prime) >>> 0, 1).toString(36)).join("-");
}

/** Only XMLHttpRequest tells how much of a body has gone. It resolves to null with no connection. */
function ask(method, url, piece, sent = () => {}) {
  return new Promise((done) => {
    const request = Object.assign(new XMLHttpRequest(), { responseType: "json" });
    let silence = setTimeout(() => request.abort(), SILENCE_MS);
    request.open(method, url);
    request.setRequestHeader("X-CSRF-Token", document.querySelector('meta[name="csrf"]').content);
    request.upload.onprogress = ({ loaded }) => {
      clearTimeout(silence);
      silence = setTimeout(() => request.abort(), SILENCE_MS);
      sent(loaded);
    };
    request.onloadend = () => {
      clearTimeout(silence);
      const away = !request.response || request.status >= 500 || request.status === 429;
      done(away ? null : request.response);
    };
    request.send(piece);
  });
}

function addRow(name, key) {
  const row = section.querySelector("template").content.firstElementChild.cloneNode(true);
  row.querySelector("b").textContent = name;
  row.querySelector("button").onclick = () => (row.remove(), localStorage.removeItem(NOTED + row.dataset.key));
  row.dataset.key = key ?? "";
  row.say = (text, part) => {
    row.querySelector("span").textContent = text;
    Object.assign(row.querySelector("progress"), { hidden: part === undefined, value: part ?? 0 });
  };
  section.querySelector("ul").append(row);
  return row;
}

async function send(file, about, row) {
  const key = await keyOf(file);
  section.querySelector(`[data-key="${key}"]`)?.remove();
  localStorage.setItem(NOTED + (row.dataset.key = key), file.name);
  const url = `${address}${key}?size=${file.size}`;
  const tell = (bytes) => row.say(`${Math.floor((100 * bytes) / file.size)}%`, bytes / file.size);
  let state = null;
  let reached = 0;
  while (row.isConnected && !state?.file) {
    const piece = state && (await file.slice(reached, reached + PIECE).arrayBuffer());
    const there = `${url}&offset=${reached}${about && `&dispute=${about}`}`;
    state = await (piece ? ask("PUT", there, piece, (bytes) => tell(reached + bytes)) : ask("GET", url));
    if (state?.received !== undefined) tell((reached = state.received));
    else if (state) break;
    else {
      row.say(words.waiting, reached / file.size);
      await new Promise((done) => setTimeout(done, RETRY_MS));
    }
  }
  localStorage.removeItem(NOTED + key);
  row.say(state?.file ? `✓ ${words.done}` : state?.detail);
  refresh();
}

function take(files, about) {
  for (const file of files) {
    const row = addRow(file.name);
    row.say(file.size ? "0%" : words.unreadable, file.size ? 0 : undefined);
    if (file.size) queue = queue.then(() => send(file, about, row)).catch(() => row.say(words.unreadable));
  }
  section.scrollIntoView({ block: "nearest" });
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-attach]");
  if (!button) return;
  dispute = button.dataset.attach;
  chooser.click();
});
chooser.addEventListener("change", () => {
  take([...chooser.files], dispute);
  chooser.value = "";
});

// Any other file that is dropped goes on to be audited.
addEventListener("drop", (event) => {
  const files = [...event.dataTransfer.files].filter(({ type }) => /^(video|image)\//.test(type));
  if (!files.length) return;
  event.preventDefault();
  event.stopPropagation();
  document.body.classList.remove("dropping");
  take(files, document.querySelector("#files [data-attach]")?.dataset.attach ?? "");
}, true);

addEventListener("beforeunload", (event) => section.querySelector("progress:not([hidden])") && event.preventDefault());

for (const name of Object.keys(localStorage).filter((name) => name.startsWith(NOTED))) {
  addRow(localStorage.getItem(name), name.slice(NOTED.length)).say(words.stopped);
}
