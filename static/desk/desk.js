// The page view. It joins the parts, and holds what they share.

const root = document.documentElement;
// The whole document goes full screen, not the scan, as that is replaced with each page.
document.addEventListener("fullscreenchange", () => document.fullscreenElement || root.classList.remove("full-screen"));

function setFullScreen(isOn) {
  root.classList.toggle("full-screen", isOn);
  // An iPhone has no full screen, and there the scan fills the window.
  if (isOn) root.requestFullscreen?.().catch(() => {});
  else if (document.fullscreenElement) document.exitFullscreen();
}

export class Desk {
  constructor(element, parts, library) {
    this.element = element;
    this.closing = new AbortController();
    this.firstCite = this.find("#cite").href;
    this.turn = Number(element.dataset.turn);
    this.hits = new parts.Hits(this);
    this.lines = new parts.Lines(this);
    parts.listenForShortcuts(this);

    const showPlace = () => (this.hits.current ? this.hits.showInText() : this.lines.showInText("center"));
    showPlace();
    document.fonts.ready.then(showPlace);
    this.listen(matchMedia("(orientation: portrait)"), "change", showPlace);
    this.scrollTo(".names [aria-current]", "nearest");
    this.listen(".go [name=to]", "focus", ({ target }) => target.select());
    // Safari gives a pressed button no focus, and this one is there only while its form has it.
    this.listen(".go button", "mousedown", (event) => event.preventDefault());
    this.listen("#full-screen", "click", () => this.toggleFullScreen());
    this.listen("#leave-full-screen", "click", () => this.toggleFullScreen());
    this.listen(document, "keydown", (event) => event.key === "Escape" && this.escape());

    const section = this.find(".scan");
    if (section) parts.loadLibrary(library).then(() => this.openScan(section, parts), () => section.classList.add("is-plain"));
  }

  openScan(section, { Scan, Adjustments, Overlay, Area }) {
    if (!section.isConnected) return;
    this.scan = new Scan(this, section);
    this.area = new Area(this);
    const adjustments = new Adjustments(this, new Overlay(this));
    this.scan.viewer.addHandler("open", () => {
      adjustments.apply();
      this.showSubject();
      if (new URLSearchParams(location.search).has("draw")) this.area.begin();
    });
  }

  /** Brings into view what the reader came for. */
  showSubject() {
    if (this.hits.current) this.scan.showHit(this.hits.current, true);
    else if (this.lines.selected !== undefined) this.scan.showWhole(`[data-line="${this.lines.selected}"]`);
    else this.scan.showWhole(".region");
  }

  toggleFullScreen() {
    const isOn = !root.classList.contains("full-screen");
    const hadFocus = document.activeElement.matches("#full-screen, #leave-full-screen");
    setFullScreen(isOn);
    if (hadFocus) this.find(isOn ? "#leave-full-screen" : "#full-screen")?.focus();
  }

  /** Undoes one thing at a time. */
  escape() {
    if (this.find(":popover-open, dialog[open]")) return;
    if (this.area?.isOn) this.area.end();
    else if (this.lines.selected !== undefined) this.lines.unselect();
    else setFullScreen(false);
  }

  /** Shows an offer whose links end in `value`, or hides it. The Cite button follows. */
  offer(selector, value) {
    const offer = this.find(selector);
    if (!offer) return;
    offer.hidden = value === undefined;
    for (const link of offer.querySelectorAll("a")) link.href = link.dataset.address + value;
    const whole = this.find(".marks .region") ? this.firstCite : this.firstCite.split("?")[0];
    this.find("#cite").href = this.find(".offer:not([hidden]) a")?.href ?? whole;
    this.turnCitations(this.turn);
  }

  /** What is cited is turned as the reader sees it. */
  turnCitations(turn) {
    this.turn = turn;
    for (const link of this.element.querySelectorAll("#cite, .offer .primary[href]")) {
      link.href = this.addressWith({ turn: turn || undefined }, link.href);
    }
  }

  /** Keeps the address true, so that Back and a reload return to the same place. */
  note(changes) {
    history.replaceState(history.state, "", this.addressWith(changes));
  }

  addressWith(changes, start = location) {
    const address = new URL(start);
    for (const [name, value] of Object.entries(changes)) {
      if (value === undefined) address.searchParams.delete(name);
      else address.searchParams.set(name, value);
    }
    return address.href.replaceAll("%2C", ",");
  }

  find(selector) {
    return this.element.querySelector(selector);
  }

  listen(target, name, listener, options) {
    const element = typeof target === "string" ? this.find(target) : target;
    element?.addEventListener(name, listener, { signal: this.closing.signal, ...options });
  }

  /** Moves a class to the elements that match, in both panes. */
  give(name, selector) {
    for (const one of this.element.querySelectorAll(`.${name}:is(.line, .hit)`)) one.classList.remove(name);
    for (const one of this.element.querySelectorAll(selector)) one.classList.add(name);
  }

  scrollTo(selector, block) {
    this.find(selector)?.scrollIntoView({ block, inline: block });
  }

  close(isPaging) {
    this.closing.abort();
    this.scan?.viewer.destroy();
    if (!isPaging) setFullScreen(false);
  }
}
