// Fetches the page view's scripts when one is opened, so that no other page carries them.
"use strict";
(() => {
  const { library } = document.currentScript.dataset;
  let shown, desk;

  const refresh = async () => {
    const element = document.querySelector(".desk");
    if (element === shown) return;
    shown = element;
    desk?.close(Boolean(element));
    desk = null;
    if (!element) return;
    try {
      // The page names them, as their addresses change with their content.
      const parts = Object.assign({}, ...(await Promise.all(element.dataset.modules.split(" ").map((one) => import(one)))));
      if (element === shown) desk = new parts.Desk(element, parts, library);
    } catch (error) {
      element.querySelector(".scan")?.classList.add("is-plain");
      if (element.isConnected) console.error(error);
    }
  };
  for (const name of ["htmx:afterSettle", "htmx:historyRestore"]) document.addEventListener(name, () => setTimeout(refresh));
  refresh();
})();
