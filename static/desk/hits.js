// Stepping through the hits. The links work by themselves; for a hit on the same page, nothing need be fetched.

export class Hits {
  constructor(desk) {
    this.desk = desk;
    this.current = Number(desk.find("#hit-number")?.textContent ?? desk.find("mark.current")?.dataset.hit ?? 0);
    this.count = Number([...desk.element.querySelectorAll("mark[data-hit]")].at(-1)?.dataset.hit ?? 0);
    desk.listen(desk.element, "click", (event) => this.step(event), { capture: true });
  }

  showInText() {
    this.desk.scrollTo(`mark[data-hit="${this.current}"]`, "center");
  }

  step(event) {
    const { desk } = this;
    const link = event.target.closest("#previous-hit, #next-hit");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    event.stopPropagation();
    const hit = this.current + (link.id === "next-hit" ? 1 : -1);
    if (hit < 1 || hit > this.count) {
      if (link.href) htmx.ajax("GET", link.href, { source: link, target: "#main", push: "true", headers: { "HX-Boosted": "true" } });
      return;
    }
    this.current = hit;
    desk.note({ hit });
    desk.find("#hit-number").textContent = hit;
    desk.give("current", `[data-hit="${hit}"]`);
    const [region] = desk.scan?.around(`[data-hit="${hit}"]`) ?? [];
    if (region) this.share(region);
    this.aim("#previous-hit", hit > 1 ? desk.addressWith({ hit: hit - 1 }) : desk.element.dataset.earlier);
    this.aim("#next-hit", hit < this.count ? desk.addressWith({ hit: hit + 1 }) : desk.element.dataset.later);
    this.showInText();
    desk.scan?.showHit(hit, false);
  }

  aim(selector, address) {
    const link = this.desk.find(selector);
    link.ariaDisabled = address ? null : "true";
    link.role = "link";
    if (address) link.href = address;
    else link.removeAttribute("href");
  }

  /** The link for IIIF viewers names the current hit's region. */
  share({ x, y, width, height }) {
    const [link, field] = this.desk.find(".sharing").children;
    link.dataset.state = link.dataset.state.replaceAll(/xywh=[\d,]+/g, `xywh=${[x, y, width, height]}`);
    const encoded = btoa(encodeURIComponent(link.dataset.state)).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
    const renewed = (address) => address.replace(/iiif-content=[^&]+/, `iiif-content=${encoded}`);
    [link.href, field.value] = [link.href, field.value].map(renewed);
  }
}
