// The page view: deep zoom, stepping through hits, and pairing each line of the text with its place on the scan.
"use strict";
(() => {
  const libraryAddress = document.currentScript.dataset.library;
  const isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;
  const HIT_PIXELS = Math.min(20, innerWidth / 22); // How high a hit must be shown, to be easily read.
  let library, open;

  // OpenSeadragon adds a style that our Content Security Policy refuses, unless it finds this. portal.css has the rule.
  const standIn = document.createElementNS(null, "style"); // Even an empty one of HTML's own would be refused.
  standIn.setAttribute("data-openseadragon-mobile-css", "true");
  document.head.append(standIn);

  const loadLibrary = () =>
    (library ??= new Promise((onload, onerror) =>
      document.head.append(Object.assign(document.createElement("script"), { src: libraryAddress, onload, onerror })),
    ));

  const boxOf = (rect) => ["x", "y", "width", "height"].map((side) => rect[side].baseVal.value);

  /** The scan in OpenSeadragon, measured so that one unit of its viewport is one pixel of the canvas. */
  class Scan {
    constructor(section, { onOpen, onPoint }) {
      this.marks = section.querySelector(".marks");
      const { width, height } = this.marks.viewBox.baseVal;
      this.lines = [...this.marks.querySelectorAll(".line")].map((rect) => [rect.dataset.line, boxOf(rect)]);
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
      this.page = new OpenSeadragon.Rect(0, 0, width, height);
      viewer.canvas.append(this.marks);
      viewer.canvas.setAttribute("role", "application");
      viewer.canvas.setAttribute("aria-label", "The scan. Move with the arrow keys, and zoom with plus and minus.");

      const follow = () => {
        const view = viewer.viewport.getBounds(true);
        this.marks.setAttribute("viewBox", `${view.x} ${view.y} ${view.width} ${view.height}`);
      };
      for (const name of ["viewport-change", "after-resize"]) viewer.addHandler(name, follow);
      viewer.addHandler("open", () => {
        this.isOpen = true;
        onOpen();
        follow();
      });
      const failure = section.querySelector(".failure");
      for (const name of ["open-failed", "tile-load-failed"]) viewer.addHandler(name, () => (failure.hidden = false));
      viewer.addHandler("tile-loaded", () => (failure.hidden = true));
      viewer.addHandler("canvas-key", (event) => (event.preventDefaultAction = /^[rf]$/i.test(event.originalEvent.key)));
      viewer.addHandler("canvas-click", ({ quick, position }) => quick && onPoint(this.lineAt(position)));
      element.addEventListener("pointermove", (event) => {
        if (event.pointerType !== "mouse" || event.buttons) return;
        const { left, top } = element.getBoundingClientRect();
        onPoint(this.lineAt(new OpenSeadragon.Point(event.clientX - left, event.clientY - top)));
      });
      section.querySelector(".zoom").addEventListener("click", ({ target }) => {
        if (target.dataset.zoom === "whole") viewer.viewport.goHome();
        else if (target.dataset.zoom) viewer.viewport.zoomBy(target.dataset.zoom === "in" ? 1.6 : 1 / 1.6).applyConstraints();
      });
    }

    /** Lines of handwriting overlap, so the one whose middle is nearest wins. */
    lineAt(pixel) {
      const point = this.viewer.viewport.pointFromPixel(pixel, true);
      const away = ([, [, y, , height]]) => Math.abs(point.y - y - height / 2);
      const under = this.lines.filter(([, box]) => new OpenSeadragon.Rect(...box).containsPoint(point));
      return under.sort((one, other) => away(one) - away(other))[0]?.[0];
    }

    around(selector) {
      const boxes = [...this.marks.querySelectorAll(selector)].map((rect) => new OpenSeadragon.Rect(...boxOf(rect)));
      return boxes.length && this.isOpen ? [boxes.reduce((all, box) => all.union(box)), boxes[0]] : [];
    }

    /** How much of the page's width may be in view, for writing as high as this box to be read. */
    readableWidth({ width, height }) {
      const paneWidth = this.viewer.viewport.getContainerSize().x;
      return Math.min((paneWidth * Math.min(height, width * 1.5)) / HIT_PIXELS, this.page.width);
    }

    /** Shows the hit large enough to read; or with no hit, the top of the page at full width. */
    showHit(number, immediately) {
      const { viewport } = this.viewer;
      const [all, first] = this.around(`[data-hit="${number}"]`);
      if (!all && this.page.width / this.page.height > viewport.getAspectRatio()) return viewport.goHome(true);
      if (!all) return viewport.fitBounds(new OpenSeadragon.Rect(0, 0, this.page.width, 1), true).applyConstraints(true);
      const readable = this.readableWidth(first);
      const needed = Math.max(all.width, all.height * viewport.getAspectRatio()) * 1.1;
      const isFarApart = needed > readable * 2.5; // As when it runs from the foot of one column to the head of the next.
      viewport.zoomTo(1 / Math.max(readable, isFarApart ? first.width * 1.1 : needed), null, immediately);
      viewport.panTo((isFarApart ? first : all).getCenter(), immediately).applyConstraints(immediately);
    }

    /** Moves only if the line is out of view, or too small to read. */
    showLine(number) {
      const [line] = this.around(`[data-line="${number}"]`);
      if (!line) return;
      const { viewport } = this.viewer;
      const view = viewport.getBounds();
      const centre = line.getCenter();
      const readable = Math.max(this.readableWidth(line), line.width * 1.05);
      const isSmall = view.width > readable * 1.6;
      if (!isSmall && view.containsPoint(centre)) return;
      if (isSmall) viewport.zoomTo(1 / readable);
      const isBeside = isSmall || centre.x < view.x || centre.x > view.x + view.width;
      viewport.panTo(new OpenSeadragon.Point(isBeside ? centre.x : view.getCenter().x, centre.y)).applyConstraints();
    }
  }

  class Desk {
    constructor(element) {
      this.element = element;
      this.hit = Number(element.querySelector("#hit-number")?.textContent ?? 0);
      this.hits = Number([...element.querySelectorAll("mark[data-hit]")].at(-1)?.dataset.hit ?? 0);
      element.addEventListener("click", (event) => this.step(event), { capture: true });
      this.findHitInText();
      this.scrollTo(".names [aria-current]", "nearest");
      document.fonts.ready.then(() => this.findHitInText());
      const section = element.querySelector(".scan");
      if (section) loadLibrary().then(() => this.openScan(section), () => section.classList.add("is-plain"));
    }

    openScan(section) {
      if (!section.isConnected) return;
      this.scan = new Scan(section, {
        onOpen: () => this.scan.showHit(this.hit, true),
        onPoint: (line) => this.activate(line) && this.scrollTo(`span[data-line="${line}"]`, "nearest"),
      });
      // A pointer that only passes over the text must not drag the scan along.
      let resting;
      const point = ({ target }, milliseconds) => {
        const line = target.closest(".line")?.dataset.line;
        this.activate(line);
        clearTimeout(resting);
        resting = setTimeout(() => section.isConnected && this.scan.showLine(line), milliseconds);
      };
      const text = this.element.querySelector(".text");
      text.addEventListener("click", (event) => point(event, 0));
      text.addEventListener("pointermove", (event) => event.pointerType === "mouse" && point(event, 400));
      text.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && clearTimeout(resting));
    }

    findHitInText() {
      this.scrollTo(`mark[data-hit="${this.hit}"]`, "center");
    }

    /** Marks a line in both panes. False if there is nothing new to show. */
    activate(line) {
      if (line === this.line) return false;
      this.line = line;
      this.give("active", `[data-line="${line}"]`);
      return line !== undefined;
    }

    give(name, selector) {
      for (const one of this.element.querySelectorAll(`.${name}`)) one.classList.remove(name);
      for (const one of this.element.querySelectorAll(selector)) one.classList.add(name);
    }

    scrollTo(selector, block) {
      this.element.querySelector(selector)?.scrollIntoView({ block, inline: block });
    }

    /** The links work by themselves; for a hit on the same page, nothing need be fetched. */
    step(event) {
      const link = event.target.closest("#previous-hit, #next-hit");
      if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      event.stopPropagation();
      const wanted = this.hit + (link.id === "next-hit" ? 1 : -1);
      if (wanted < 1 || wanted > this.hits) {
        if (link.href) htmx.ajax("GET", link.href, { source: link, target: "#main", push: "true", headers: { "HX-Boosted": "true" } });
        return;
      }
      this.hit = wanted;
      history.replaceState(history.state, "", this.addressOf(wanted));
      this.element.querySelector("#hit-number").textContent = wanted;
      this.give("current", `[data-hit="${wanted}"]`);
      const [region] = this.scan?.around(`[data-hit="${wanted}"]`) ?? [];
      if (region) this.element.dispatchEvent(new CustomEvent("region", { detail: region, bubbles: true }));
      this.aim("#previous-hit", wanted > 1 ? this.addressOf(wanted - 1) : this.element.dataset.earlier);
      this.aim("#next-hit", wanted < this.hits ? this.addressOf(wanted + 1) : this.element.dataset.later);
      this.findHitInText();
      this.scan?.showHit(wanted, false);
    }

    addressOf(hit) {
      const address = new URL(location);
      address.searchParams.set("hit", hit);
      return address.href;
    }

    aim(selector, address) {
      const link = this.element.querySelector(selector);
      link.ariaDisabled = address ? null : "true";
      if (address) link.href = address;
      else link.removeAttribute("href");
    }
  }

  const refresh = () => {
    const element = document.querySelector(".desk");
    if (open?.element === element) return;
    open?.scan?.viewer.destroy();
    open = element && new Desk(element);
  };
  for (const name of ["htmx:afterSettle", "htmx:historyRestore"]) document.addEventListener(name, () => setTimeout(refresh));
  matchMedia("(orientation: portrait)").addEventListener("change", () => open?.findHitInText());
  refresh();
})();
