// Ticks a whole contact sheet at once.
"use strict";
for (const all of document.querySelectorAll("[data-all]")) {
  all.parentElement.hidden = false;
  all.addEventListener("change", () => {
    for (const one of all.form.querySelectorAll("[name=pages]")) one.checked = all.checked;
  });
}
