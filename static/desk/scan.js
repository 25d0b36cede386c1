// The scan in OpenSeadragon, measured so that one unit of its viewport is one pixel of the canvas.

const isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;
const HIT_PIXELS = Math.min(20, innerWidth / 22); // How high a hit must be shown, to be easily read.
let library;

// OpenSeadragon adds a style that our Content Security Policy refuses, unless it finds this. desk.css has the rule.
const standIn = document.createElementNS(null, "style"); // Even an empty one of HTML's own would be refused.
standIn.setAttribute("data-openseadragon-mobile-css", "true");
document.head.append(standIn);

export const loadLibrary = (src) =>
  (library ??= new Promise((onload, onerror) =>
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror })),
  ));

const boxOf = (rect) => new OpenSeadragon.Rect(...["x", "y", "width", "height"].map((side) => rect[side].baseVal.value));

export class Scan {
  constructor(desk, section) {
    this.section = section;
    const svg = section.querySelector(".marks");
    const { width, height } = svg.viewBox.baseVal;
    this.page = new OpenSeadragon.Rect(0, 0, width, height);
    this.marks = svg.firstElementChild;
    this.lines = [...svg.querySelectorAll(".line")].map((rect) => [rect.dataset.line, boxOf(rect)]);
    const element = Object.assign(document.createElement("div"), { className: "deep" });
    section.prepend(element);
    const viewer = (this.viewer = OpenSeadragon({
      element,
      drawer: "canvas", // WebGL cannot draw other archives' images unless they allow it.
      tileSources: { tileSource: JSON.parse(section.querySelector("#tile-source").textContent), width },
      showNavigationControl: false,
      maxZoomPixelRatio: 3,
      visibilityRatio: 1,
      minZoomImageRatio: 1,
      animationTime: isCalm ? 0 : 0.6,
      gestureSettingsMouse: { clickToZoom: false, dblClickToZoom: true },
    }));
    const { viewport } = viewer;
    svg.removeAttribute("viewBox");
    viewer.canvas.append(svg);
    viewer.canvas.setAttribute("role", "application");
    viewer.canvas.setAttribute("aria-label", section.dataset.label);

    viewer.addHandler("open", () => (this.isOpen = true));
    for (const name of ["open", "viewport-change", "after-resize"]) viewer.addHandler(name, () => this.follow());
    // A pane that changes size, as in full screen, goes on showing the same width of the page.
    viewer.addHandler("resize", () => {
      const [centre, zoom] = [viewport.getCenter(), viewport.getZoom()];
      if (this.isOpen) queueMicrotask(() => this.show(centre, 1 / zoom, true));
    });
    const failure = section.querySelector(".failure");
    for (const name of ["open-failed", "tile-load-failed"]) viewer.addHandler(name, () => (failure.hidden = false));
    viewer.addHandler("tile-loaded", () => (failure.hidden = true));
    // The letters are our shortcuts, not OpenSeadragon's.
    viewer.addHandler("canvas-key", (event) => (event.preventDefaultAction ||= /^\p{L}$/u.test(event.originalEvent.key)));
    viewer.addHandler("canvas-click", ({ quick, position }) => {
      if (!quick || desk.area.isOn) return;
      const line = this.lineAt(position);
      if (line === undefined) desk.lines.unselect();
      else desk.lines.select(line, { isOnScan: true });
    });
    desk.listen(element, "pointermove", (event) => {
      if (event.pointerType !== "mouse" || event.buttons || desk.area.isOn) return;
      const { left, top } = element.getBoundingClientRect();
      const line = this.lineAt(new OpenSeadragon.Point(event.clientX - left, event.clientY - top));
      if (desk.lines.pointAt(line)) desk.scrollTo(`span[data-line="${line}"]`, "nearest");
    });
    desk.listen("#zoom-in", "click", () => viewport.zoomBy(1.6).applyConstraints());
    desk.listen("#zoom-out", "click", () => viewport.zoomBy(1 / 1.6).applyConstraints());
    desk.listen("#zoom-whole", "click", () => viewport.goHome());
  }

