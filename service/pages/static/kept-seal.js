// @ts-check
// A seal's QR code holds the seal after a #, which no server is sent, so the page fills it in.

const scanned = new URLSearchParams(location.hash.slice(1));
for (const [field, name] of Object.entries({ seal: "since", key: "key", receipt: "receipt" })) {
  const input = document.querySelector(`#dropped input[name="${field}"]`);
  if (input instanceof HTMLInputElement) input.value ||= scanned.get(name) ?? "";
}
