// Draws a table or some awards as a picture, with the device's own fonts, so that any name can be read.
const [WIDTH, MARGIN, LINE, SCALE] = [540, 22, 38, 2];
const ROOM = WIDTH - 2 * MARGIN;

/** Returns the height that it took. */
function paint(pen, { title, about, head, rows = [], blocks = [] }) {
  const { fontFamily } = getComputedStyle(document.body);
  const band = (colour, y, tall) => Object.assign(pen, { fillStyle: colour }).fillRect(0, y, WIDTH, tall);
  const write = (text, x, y, room, font, fillStyle, textAlign = "left") => {
    Object.assign(pen, { font: `${font} ${fontFamily}`, fillStyle, textAlign, textBaseline: "middle" });
    const letters = [...String(text)];
    while (letters.length > 2 && pen.measureText(letters.join("")).width > room) letters.splice(-2, 2, "…");
    pen.fillText(letters.join(""), x, y);
  };
  const line = ([rank, name, ...figures], y, size, colour, weight) => {
    write(rank, MARGIN + 32, y, 50, size, colour, "right");
    write(name, MARGIN + 46, y, WIDTH - 2 * MARGIN - 46 - 76 * figures.length, `${weight} ${size}`, colour);
    figures.forEach((figure, index) => write(figure, WIDTH - MARGIN - 76 * (figures.length - 1 - index), y, 74, index ? size : `${weight} ${size}`, colour, "right"));
  };
  const wrapped = (text, font) => {
    pen.font = `${font} ${fontFamily}`;
    const fits = (part) => pen.measureText(part).width <= ROOM;
    const lines = [""];
    for (const word of text.match(/\S+\s*/g).flatMap((one) => (fits(one) ? [one] : [...one]))) {
      lines.push(...(fits(lines[lines.length - 1] + word) ? [lines.pop() + word] : [word]));
    }
    return lines;
  };
  let top = 0;
  const block = (ground, texts) => {
    const lines = texts.filter(([text]) => text).flatMap(([text, size, weight, colour]) => wrapped(text, `${weight} ${size}px`).map((part) => [part, size, weight, colour]));
    band(ground, top, lines.reduce((sum, [, size]) => sum + 1.45 * size, 28));
    top += 14;
    for (const [part, size, weight, colour] of lines) {
      write(part, MARGIN, top + 0.725 * size, WIDTH, `${weight} ${size}px`, colour);
      top += 1.45 * size;
    }
    top += 14;
  };
  band("#fff", 0, pen.canvas.height);
  block("#17513f", [[title, 26, 700, "#fff"], [about, 15, 400, "#f4c95d"]]);
  blocks.forEach(([label, headline, figure, note], index) => {
    block(index ? (index % 2 ? "#fff" : "#f7f5ef") : "#fdf1cf", [[label, 14, 700, "#17513f"], [headline, 24, 700, "#1d2622"], [figure, 16, 400, "#1d2622"], [note, 12, 400, "#55615b"]]);
  });
  if (head) line(head, (top += 34) - 16, "12px", "#55615b", 400);
  rows.forEach((row, index) => {
    band(/^=?1$/.test(row[0]) ? "#fdf1cf" : index % 2 ? "#f7f5ef" : "#fff", top, LINE);
    line(row, (top += LINE) - LINE / 2, "18px", "#1d2622", 700);
  });
  write("Tablelog", WIDTH - MARGIN, top + 20, 200, "700 13px", "#17513f", "right");
  return top + 40;
}

function draw(what) {
  const canvas = document.createElement("canvas");
  const pen = canvas.getContext("2d");
  Object.assign(canvas, { height: paint(pen, what) * SCALE, width: WIDTH * SCALE });
  pen.scale(SCALE, SCALE);
  paint(pen, what);
  return canvas.toDataURL();
}

/** A phone's gallery takes a picture that is held down, and plain HTTP has no share sheet. */
export function showPicture(button) {
  const table = JSON.parse(button.dataset.picture);
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const [panel, src] = [make("div", { id: "picture", className: "panel link" }), draw(table)];
  panel.append(
    make("a", { href: src, download: `${table.title}.png`, className: "button primary", textContent: table.save }),
    make("p", { textContent: table.hint }),
    make("img", { src, alt: table.title }),
  );
  document.getElementById("picture")?.remove();
  (button.closest("[data-live]") ?? button.closest(".actions")).after(panel);
  panel.scrollIntoView({ block: "nearest" });
}