  /** Lays the marks on the scan, however it is moved, zoomed and turned. */
  follow() {
    const pixel = (x, y) => this.viewer.viewport.pixelFromPoint(new OpenSeadragon.Point(x, y), true);
    const origin = pixel(0, 0);
    const [across, down] = [pixel(1, 0).minus(origin), pixel(0, 1).minus(origin)];
    this.marks.setAttribute("transform", `matrix(${[across.x, across.y, down.x, down.y, origin.x, origin.y]})`);
  }

  /** Adds a shape to the marks. */
  draw(name, attributes, parent = this.marks) {
    const shape = parent.appendChild(document.createElementNS(parent.namespaceURI, name));
    for (const [attribute, value] of Object.entries(attributes)) shape.setAttribute(attribute, value);
    return shape;
  }

  get rotation() {
    return this.viewer.viewport.getRotation();
  }

  /** A box's sides as they lie on the screen. */
  turned({ width, height }) {
    return this.rotation % 180 ? { width: height, height: width } : { width, height };
  }

  /** Lines of handwriting overlap, so the one whose middle is nearest wins. */
  lineAt(pixel) {
    const point = this.viewer.viewport.pointFromPixel(pixel, true);
    const away = ([, box]) => Math.abs(point.y - box.getCenter().y);
    return this.lines.filter(([, box]) => box.containsPoint(point)).sort((one, other) => away(one) - away(other))[0]?.[0];
  }

  around(selector) {
    const boxes = [...this.marks.querySelectorAll(selector)].map(boxOf);
    return boxes.length && this.isOpen ? [boxes.reduce((all, box) => all.union(box)), boxes[0]] : [];
  }

  /** How wide the view may be, for writing as high as this box to be read. */
  readableWidth({ width, height }) {
    const paneWidth = this.viewer.viewport.getContainerSize().x;
    return Math.min((paneWidth * Math.min(height, width * 1.5)) / HIT_PIXELS, this.turned(this.page).width);
  }

  /** How wide the view must be to hold this box. */
  neededWidth(box) {
    const { width, height } = this.turned(box);
    return Math.max(width, height * this.viewer.viewport.getAspectRatio()) * 1.1;
  }

  show(centre, width, immediately) {
    this.viewer.viewport.zoomTo(1 / width, null, immediately).panTo(centre, immediately).applyConstraints(immediately);
    this.follow();
  }

  /** The top of the page, at full width. */
  showTop() {
    const { width, height } = this.turned(this.page);
    const above = (height - width / this.viewer.viewport.getAspectRatio()) / 2;
    this.show(this.page.getCenter().plus(new OpenSeadragon.Point(0, -Math.max(above, 0)).rotate(-this.rotation)), width, true);
  }

  showWhole(selector) {
    const [box] = this.around(selector);
    if (!box) return this.showTop();
    this.show(box.getCenter(), Math.max(this.neededWidth(box) * 1.1, this.readableWidth(box) / 2), true);
  }

  /** Shows the hit large enough to read. */
  showHit(number, immediately) {
    const [all, first] = this.around(`[data-hit="${number}"]`);
    if (!all) return this.showTop();
    const readable = this.readableWidth(first);
    // Its parts may lie far apart, as when it runs from the foot of one column to the head of the next.
    const shown = this.neededWidth(all) > readable * 2.5 ? first : all;
    this.show(shown.getCenter(), Math.max(readable, this.neededWidth(shown)), immediately);
  }

  /** Moves only if the line is out of view, or too small to read. */
  showLine(number) {
    const [line] = this.around(`[data-line="${number}"]`);
    if (!line) return;
    const { viewport } = this.viewer;
    const view = viewport.getBoundsNoRotate();
    const readable = Math.max(this.readableWidth(line), this.neededWidth(line));
    if (view.width > readable * 1.6) return this.show(line.getCenter(), readable, false);
    const away = line.getCenter().minus(view.getCenter()).rotate(this.rotation);
    const isBeside = Math.abs(away.x) > view.width / 2;
    if (!isBeside && Math.abs(away.y) < view.height * 0.35) return; // Lower down, the buttons may hide it.
    const move = new OpenSeadragon.Point(isBeside ? away.x : 0, away.y).rotate(-this.rotation);
    this.show(view.getCenter().plus(move), view.width, false);
  }
}
