// @ts-check
// Browsers withhold `crypto.subtle` from pages served over plain HTTP, so the maths is written out.
// None of it takes constant time, which is safe only because it never handles a private key.

/** @param {...ArrayLike<number>} parts */
export function joined(...parts) {
  const whole = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    whole.set(part, offset);
    offset += part.length;
  }
  return whole;
}

/** @type {(a: Uint8Array, b: Uint8Array) => boolean} */
export const same = (a, b) => a.length === b.length && a.every((byte, i) => byte === b[i]);

/** @type {(bytes: Uint8Array) => bigint} */
const bigEndian = (bytes) => bytes.reduce((number, byte) => (number << 8n) | BigInt(byte), 0n);

/** @type {(bytes: Uint8Array) => bigint} */
const littleEndian = (bytes) => bigEndian(bytes.slice().reverse());

// SHA-256 and SHA-512 follow FIPS 180-4, and keep its letters.

/** @type {bigint[]} */
const PRIMES = [];
for (let candidate = 2n; PRIMES.length < 80; candidate++) {
  if (PRIMES.every((prime) => candidate % prime)) PRIMES.push(candidate);
}

/** @type {(number: bigint, degree: bigint) => bigint} */
function fractionOfRoot(number, degree) {
  const scaled = number << (64n * degree);
  let root = 0n;
  for (let bit = 1n << 67n; bit; bit >>= 1n) {
    if ((root | bit) ** degree <= scaled) root |= bit;
  }
  return word64(root);
}

const ONES_64 = (1n << 64n) - 1n;

/** @type {(number: bigint) => bigint} */
const word64 = (number) => number & ONES_64;

/** @type {(word: bigint) => number} */
const upperHalf = (word) => Number(word >> 32n);

const START_512 = PRIMES.slice(0, 8).map((prime) => fractionOfRoot(prime, 2n));
const ROUNDS_512 = PRIMES.map((prime) => fractionOfRoot(prime, 3n));
const START_256 = Int32Array.from(START_512, upperHalf);
const ROUNDS_256 = Int32Array.from(ROUNDS_512.slice(0, 64), upperHalf);

/** @type {(message: Uint8Array, blockSize: number) => Uint8Array} */
function padded(message, blockSize) {
  const blocks = Math.ceil((message.length + 1 + blockSize / 8) / blockSize);
  const bytes = new Uint8Array(blocks * blockSize);
  bytes.set(message);
  bytes[message.length] = 0x80;
  for (let i = bytes.length - 1, bits = message.length * 8; bits; i--) {
    bytes[i] = bits % 256;
    bits = Math.floor(bits / 256);
  }
  return bytes;
}

/** @type {(word: number, by: number) => number} */
const turn32 = (word, by) => (word >>> by) | (word << (32 - by));

// Every call shares this, because allocating it would cost more than hashing a node of the tree.
const schedule = new Int32Array(64);

/** @type {(message: Uint8Array) => Uint8Array} */
export function sha256(message) {
  const bytes = padded(message, 64);
  const state = START_256.slice();
  const w = schedule;
  for (let at = 0; at < bytes.length; ) {
    for (let t = 0; t < 16; t++, at += 4) {
      w[t] = (bytes[at] << 24) | (bytes[at + 1] << 16) | (bytes[at + 2] << 8) | bytes[at + 3];
    }
    for (let t = 16; t < 64; t++) {
      const s0 = turn32(w[t - 15], 7) ^ turn32(w[t - 15], 18) ^ (w[t - 15] >>> 3);
      const s1 = turn32(w[t - 2], 17) ^ turn32(w[t - 2], 19) ^ (w[t - 2] >>> 10);
      w[t] = w[t - 16] + s0 + w[t - 7] + s1;
    }
    let { 0: a, 1: b, 2: c, 3: d, 4: e, 5: f, 6: g, 7: h } = state;
    for (let t = 0; t < 64; t++) {
      const s0 = turn32(a, 2) ^ turn32(a, 13) ^ turn32(a, 22);
      const s1 = turn32(e, 6) ^ turn32(e, 11) ^ turn32(e, 25);
      const t1 = (h + s1 + ((e & f) ^ (~e & g)) + ROUNDS_256[t] + w[t]) | 0;
      const t2 = (s0 + ((a & b) ^ (a & c) ^ (b & c))) | 0;
      h = g;
      g = f;
      f = e;
      e = (d + t1) | 0;
      d = c;
      c = b;
      b = a;
      a = (t1 + t2) | 0;
    }
    [a, b, c, d, e, f, g, h].forEach((word, i) => (state[i] += word));
  }
  const digest = new Uint8Array(32);
  for (let i = 0; i < 32; i++) digest[i] = state[i >> 2] >>> (24 - 8 * (i % 4));
  return digest;
}

