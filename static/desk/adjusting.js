// Rotation, brightness, contrast, inversion and the overlay. They are remembered for each source while the tab is open.

const PLAIN = { rotation: 0, brightness: 100, contrast: 100, invert: false, overlay: false };

export class Adjustments {
  constructor(desk, overlay) {
    Object.assign(this, { desk, overlay, memory: `adjustments ${desk.element.dataset.source}` });
    this.state = { ...PLAIN, ...JSON.parse(sessionStorage.getItem(this.memory)) };
    this.state.rotation = Number(desk.element.dataset.turn) || this.state.rotation;
    desk.listen("#turn-left", "click", () => this.change({ rotation: (this.state.rotation + 270) % 360 }));
    desk.listen("#turn-right", "click", () => this.change({ rotation: (this.state.rotation + 90) % 360 }));
    desk.listen("#reset", "click", () => this.change(PLAIN));
    desk.listen("#adjustments", "input", ({ target }) =>
      this.change({ [target.name]: target.type === "checkbox" ? target.checked : target.valueAsNumber }),
    );
  }

  change(changes) {
    const before = this.state.rotation;
    Object.assign(this.state, changes);
    sessionStorage.setItem(this.memory, JSON.stringify(this.state));
    this.apply();
    if (this.state.rotation === before) return;
    this.desk.note({ turn: undefined });
    this.desk.showSubject();
  }

  apply() {
    const { desk, state } = this;
    const { viewer, section } = desk.scan;
    for (const input of desk.find("#adjustments").querySelectorAll("input")) {
      input[input.type === "checkbox" ? "checked" : "value"] = state[input.name];
    }
    if (desk.scan.rotation !== state.rotation) viewer.viewport.setRotation(state.rotation, true);
    desk.turnCitations(state.rotation);
    // Only the image is filtered, so the marks keep their colours.
    const differs = (name) => state[name] !== PLAIN[name];
    const isFiltered = ["brightness", "contrast", "invert"].some(differs);
    const filter = `invert(${Number(state.invert)}) brightness(${state.brightness}%) contrast(${state.contrast}%)`;
    viewer.drawer.canvas.style.filter = isFiltered ? filter : "";
    section.classList.toggle("is-filtered", isFiltered);
    section.classList.toggle("has-overlay", this.overlay.show(state.overlay));
    desk.find("#adjust").classList.toggle("is-on", Object.keys(PLAIN).some(differs));
  }
}
