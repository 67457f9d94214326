// @ts-check
// This verifier was written from docs/audit.md, without reading the Python one. It proves that a
// bundle is what the club signed. It replays no rules, so `events` and `result` are only signed.

// The server joins the two files by dropping the next line, so keep it on one line.
import { isConsistent, isIncluded, isSigned, joined, leafHash, same, sha256 } from "./proof-maths.js";

/**
 * @typedef {"unreadable" | "key" | "checkpoint" | "leaf" | "signature" | "statement" | "typed"
 *   | "older" | "no-proof" | "rewritten" | "receipt"} Reason
 * @typedef {{ club: string, position: number, number: number, match?: string, event: any }} Leaf
 * @typedef {{
 *   format: string, kind: string, id: string, club: string, statement: string,
 *   checkpoint: string, key: string, signature: string,
 *   leaves: { leaf: Leaf, proof: string[] }[],
 *   earlier: { size: number, root: string, proof: string[] }[],
 *   [onlySigned: string]: any,
 * }} Bundle
 * @typedef {{ name: string, id: Uint8Array, publicKey: Uint8Array }} Key
 * @typedef {{ size: number, root: Uint8Array }} Checkpoint
 * @typedef {{ count: number, digits: string }} Kept
 */

export class NotProved extends Error {
  /** @param {Reason} reason */
  constructor(reason) {
    super(reason);
    this.name = "NotProved";
    this.reason = reason;
  }
}

const AND_ITS_MATCHES = "and every whole match that counts in this league";
const STATEMENTS = new Map([
  ["match tablelog-bundle/1", "this match's events"],
  ["league tablelog-bundle/1", `the club's own events, ${AND_ITS_MATCHES},`],
  ["league tablelog-bundle/2", `the club's own events that bear on this league, ${AND_ITS_MATCHES},`],
]);

/**
 * @param {string} text
 * @param {{ seal?: string, key?: string, receipt?: string }} [typed]
 * @throws {NotProved}
 */
export function check(text, { seal, key, receipt } = {}) {
  const keptSeal = ifTyped(seal?.replace(/^\s*(\d+)\s+(?!.*:)/, "$1:"), readSeal);
  const keptKey = ifTyped(key, readFingerprint);
  const keptReceipt = ifTyped(receipt, readReceipt);

  const bundle = step("unreadable", () => readBundle(text));
  const signer = step("unreadable", () => readKey(bundle.key));
  const fingerprint = fingerprintOf(signer);
  step("key", () => must(!keptKey || keptKey === fingerprint));
  const checkpoint = step("checkpoint", () => readCheckpoint(bundle, signer));
  const hashes = step("leaf", () => provedLeaves(bundle, checkpoint));
  step("signature", () => checkSignature(bundle, signer));
  step("statement", () => must(bundle.statement === statementFor(bundle, checkpoint)));
  if (keptSeal) checkSeal(keptSeal, bundle, checkpoint);
  if (keptReceipt) step("receipt", () => must(begins(hashes.get(keptReceipt.count), keptReceipt)));

  return {
    bundle,
    seal: `${checkpoint.size}:${dashed(hex(checkpoint.root.subarray(0, 12)))}`,
    fingerprint: dashed(fingerprint),
    keptSize: keptSeal && keptSeal.count,
  };
}

/**
 * A bundle may hold anything anywhere, so whatever goes wrong in a step counts as its failure.
 * @type {<T>(reason: Reason, work: () => T) => T}
 */
function step(reason, work) {
  try {
    return work();
  } catch {
    throw new NotProved(reason);
  }
}

/** @type {(condition: unknown) => asserts condition} */
function must(condition) {
  if (!condition) throw new Error("A check failed.");
}

/** @type {(pattern: RegExp, text: string) => string[]} */
function partsOf(pattern, text) {
  const found = pattern.exec(text);
  must(found);
  return found.slice(1);
}

