// Copying a link or a reference, and dragging a IIIF address into a viewer.
"use strict";

// A button copies the field or the text before it.
document.addEventListener("click", async ({ target }) => {
  if (!target.matches("[data-copy]")) return;
  const before = target.previousElementSibling;
  if (before.select) before.select();
  else getSelection().selectAllChildren(before);
  target.dataset.name ??= target.textContent;
  let isCopied = true;
  try {
    await navigator.clipboard.writeText(before.value ?? before.textContent);
  } catch {
    isCopied = document.execCommand("copy"); // Browsers keep the clipboard from pages that are not on https.
  }
  target.textContent = target.dataset[isCopied ? "done" : "failed"];
  setTimeout(() => (target.textContent = target.dataset.name), 3000);
});

// Older viewers read the link's own address; newer ones take a content state as plain text.
document.addEventListener("dragstart", ({ target, dataTransfer }) => {
  if (target.dataset?.state) dataTransfer.setData("text/plain", target.dataset.state);
});
