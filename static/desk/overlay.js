// The transcription laid over the scan, each line in its own box.

const ruler = document.createElement("canvas").getContext("2d");
const textOf = (span) => [...span.childNodes].map((node) => (node.localName === "noscript" ? "" : node.textContent)).join("");
const median = (numbers) => numbers.sort((one, other) => one - other)[numbers.length >> 1];

export class Overlay {
  constructor(desk) {
    this.desk = desk;
    this.shapes = [];
  }

  /** Says whether there is one to be seen. */
  show(isOn) {
    const { scan } = this.desk;
    const wanted = isOn && scan.lines.length ? scan.rotation : undefined;
    if (wanted !== this.rotation) {
      this.rotation = wanted;
      for (const shape of this.shapes.splice(0)) shape.remove();
      if (wanted !== undefined) this.draw(scan);
    }
    return wanted !== undefined;
  }

  draw(scan) {
    const veil = scan.draw("rect", { class: "veil", width: scan.page.width, height: scan.page.height });
    scan.marks.prepend(veil);
    const group = scan.draw("g", { class: "laid-over" });
    this.shapes = [veil, group];
    const texts = new Map(this.desk.lines.all.map((span) => [span.dataset.line, textOf(span)]));
    ruler.font = `100px ${getComputedStyle(group).fontFamily}`;
    const lines = scan.lines.map(([line, box]) => fitted(texts.get(line), box));
    // The box of a slanted or flourished line is far higher than its writing, and letters that high would collide.
    keepApart(lines.filter(({ isUpright }) => !isUpright));
    const most = 1.4 * median(lines.map(({ size }) => size));
    for (const { text, box, length, natural, isUpright, size: fitting } of lines) {
      const size = Math.min(fitting, most);
      let angle = isUpright ? 270 : 0;
      if ((angle + scan.rotation) % 360 === 180) angle += 180;
      const { x, y } = box.getCenter();
      const gaps = text.split(" ").length - 1;
      const spacing = gaps && Math.min((length - natural * size) / gaps, size * 1.5);
      const transform = `translate(${x} ${y}) rotate(${angle})`;
      scan.draw("text", { transform, "font-size": size, "word-spacing": spacing }, group).textContent = text;
    }
  }
}

/** No line's type is larger than the distance to the lines above and below it. */
function keepApart(lines) {
  const middle = ({ box }) => box.y + box.height / 2;
  lines.sort((one, other) => middle(one) - middle(other));
  const rooms = lines.map(({ size }) => size);
  lines.forEach((line, above) => {
    for (let below = above + 1; below < lines.length && middle(lines[below]) - middle(line) < line.box.height; below++) {
      const [one, other] = [line.box, lines[below].box];
      const shared = Math.min(one.x + one.width, other.x + other.width) - Math.max(one.x, other.x);
      if (shared < Math.max(one.width, other.width) / 4) continue; // Beside it, or a mere insertion.
      for (const index of [above, below]) rooms[index] = Math.min(rooms[index], middle(lines[below]) - middle(line));
    }
  });
  lines.forEach((line, index) => (line.size = Math.max(rooms[index], line.size / 2)));
}

/** The largest type in which a line fits its box. A box that stands on end holds writing that does. */
function fitted(text, box) {
  const isUpright = text.length > 3 && box.height > 2 * box.width;
  const [length, height] = isUpright ? [box.height, box.width] : [box.width, box.height];
  const natural = ruler.measureText(text).width / 100;
  return { text, box, length, natural, isUpright, size: Math.min(height * 0.9, length / natural) };
}
