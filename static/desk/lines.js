// Pairs each line of the text with its place on the scan, and lets one be selected by pointer or keyboard.

const NO_LINE = { n: undefined, line: undefined, xywh: undefined, size: undefined, check: undefined };
const lineOf = (element) => element.closest("span.line")?.dataset.line;

export class Lines {
  constructor(desk) {
    this.desk = desk;
    this.all = [...desk.element.querySelectorAll("span.line")];
    if (!this.all.length) return;
    this.admitTab(this.all[0]);
    if (desk.element.dataset.selected) this.mark(desk.element.dataset.selected);

    // A pointer that only passes over the text must not drag the scan along.
    let resting;
    desk.listen(".text", "pointermove", ({ pointerType, target }) => {
      if (pointerType !== "mouse") return;
      const line = lineOf(target);
      this.pointAt(line);
      clearTimeout(resting);
      resting = setTimeout(() => target.isConnected && !desk.area?.isOn && desk.scan?.showLine(line), 400);
    });
    desk.listen(".text", "pointerleave", () => clearTimeout(resting));
    desk.listen(".transcription", "click", ({ target }) => {
      const line = lineOf(target) ?? target.closest("td")?.querySelector(".line")?.dataset.line;
      if (line !== undefined && getSelection().isCollapsed) this.moveTo(this.span(line)); // Else words are being copied.
    });
    desk.listen(".transcription", "focusin", ({ target }) => target.matches(".line:focus-visible") && this.select(lineOf(target)));
    desk.listen(".transcription", "keydown", (event) => this.onKey(event));
    desk.listen("#line-offer button", "click", () => this.unselect());
  }

  span(line) {
    return this.desk.find(`span[data-line="${line}"]`);
  }

  /** False if there is nothing new to show. */
  pointAt(line) {
    if (line === this.pointed) return false;
    this.pointed = line;
    this.desk.give("active", `[data-line="${line}"]`);
    return line !== undefined;
  }

  select(line, { isOnScan } = {}) {
    if (this.desk.area?.isOn) this.desk.area.end();
    this.pointAt(line);
    this.mark(line);
    this.desk.note({ ...NO_LINE, n: line });
    this.showInText("nearest");
    if (!isOnScan) this.desk.scan?.showLine(line);
  }

  unselect() {
    if (this.selected === undefined) return;
    if (document.activeElement.closest("#line-offer")) this.span(this.selected).focus({ preventScroll: true });
    this.mark(undefined);
    this.pointAt(undefined);
    this.desk.note(NO_LINE);
  }

  mark(line) {
    this.selected = line;
    if (line !== undefined) {
      this.desk.find(".marks .region")?.remove();
      this.admitTab(this.span(line));
    }
    this.desk.give("selected", `[data-line="${line}"]`);
    this.desk.offer("#line-offer", line);
  }

  showInText(block) {
    this.desk.scrollTo(`span[data-line="${this.selected}"]`, block);
  }

  /** The Tab key stops at one line only, however many there are. */
  admitTab(span) {
    const [before, hadFocus] = [this.stop, document.activeElement === this.stop];
    if (span === before) return;
    this.stop = Object.assign(span, { tabIndex: 0 });
    if (!before) span.setAttribute("aria-describedby", "line-hint");
    if (hadFocus) span.focus({ preventScroll: true });
    before?.removeAttribute("tabindex");
  }

  /** To the next line or the one before. With none selected, to that of the hit, or else the first. */
  step(by) {
    const start = this.desk.find("mark.current")?.closest(".line") ?? this.stop;
    this.moveTo(this.selected === undefined ? start : this.all[this.all.indexOf(this.stop) + by]);
  }

  moveTo(span) {
    if (!span) return;
    this.select(span.dataset.line);
    span.focus({ preventScroll: true });
  }

  onKey(event) {
    const { key, target } = event;
    if (!target.matches(".line") || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const beside = (by) => this.all[this.all.indexOf(target) + by];
    if (key === "ArrowDown" || key === "ArrowUp") {
      const by = key === "ArrowDown" ? 1 : -1;
      this.moveTo(inColumn(target, by) ?? beside(by));
    } else if (key === "ArrowRight" || key === "ArrowLeft") this.moveTo(beside(key === "ArrowRight" ? 1 : -1));
    else if (key === "Home" || key === "End") this.moveTo(this.all.at(key === "Home" ? 0 : -1));
    else if (key === "Enter") {
      this.select(lineOf(target));
      this.desk.find("#line-offer a").focus();
    } else return;
    event.preventDefault();
  }
}

/** In a table, the next line above or below. Columns are told by where they lie, as cells may span. */
function inColumn(span, by) {
  const cell = span.closest("td");
  if (!cell) return undefined;
  const column = [...cell.closest("table").querySelectorAll("td")].filter((one) => one.offsetLeft === cell.offsetLeft);
  const lines = column.flatMap((one) => [...one.querySelectorAll(".line")]);
  return lines[lines.indexOf(span) + by];
}
