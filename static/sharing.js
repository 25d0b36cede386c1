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

// Older viewers read the link's own address; newer ones take a content state as plain text.
document.addEventListener("dragstart", ({ target, dataTransfer }) => {
  if (target.dataset?.state) dataTransfer.setData("text/plain", target.dataset.state);
});