/** @type {(text: string) => Bundle} */
function readBundle(text) {
  const bundle = JSON.parse(text, (_, value) => {
    // A number such as 1e999 is read as Infinity, and would be hashed as if it were null.
    must(typeof value !== "number" || Number.isFinite(value));
    return value;
  });
  refuseRepeatedKeys(text);
  const { format, kind, id, club, statement, checkpoint, key, signature } = bundle;
  const words = [format, kind, id, club, statement, checkpoint, key, signature];
  must(words.every((word) => typeof word === "string") && STATEMENTS.has(`${kind} ${format}`));
  must(Array.isArray(bundle.leaves) && Array.isArray(bundle.earlier));
  return bundle;
}

/**
 * `JSON.parse` keeps the last of two equal keys, where another reader may see the first.
 * @param {string} json
 */
function refuseRepeatedKeys(json) {
  /** @type {Set<string>[]} */
  const open = [];
  for (const [token, string, colon] of json.matchAll(/[{}]|("[^"\\]*(?:\\.[^"\\]*)*")\s*(:)?/g)) {
    if (token === "{") open.push(new Set());
    if (token === "}") open.pop();
    if (colon) {
      const [keys, key] = [open[open.length - 1], JSON.parse(string)];
      must(!keys.has(key));
      keys.add(key);
    }
  }
}

/**
 * RFC 8785 is JavaScript's own way to write JSON, with the keys in JavaScript's own sorted order.
 * @type {(value: any) => string}
 */
function canonical(value) {
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(canonical)}]`;
  const keys = Object.keys(value).sort();
  return `{${keys.map((key) => `${JSON.stringify(key)}:${canonical(value[key])}`)}}`;
}

/** @type {(text: string) => Key} */
function readKey(text) {
  const [name, statedId, encoded] = partsOf(/^([^+\s]+)\+([^+]+)\+(.+)$/, text);
  const bytes = fromBase64(encoded);
  const id = sha256(joined(utf8(`${name}\n`), bytes)).subarray(0, 4);
  must(bytes.length === 33 && bytes[0] === 1 && hex(id) === statedId);
  return { name, id, publicKey: bytes.subarray(1) };
}

/** @type {(key: Key) => string} */
const fingerprintOf = (key) => hex(sha256(key.publicKey).subarray(0, 16));

/**
 * Other keys may sign a note too, as witnesses do. Their lines need only be well formed.
 * @type {(note: string, key: Key) => string}
 */
function signedText(note, key) {
  const [text, lines] = partsOf(/^((?:.+\n)+)\n((?:.+\n)*.+)\n$/, note);
  const signatures = lines
    .split("\n")
    .map((line) => partsOf(/^\u2014 (\S+) (\S+)$/, line))
    .map(([name, encoded]) => ({ name, bytes: fromBase64(encoded) }))
    .filter(({ name, bytes }) => name === key.name && same(bytes.subarray(0, 4), key.id));
  must(signatures.length);
  must(signatures.every(({ bytes }) => isSigned(key.publicKey, utf8(text), bytes.subarray(4))));
  return text;
}

/** @type {(bundle: Bundle, key: Key) => Checkpoint} */
function readCheckpoint(bundle, key) {
  const text = signedText(bundle.checkpoint, key);
  const [origin, size, root] = partsOf(/^(.+)\n(0|[1-9]\d{0,14})\n(.{43}=)\n$/, text);
  must(origin === key.name && origin.split("/")[1] === bundle.club);
  return { size: Number(size), root: fromBase64(root) };
}

/** @type {(bundle: Bundle, checkpoint: Checkpoint) => Map<number, Uint8Array>} */
function provedLeaves({ format, kind, id, club, leaves }, checkpoint) {
  const holdsAllClubEvents = kind === "league" && format === "tablelog-bundle/1";
  const hashes = new Map();
  const lastNumbers = new Map();
  let lastPosition = 0;
  for (const { leaf, proof } of leaves) {
    const { position, match, number } = leaf;
    const hash = leafHash(utf8(canonical(leaf)));
    must(Number.isInteger(position) && position > lastPosition);
    must(isIncluded(hash, position - 1, checkpoint, proof.map(fromBase64)));
    must(leaf.club === club && (kind === "league" || match === undefined || match === id));
    const isNumbered = match !== undefined || holdsAllClubEvents;
    must(!isNumbered || number === (lastNumbers.get(match) ?? 0) + 1);
    hashes.set(position, hash);
    lastNumbers.set(match, number);
    lastPosition = position;
  }
  must(kind === "league" || lastNumbers.has(id));
  return hashes;
}

/** @type {(bundle: Bundle, key: Key) => void} */
function checkSignature({ signature, ...signed }, key) {
  const [format, digest] = partsOf(/^(.+)\n(.+)\n$/, signedText(signature, key));
  must(format === signed.format && same(fromBase64(digest), sha256(utf8(canonical(signed)))));
}

/** @type {(bundle: Bundle, checkpoint: Checkpoint) => string} */
function statementFor({ kind, format }, { size }) {
  const held = STATEMENTS.get(`${kind} ${format}`);
  return `These are all of ${held} among the first ${size} entries of the club's log.`;
}

