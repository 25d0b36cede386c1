// Single-key shortcuts. They can be switched off, as dictated words would otherwise set them off.

const SWITCHED_OFF = "shortcuts off";
const TYPING = "input:not([type=checkbox], [type=range]), textarea, select";

export function listenForShortcuts(desk) {
  const dialog = desk.find(".shortcuts");
  const isOn = dialog.querySelector("input");
  const keys = new Map([...dialog.querySelectorAll("kbd")].map((one) => [one.textContent, one.dataset]));
  isOn.checked = !localStorage.getItem(SWITCHED_OFF);
  desk.listen(isOn, "change", () => localStorage.setItem(SWITCHED_OFF, isOn.checked ? "" : "1"));
  desk.listen("#show-shortcuts", "click", () => dialog.showModal());
  desk.listen(dialog, "click", ({ target, offsetX: x, offsetY: y }) => {
    if (target === dialog && (x < 0 || y < 0 || x > dialog.offsetWidth || y > dialog.offsetHeight)) dialog.close();
  });

  desk.listen(document, "keydown", (event) => {
    if (!desk.element.isConnected) return; // A link of the page just left would load anew, and end full screen.
    const wanted = keys.get(event.key?.toLowerCase());
    const isTaken = event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey;
    if (!wanted || isTaken || !isOn.checked || dialog.open || event.target.matches(TYPING)) return;
    event.preventDefault();
    if (wanted.lines) return desk.lines.step(Number(wanted.lines));
    const control = desk.find(wanted.presses);
    if (control?.matches(TYPING)) control.focus();
    else control?.click();
  });
}
