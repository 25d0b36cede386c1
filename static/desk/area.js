// Framing an area of the scan: by dragging, by pressing two corners, or with the arrow keys.

const GRIP = 22; // How near to a corner, in pixels of the screen, a drag must begin to take hold of it.
const STEP = 12;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

export class Area {
  constructor(desk) {
    const { scan } = desk;
    const { viewer } = scan;
    Object.assign(this, { desk, scan, viewport: viewer.viewport });
    desk.listen("#draw", "click", () => (this.isOn ? this.end() : this.begin()));
    desk.listen("#area-offer button", "click", () => this.end());
    desk.listen(scan.section, "keydown", (event) => event.target === viewer.canvas && this.onKey(event), { capture: true });

    const on = (name, handler) => viewer.addHandler(name, (event) => this.isOn && handler(event));
    let anchor;
    on("canvas-press", ({ position }) => {
      const held = this.corners().findIndex((one) => this.viewport.pixelFromPoint(one, true).distanceTo(position) < GRIP);
      anchor = held < 0 ? this.pointAt(position) : this.corners()[(held + 2) % 4];
    });
    on("canvas-pinch", () => (anchor = undefined));
    on("canvas-drag", (event) => {
      event.preventDefaultAction = true;
      if (!anchor || this.viewport.pixelFromPoint(anchor, true).distanceTo(event.position) < 6) return;
      this.firstCorner = undefined;
      this.frame(anchor, this.pointAt(event.position));
    });
    for (const name of ["canvas-drag-end", "canvas-double-click"]) on(name, (event) => (event.preventDefaultAction = true));
    on("canvas-click", ({ quick, position }) => {
      if (!quick) return;
      const point = this.pointAt(position);
      this.frame(this.firstCorner ?? point, point);
      this.firstCorner = this.firstCorner ? undefined : point;
    });
  }

  /** There is a frame from the start, around the selected line or in the middle, so that keys can move it. */
  begin() {
    const { desk, scan, viewport } = this;
    if (!scan.isOpen) return;
    const [chosen] = scan.around(".selected, .region");
    desk.lines.unselect();
    this.isOn = true;
    this.shapes = ["shade", "frame", "grips"].map((name) => scan.draw("path", { class: `area-${name}` }));
    const size = viewport.getContainerSize();
    const at = (x, y) => this.pointAt(new OpenSeadragon.Point(size.x * x, size.y * y));
    this.frame(...(chosen ? [chosen.getTopLeft(), chosen.getBottomRight()] : [at(0.25, 0.4), at(0.75, 0.6)]));
    this.showState();
    scan.viewer.canvas.focus();
  }

  end() {
    const hadFocus = document.activeElement.closest(".scan, #area-offer");
    this.isOn = false;
    this.box = this.firstCorner = undefined;
    for (const shape of this.shapes) shape.remove();
    this.desk.offer("#area-offer", undefined);
    this.desk.note({ draw: undefined });
    this.showState();
    if (hadFocus) this.desk.find("#draw").focus();
  }

  showState() {
    this.scan.section.classList.toggle("is-drawing", this.isOn);
    this.scan.viewer.canvas.setAttribute("aria-describedby", this.isOn ? "area-hint" : "");
  }

  pointAt(pixel) {
    return this.viewport.pointFromPixel(pixel, true);
  }

  corners() {
    return ["TopLeft", "TopRight", "BottomRight", "BottomLeft"].map((name) => this.box[`get${name}`]());
  }

  /** Between two opposite corners, and within the page. */
  frame(one, other) {
    const { page } = this.scan;
    const side = (axis, most) => {
      const start = clamp(Math.round(Math.min(one[axis], other[axis])), 0, most - 1);
      return [start, clamp(Math.round(Math.max(one[axis], other[axis])) - start, 1, most - start)];
    };
    const [[x, width], [y, height]] = [side("x", page.width), side("y", page.height)];
    this.box = new OpenSeadragon.Rect(x, y, width, height);
    const outline = `M${x} ${y}h${width}v${height}h${-width}z`;
    const grips = this.corners().map((corner) => `M${corner.x} ${corner.y}h0.01`);
    const paths = [`M0 0H${page.width}V${page.height}H0z${outline}`, outline, grips.join("")];
    this.shapes.forEach((shape, index) => shape.setAttribute("d", paths[index]));
    this.desk.offer("#area-offer", `${[x, y, width, height]}`);
  }

  onKey(event) {
    if (!this.isOn || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === "Enter") return this.desk.find("#area-offer a").click();
    if (!ARROWS[event.key]) return;
    event.preventDefault();
    event.stopPropagation();
    const { box, viewport } = this;
    const { page, rotation } = this.scan;
    const step = viewport.deltaPointsFromPixels(new OpenSeadragon.Point(...ARROWS[event.key]).times(STEP), true);
    if (event.shiftKey) {
      // The corner that is lowest and furthest right on the screen moves, however the page is turned.
      const corner = (index) => this.corners()[(index + 4 - rotation / 90) % 4];
      this.frame(corner(0), corner(2).plus(step));
    } else {
      step.x = clamp(step.x, -box.x, page.width - box.x - box.width);
      step.y = clamp(step.y, -box.y, page.height - box.y - box.height);
      this.frame(box.getTopLeft().plus(step), box.getBottomRight().plus(step));
    }
    if (!this.corners().every((corner) => viewport.getBounds().containsPoint(corner, 1))) viewport.panBy(step, true).applyConstraints(true);
  }
}