/** @type {(word: bigint, by: bigint) => bigint} */
const turn64 = (word, by) => word64((word >> by) | (word << (64n - by)));

/**
 * BigInt is slow, but only a signature's few lines are ever hashed with this.
 * @type {(message: Uint8Array) => Uint8Array}
 */
export function sha512(message) {
  const bytes = padded(message, 128);
  let state = START_512;
  for (let at = 0; at < bytes.length; ) {
    /** @type {bigint[]} */
    const w = [];
    for (let t = 0; t < 16; t++, at += 8) w[t] = bigEndian(bytes.subarray(at, at + 8));
    for (let t = 16; t < 80; t++) {
      const s0 = turn64(w[t - 15], 1n) ^ turn64(w[t - 15], 8n) ^ (w[t - 15] >> 7n);
      const s1 = turn64(w[t - 2], 19n) ^ turn64(w[t - 2], 61n) ^ (w[t - 2] >> 6n);
      w[t] = word64(w[t - 16] + s0 + w[t - 7] + s1);
    }
    let [a, b, c, d, e, f, g, h] = state;
    for (let t = 0; t < 80; t++) {
      const s0 = turn64(a, 28n) ^ turn64(a, 34n) ^ turn64(a, 39n);
      const s1 = turn64(e, 14n) ^ turn64(e, 18n) ^ turn64(e, 41n);
      const t1 = h + s1 + ((e & f) ^ (~e & g)) + ROUNDS_512[t] + w[t];
      const t2 = s0 + ((a & b) ^ (a & c) ^ (b & c));
      [a, b, c, d, e, f, g, h] = [word64(t1 + t2), a, b, c, word64(d + t1), e, f, g];
    }
    state = [a, b, c, d, e, f, g, h].map((word, i) => word64(state[i] + word));
  }
  const digest = new Uint8Array(64);
  for (let i = 0; i < 64; i++) {
    digest[i] = Number((state[i >> 3] >> BigInt(56 - 8 * (i % 8))) & 255n);
  }
  return digest;
}

// Ed25519 follows RFC 8032, section 5.1, and keeps its letters.

/** @typedef {[x: bigint, y: bigint, z: bigint, t: bigint]} Point */

const FIELD = 2n ** 255n - 19n;
const ORDER = 2n ** 252n + 27742317777372353535851937790883648493n;

/** @type {(number: bigint) => bigint} */
const reduced = (number) => ((number % FIELD) + FIELD) % FIELD;

/** @type {(base: bigint, exponent: bigint) => bigint} */
function power(base, exponent) {
  let result = 1n;
  for (; exponent; exponent >>= 1n, base = reduced(base * base)) {
    if (exponent & 1n) result = reduced(result * base);
  }
  return result;
}

/** @type {(above: bigint, below: bigint) => bigint} */
const divided = (above, below) => reduced(above * power(below, FIELD - 2n));

const CURVE_D = divided(-121665n, 121666n);
const ROOT_OF_MINUS_ONE = power(2n, (FIELD - 1n) / 4n);
const BASE = /** @type {Point} */ (decodedPoint(divided(4n, 5n)));

/** @type {(encoded: bigint) => Point | null} */
function decodedPoint(encoded) {
  const sign = encoded >> 255n;
  const y = encoded - (sign << 255n);
  const square = divided(y * y - 1n, CURVE_D * y * y + 1n);
  let x = power(square, (FIELD + 3n) / 8n);
  if (reduced(x * x) !== square) x = reduced(x * ROOT_OF_MINUS_ONE);
  if (reduced(x * x) !== square || y >= FIELD || (sign && !x)) return null;
  if ((x & 1n) !== sign) x = FIELD - x;
  return [x, y, 1n, reduced(x * y)];
}

/** @type {(point: Point) => bigint} */
const encodedPoint = ([x, y, z]) => divided(y, z) | ((divided(x, z) & 1n) << 255n);

