// What htmx needs to behave as plain links do.
"use strict";

// Empty fields stay out of the address.
document.addEventListener("htmx:configRequest", ({ detail }) => {
  for (const [name, value] of [...detail.formData]) if (value === "") detail.formData.delete(name);
});

// Error pages come whole, and a request that got no answer should fail where the reader can see it.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.xhr.status > 400 && detail.xhr.status !== 429) {
    detail.shouldSwap = false;
    location.assign(detail.xhr.responseURL);
  }
});
document.addEventListener("htmx:sendError", ({ detail }) => location.assign(detail.pathInfo.finalRequestPath));
document.addEventListener("htmx:historyCacheMissLoadError", () => location.reload());

// A screen reader and the Tab key start from the new content, unless the control that was used is still there.
document.addEventListener("htmx:afterSettle", () => {
  document.querySelector("#menu:popover-open")?.hidePopover();
  const main = document.getElementById("main");
  if (!main.contains(document.activeElement)) main.focus({ preventScroll: true });
});

// Back and Forward return to the place in the list, not only to its address.
const address = () => `scroll ${location.pathname}${location.search}`;
let shown = address();
const remember = () => sessionStorage.setItem(shown, scrollY);
document.addEventListener("htmx:beforeRequest", remember);
document.addEventListener("htmx:afterSettle", () => (shown = address()));
document.addEventListener("htmx:historyCacheMiss", ({ detail }) => {
  remember();
  detail.xhr.onerror = () => location.reload();
});
document.addEventListener("htmx:historyRestore", () => {
  shown = address();
  const top = Number(sessionStorage.getItem(shown));
  requestAnimationFrame(() => scrollTo(0, top));
});
