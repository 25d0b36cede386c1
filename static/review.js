// The editor of masks, and of a form's fields. The form holds the box; dragging on the scan only fills it in.
"use strict";
(() => {
  const words = document.getElementById("words");
  document.addEventListener("selectionchange", () => {
    const selection = getSelection();
    const isInText = document.querySelector(".review .transcription")?.contains(selection.anchorNode);
    if (isInText && !selection.isCollapsed) words.value = selection.toString().replace(/\s+/g, " ").trim();
  });

  const form = document.getElementById("box");
  if (!form) return;
  const SIDES = ["x", "y", "width", "height"];
  const [pane, sheet, svg, pending, handle, drawing] = [".pane", ".sheet", ".sheet svg", ".pending", ".handle", "[data-draw]"].map(
    (selector) => document.querySelector(selector),
  );
  const field = (name) => form.elements[name];
  const box = () => SIDES.map((side) => Number(field(side).value));

  const show = () => {
    const [x, y, width, height] = box();
    SIDES.forEach((side, n) => pending.setAttribute(side, Math.max(box()[n], 0)));
    handle.setAttribute("cx", x + width);
    handle.setAttribute("cy", y + height);
    sheet.classList.toggle("has-box", width > 0 && height > 0);
    const title = document.getElementById("box-title");
    title.textContent = field("mask").value ? title.dataset.moving : title.dataset.drawing;
    form.classList.toggle("is-moving", Boolean(field("mask").value));
  };
  const setBox = (sides) => {
    SIDES.forEach((side, n) => (field(side).value = Math.max(Math.round(sides[n]), 0)));
    show();
  };
  const choose = (rect) => {
    for (const name of ["mask", "area"]) field(name).value = rect?.dataset[name] ?? "";
    if (rect) setBox(SIDES.map((side) => rect[side].baseVal.value));
  };
  const setDrawing = (isOn) => (drawing.ariaPressed = sheet.classList.toggle("is-drawing", isOn));
  form.addEventListener("input", show);
  form.addEventListener("reset", () => {
    choose(null);
    setDrawing(false);
    setTimeout(show);
  });
  drawing.addEventListener("click", () => setDrawing());

  const pointOf = (event) => new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
  svg.addEventListener("pointerdown", (down) => {
    if (down.button || (down.pointerType === "touch" && drawing.ariaPressed !== "true")) return;
    const { target } = down;
    if (target !== pending && target !== handle) choose(target.matches(".mask") ? target : null);
    const [start, [x, y, width, height]] = [pointOf(down), box()];
    const corner = target === handle ? { x, y } : start;
    svg.setPointerCapture(down.pointerId);
    svg.onpointermove = (event) => {
      const now = pointOf(event);
      if (target.matches(".mask, .pending")) return setBox([x + now.x - start.x, y + now.y - start.y, width, height]);
      const [left, top] = [Math.max(Math.min(corner.x, now.x), 0), Math.max(Math.min(corner.y, now.y), 0)];
      setBox([left, top, Math.max(corner.x, now.x) - left, Math.max(corner.y, now.y) - top]);
    };
    svg.onlostpointercapture = () => {
      svg.onpointermove = null;
      form.scrollIntoView({ block: "nearest" });
    };
  });

  for (const item of document.querySelectorAll(".masks li")) {
    const rects = [...svg.querySelectorAll(`[data-mask="${item.dataset.mask}"]`)];
    const light = (isOn) => rects.forEach((rect) => rect.classList.toggle("active", isOn));
    for (const name of ["pointerenter", "focusin"]) item.addEventListener(name, () => light(true));
    for (const name of ["pointerleave", "focusout"]) item.addEventListener(name, () => light(false));
    item.addEventListener("click", ({ target }) => {
      const rect = rects[target.dataset.move ?? 0];
      rect?.scrollIntoView({ block: "center", inline: "center" });
      if (!target.dataset.move) return;
      choose(rect);
      setDrawing(true);
      field("x").focus();
    });
  }

  // Saving loads the page again, and the scan must stay where it was.
  const memory = `view ${location.pathname}`;
  let zoom = 1;
  const view = (wanted, left, top) => {
    zoom = Math.min(Math.max(wanted, 1), 8);
    sheet.style.width = `${zoom * 100}%`;
    pane.scrollTo(left * sheet.offsetWidth - pane.clientWidth / 2, top * sheet.offsetHeight - pane.clientHeight / 2);
  };
  const centre = () => [
    (pane.scrollLeft + pane.clientWidth / 2) / sheet.offsetWidth,
    (pane.scrollTop + pane.clientHeight / 2) / sheet.offsetHeight,
  ];
  for (const button of document.querySelectorAll("[data-zoom]"))
    button.addEventListener("click", () => view(zoom * button.dataset.zoom, ...centre()));
  addEventListener("pagehide", () => sessionStorage.setItem(memory, JSON.stringify([zoom, ...centre()])));
  if (sessionStorage.getItem(memory)) view(...JSON.parse(sessionStorage.getItem(memory)));
  else svg.querySelector(".mask")?.scrollIntoView({ block: "center" });
})();
