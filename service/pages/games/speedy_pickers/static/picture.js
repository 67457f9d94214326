// A player's own cluttered picture, which zooms and takes markers.
import { make, say } from "../../dealt.js";
import { emoji } from "./pieces.js";

const MOST_ZOOM = 3;
const REACH = 70;

export class Picture {
  #svg;
  #world;
  #markers = make("svg:g");
  #items;
  #zoom = 1;
  #window = make("div.window", { tabindex: 0, role: "group", "aria-label": say("picture") });

  constructor({ width, height, items, cloth }, powers, tapped) {
    const drawn = ([name, x, y, degrees, size]) => make("svg:text", { "data-item": name, transform: `translate(${x} ${y}) rotate(${degrees})`, "font-size": size }, emoji(name));
    const [x, y, across, down] = cloth ?? [];
    const turned = powers.includes("upside-down") && `rotate(180 ${width / 2} ${height / 2})`;
    this.#items = items;
    this.#world = make("svg:g", { transform: turned }, items.map(drawn), cloth && make("svg:rect.cloth", { x, y, width: across, height: down, rx: 24 }), this.#markers);
    this.#svg = make("svg:svg", { viewBox: `0 0 ${width} ${height}`, "aria-hidden": "true", onclick: (event) => tapped(this.#itemAt(event)) }, this.#world);
    this.#window.append(this.#svg);
    this.element = make("div.picture", null, this.#window);
    if (powers.includes("stand")) this.element.classList.add("from-afar");
    else this.#letItZoom();
  }

  #itemAt({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.#world.getScreenCTM().inverse());
    const away = (item) => Math.hypot(item[1] - x, item[2] - y);
    const nearest = this.#items.reduce((one, other) => (away(other) < away(one) ? other : one));
    return away(nearest) < REACH ? nearest[0] : null;
  }

  /** `markers` gives the item on which each tile's marker lies. */
  mark(markers, pointedAt) {
    const ring = (spot, tile) => {
      const [, x, y] = this.#items.find(([name]) => name === spot);
      const label = tile && [make("svg:circle.label", { cx: 48, cy: -48, r: 30 }), make("svg:text", { x: 48, y: -48, "font-size": 40 }, emoji(tile))];
      return make(tile ? "svg:g.marker" : "svg:g.pointer", { transform: `translate(${x} ${y})` }, make("svg:circle", { r: 56 }), label);
    };
    this.#markers.replaceChildren(...Object.entries(markers).map(([tile, spot]) => ring(spot, tile)), ...(pointedAt ? [ring(pointedAt)] : []));
  }

  #letItZoom() {
    const frame = this.#window;
    this.zoomInOrOut = () => this.#zoomTo(this.#zoom > 1 ? 1 : 2, frame.clientWidth / 2, frame.clientHeight / 2);
    let spread;
    const pinch = (event) => {
      const [one, other] = event.touches;
      if (!other) return (spread = null);
      event.preventDefault();
      const now = Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);
      const { left, top } = frame.getBoundingClientRect();
      if (spread) this.#zoomTo((this.#zoom * now) / spread, (one.clientX + other.clientX) / 2 - left, (one.clientY + other.clientY) / 2 - top);
      spread = now;
    };
    for (const type of ["touchstart", "touchmove", "touchend"]) frame.addEventListener(type, pinch, { passive: false });
  }

  /** The point that is at x and y in the window stays there. */
  #zoomTo(wanted, x, y) {
    const frame = this.#window;
    const zoom = Math.max(1, Math.min(wanted, MOST_ZOOM));
    const [left, top] = [(frame.scrollLeft + x) * (zoom / this.#zoom) - x, (frame.scrollTop + y) * (zoom / this.#zoom) - y];
    this.#zoom = zoom;
    this.#svg.style.width = this.#svg.style.height = `${100 * zoom}%`;
    frame.scrollTo(left, top);
  }
}