/** @type {(seal: Kept, bundle: Bundle, checkpoint: Checkpoint) => void} */
function checkSeal(seal, bundle, checkpoint) {
  const size = seal.count;
  step("older", () => must(size <= checkpoint.size));
  if (size === checkpoint.size) return step("rewritten", () => must(begins(checkpoint.root, seal)));
  const earlier = bundle.earlier.find((entry) => entry?.size === size);
  if (!earlier) throw new NotProved("no-proof");
  step("rewritten", () => {
    const root = fromBase64(earlier.root);
    must(begins(root, seal));
    must(isConsistent({ size, root }, checkpoint, earlier.proof.map(fromBase64)));
  });
}

/** @type {(hash: Uint8Array | undefined, kept: Kept) => boolean} */
const begins = (hash, kept) => !!hash && hex(hash).startsWith(kept.digits);

/** @type {<T>(typed: string | undefined, read: (typed: string) => T) => T | null} */
function ifTyped(typed, read) {
  const unspaced = typed?.replace(/\s/g, "");
  return unspaced ? step("typed", () => read(unspaced)) : null;
}

/**
 * A phone's keyboard may put any of Unicode's dashes in place of a hyphen.
 * @type {(typed: string) => string}
 */
const plain = (typed) => typed.replace(/[-\u2010-\u2015\u2212]/g, "").toLowerCase();

/** @type {(typed: string) => Kept} */
function readSeal(typed) {
  const [count, digits] = partsOf(/^(\d{1,15}):([0-9a-f]{24})$/, plain(typed));
  return { count: Number(count), digits };
}

/** @type {(typed: string) => Kept} */
function readReceipt(typed) {
  if (!typed.endsWith("=")) return readSeal(typed);
  const [count, hash] = partsOf(/^(\d{1,15}):(.{43}=)$/, typed);
  return { count: Number(count), digits: hex(fromBase64(hash)) };
}

/** @type {(typed: string) => string} */
function readFingerprint(typed) {
  if (typed.includes("+")) return fingerprintOf(readKey(typed));
  return partsOf(/^([0-9a-f]{32})$/, plain(typed))[0];
}

const encoder = new TextEncoder();

/** @type {(text: string) => Uint8Array} */
const utf8 = (text) => encoder.encode(text);

/** @type {(bytes: Uint8Array) => string} */
const hex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

/** @type {(digits: string) => string} */
const dashed = (digits) => digits.replace(/.{4}(?=.)/g, "$&-");

/** @type {(text: string) => Uint8Array} */
function fromBase64(text) {
  const characters = atob(text);
  // `atob` forgives spaces, missing padding and stray bits, so one value would have many spellings.
  must(btoa(characters) === text);
  const bytes = new Uint8Array(characters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = characters.charCodeAt(i);
  return bytes;
}
