// Draws a table as a picture, with the device's own fonts, so that any name can be read.
const [WIDTH, MARGIN, TOP, LINE, SCALE] = [540, 22, 124, 38, 2];

function draw({ title, about, head, rows }) {
  const height = TOP + LINE * rows.length + 40;
  const canvas = Object.assign(document.createElement("canvas"), { width: WIDTH * SCALE, height: height * SCALE });
  const pen = canvas.getContext("2d");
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
  pen.scale(SCALE, SCALE);
  band("#fff", 0, height);
  band("#17513f", 0, 90);
  write(title, MARGIN, 34, WIDTH - 2 * MARGIN, "700 26px", "#fff");
  write(about, MARGIN, 67, WIDTH - 2 * MARGIN, "15px", "#f4c95d");
  line(head, TOP - 16, "12px", "#55615b", 400);
  rows.forEach((row, index) => {
    band(/^=?1$/.test(row[0]) ? "#fdf1cf" : index % 2 ? "#f7f5ef" : "#fff", TOP + LINE * index, LINE);
    line(row, TOP + LINE * (index + 0.5), "18px", "#1d2622", 700);
  });
  write("Tablelog", WIDTH - MARGIN, height - 20, 200, "700 13px", "#17513f", "right");
  return canvas.toDataURL();
}

/** A phone's gallery takes a picture that is held down, and plain HTTP has no share sheet. */
export function showPicture(button) {
  const table = JSON.parse(button.dataset.picture);
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const [panel, src] = [make("div", { id: "picture", className: "panel link" }), draw(table)];
  panel.append(
    make("img", { src, alt: table.title }),
    make("p", { textContent: table.hint }),
    make("a", { href: src, download: `${table.title}.png`, className: "button primary", textContent: table.save }),
  );
  document.getElementById("picture")?.remove();
  (button.closest("[data-live]") ?? button.closest(".actions")).after(panel);
  panel.scrollIntoView({ block: "nearest" });
}