/** @type {(first: Point, second: Point) => Point} */
function sum([x1, y1, z1, t1], [x2, y2, z2, t2]) {
  const a = (y1 - x1) * (y2 - x2);
  const b = (y1 + x1) * (y2 + x2);
  const c = reduced(2n * t1 * t2 * CURVE_D);
  const d = 2n * z1 * z2;
  const [e, f, g, h] = [b - a, d - c, d + c, b + a];
  return [reduced(e * f), reduced(g * h), reduced(f * g), reduced(e * h)];
}

/** @type {(scalar: bigint, point: Point) => Point} */
function multiple(scalar, point) {
  /** @type {Point} */
  let result = [0n, 1n, 1n, 0n];
  for (; scalar; scalar >>= 1n, point = sum(point, point)) {
    if (scalar & 1n) result = sum(result, point);
  }
  return result;
}

/** @type {(publicKey: Uint8Array, message: Uint8Array, signature: Uint8Array) => boolean} */
export function isSigned(publicKey, message, signature) {
  if (publicKey.length !== 32 || signature.length !== 64) return false;
  const a = decodedPoint(littleEndian(publicKey));
  const r = decodedPoint(littleEndian(signature.subarray(0, 32)));
  const s = littleEndian(signature.subarray(32));
  if (!a || !r || s >= ORDER) return false;
  const k = littleEndian(sha512(joined(signature.subarray(0, 32), publicKey, message))) % ORDER;
  return encodedPoint(multiple(s, BASE)) === encodedPoint(sum(r, multiple(k, a)));
}

// The Merkle tree follows RFC 6962, section 2.1. Each check retraces the recursion that made the
// proof, from the root down, so it takes the proof's hashes from the end.

/** @typedef {{ size: number, root: Uint8Array }} Tree */

/** @type {(leaf: Uint8Array) => Uint8Array} */
export const leafHash = (leaf) => sha256(joined([0], leaf));

/** @type {(left: Uint8Array, right: Uint8Array) => Uint8Array} */
const nodeHash = (left, right) => sha256(joined([1], left, right));

/** @type {(hash: Uint8Array) => boolean} */
const isHash = (hash) => hash.length === 32;

/**
 * A shift would be wrong here, because JavaScript shifts only 32 bits.
 * @type {(size: number) => number}
 */
function sizeOfLeft(size) {
  let left = 1;
  while (left * 2 < size) left *= 2;
  return left;
}

/** @type {(hash: Uint8Array, index: number, tree: Tree, proof: Uint8Array[]) => boolean} */
export function isIncluded(hash, index, tree, proof) {
  if (!(index >= 0 && index < tree.size && [hash, ...proof].every(isHash))) return false;
  const unused = [...proof];

  /** @type {(index: number, size: number) => Uint8Array | undefined} */
  function rootOf(index, size) {
    if (size === 1) return hash;
    const left = sizeOfLeft(size);
    const sibling = unused.pop();
    if (!sibling) return;
    const below = index < left ? rootOf(index, left) : rootOf(index - left, size - left);
    return below && (index < left ? nodeHash(below, sibling) : nodeHash(sibling, below));
  }

  const root = rootOf(index, tree.size);
  return !!root && !unused.length && same(root, tree.root);
}

/** @type {(older: Tree, newer: Tree, proof: Uint8Array[]) => boolean} */
export function isConsistent(older, newer, proof) {
  if (!(older.size > 0 && older.size <= newer.size && proof.every(isHash))) return false;
  const unused = [...proof];

  /** @type {(kept: number, size: number) => [older: Uint8Array, newer: Uint8Array] | undefined} */
  function rootsOf(kept, size) {
    if (kept === size) {
      // A proof leaves out the root of the older tree, which its reader already has.
      const shared = kept === older.size ? older.root : unused.pop();
      return shared && [shared, shared];
    }
    const left = sizeOfLeft(size);
    const sibling = unused.pop();
    if (!sibling) return;
    if (kept <= left) {
      const below = rootsOf(kept, left);
      return below && [below[0], nodeHash(below[1], sibling)];
    }
    const below = rootsOf(kept - left, size - left);
    return below && [nodeHash(sibling, below[0]), nodeHash(sibling, below[1])];
  }

  const roots = rootsOf(older.size, newer.size);
  return !!roots && !unused.length && same(roots[0], older.root) && same(roots[1], newer.root);
}
