// The keys of the line editor. Without them, its buttons do the same.
(() => {
  const field = () => document.getElementById("line-text");
  const go = (way) => field().form.querySelector(`[name=go][value=${way}]:enabled`);
  let isSent = false;
  const isUnsaved = () =>
    field() && !isSent && (field().value !== field().defaultValue || field().hasAttribute("aria-invalid"));

  const begin = () => {
    isSent = false;
    field()?.focus();
    field()?.setSelectionRange(field().value.length, field().value.length);
  };
  begin();
  document.addEventListener("htmx:afterSwap", begin);

  document.addEventListener("keydown", (event) => {
    if (event.target !== field() || event.isComposing) return;
    if (event.key === "Escape") field().value = field().form.elements.offered.value;
    if (event.key !== "Enter") return;
    event.preventDefault();
    (event.shiftKey ? go("previous") : (go("next") ?? go("stay")))?.click();
  });

  document.addEventListener("click", ({ target }) => {
    if (!target.dataset.letter) return;
    field().setRangeText(target.dataset.letter, field().selectionStart, field().selectionEnd, "end");
    field().focus();
  });

  // Choosing another line saves this one first, as Enter does.
  document.addEventListener(
    "click",
    (event) => {
      const link = event.target.closest(".around a");
      if (!link || !isUnsaved() || !go("next")) return;
      event.preventDefault();
      event.stopPropagation();
      const button = Object.assign(document.createElement("button"), { name: "go", hidden: true });
      button.value = new URL(link.href).searchParams.get("line");
      field().form.append(button);
      button.click();
    },
    true,
  );

  document.addEventListener("submit", () => (isSent = true), true);
  addEventListener("beforeunload", (event) => isUnsaved() && event.preventDefault());

  // An answer without the editor, such as an error page, must not take the typed text away.
  const keep = (event) => {
    isSent = false;
    event.stopImmediatePropagation();
    const said = Object.assign(document.createElement("span"), { className: "error" });
    said.textContent = field().form.dataset.offline;
    document.querySelector(".said").replaceChildren(said);
  };
  const isSaving = ({ detail }) => detail.requestConfig?.elt?.id === "correction";
  document.addEventListener("htmx:sendError", (event) => isSaving(event) && keep(event), true);
  document.addEventListener(
    "htmx:beforeSwap",
    (event) => {
      if (!isSaving(event)) return;
      // A refusal is shown in the editor, whatever its status.
      if (event.detail.serverResponse.includes('id="line-text"')) return event.stopImmediatePropagation();
      event.preventDefault();
      keep(event);
    },
    true,
  );
})();
