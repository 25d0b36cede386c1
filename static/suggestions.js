// Completes the last word in the search box, through the browser's own list of suggestions.
"use strict";

{
  let timer, request;
  document.addEventListener("input", ({ target, inputType }) => {
    if (!target.list?.dataset.suggestions) return;
    clearTimeout(timer);
    request?.abort();
    if (!inputType || inputType === "insertReplacementText") return; // A suggestion was chosen.
    timer = setTimeout(async () => {
      request = new AbortController();
      const asked = new URLSearchParams(new FormData(target.form));
      try {
        const response = await fetch(`${target.list.dataset.suggestions}?${asked}`, { signal: request.signal });
        const { suggestions = [] } = await response.json();
        target.list.replaceChildren(...suggestions.map(({ text }) => new Option("", text)));
      } catch {
        // Typing goes on without them.
      }
    }, 150);
  });
}
