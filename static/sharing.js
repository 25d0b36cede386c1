// Copying a IIIF address, and dragging it into a viewer.
"use strict";

for (const name of ["DOMContentLoaded", "htmx:afterSettle", "htmx:historyRestore"]) {
  document.addEventListener(name, () => document.querySelectorAll("[data-copy]").forEach((one) => (one.hidden = false)));
}

document.addEventListener("click", async ({ target }) => {
  if (!target.matches("[data-copy]")) return;
  const field = target.previousElementSibling;
  field.select();
  try {
    await navigator.clipboard.writeText(field.value);
    target.textContent = "Copied";
  } catch {
    target.textContent = "Press Ctrl-C"; // Browsers keep the clipboard from pages that are not on https.
  }
  setTimeout(() => (target.textContent = "Copy"), 3000);
});

// A page's link names the current hit's region, so it follows when the reader steps to another.
document.addEventListener("region", ({ detail: { x, y, width, height } }) => {
  const [link, field] = document.querySelector(".sharing").children;
  link.dataset.state = link.dataset.state.replaceAll(/xywh=[\d,]+/g, `xywh=${[x, y, width, height]}`);
  const encoded = btoa(encodeURIComponent(link.dataset.state)).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  const renewed = (address) => address.replace(/iiif-content=[^&]+/, `iiif-content=${encoded}`);
  [link.href, field.value] = [link.href, field.value].map(renewed);
});

// Older viewers read the link's own address; newer ones take a content state as plain text.
document.addEventListener("dragstart", ({ target, dataTransfer }) => {
  if (target.dataset?.state) dataTransfer.setData("text/plain", target.dataset.state);
});
