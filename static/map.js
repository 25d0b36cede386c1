// The map: pins for what is in view, and the same places as a list.
"use strict";
(() => {
  const { outlines, api } = document.currentScript.dataset;
  const setup = JSON.parse(document.getElementById("map-setup")?.textContent ?? null);
  if (!setup) return;
  const DEEPEST = 14;
  const isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;
  const [list, state, areaLink] = ["places", "places-state", "area"].map((id) => document.getElementById(id));

  // Names come from transcriptions and gazetteers, so they are set as text, never as HTML.
  const element = (tag, properties, ...children) => {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  };
  const say = (name, values = {}) => setup.wording[name].replace(/%\((\w+)\)s/g, (_, key) => values[key].toLocaleString(document.documentElement.lang));
  const counted = (name, n, values) => say(n === 1 ? name : `${name}s`, { n, ...values });
  const short = (count) => (count < 1000 ? `${count}` : `${Math.floor(count / 1000)}k`);
  const address = (path, changes) => {
    const parameters = new URLSearchParams(setup.query);
    for (const [name, value] of Object.entries(changes)) parameters.set(name, value);
    return `${path}?${parameters}`;
  };
  const items = (places) =>
    places.map(({ id, name, pages }) => {
      const count = element("span", { className: "quiet" }, counted("page", pages));
      const href = address(setup.search, { pin: [...new Set([...setup.pins, id])].join() });
      return element("li", {}, element("a", { href }, element("strong", {}, name), " ", count));
    });
  const corners = ([west, south, east, north]) => [[south, west], [north, east]];

  const map = L.map("map", {
    minZoom: 1,
    maxZoom: DEEPEST,
    maxBounds: corners([-200, -85, 200, 85]),
    zoomAnimation: !isCalm,
    fadeAnimation: !isCalm,
  });
  map.attributionControl.setPrefix(false);

  let hasOutlines = false;
  const showOutlines = async () => {
    if (hasOutlines) return;
    hasOutlines = true;
    const world = await (await fetch(outlines)).json();
    const countries = topojson.feature(world, world.objects.countries);
    // A country that crosses the date line would be drawn right across the map.
    for (const ring of countries.features.flatMap(({ geometry }) => geometry.coordinates.flat(geometry.type === "Polygon" ? 0 : 1)))
      for (let n = 1; n < ring.length; n++) ring[n][0] += 360 * Math.round((ring[n - 1][0] - ring[n][0]) / 360);
    map.createPane("outlines").style.zIndex = 150; // Beneath any tiles that do come.
    const features = countries.features.filter(({ properties }) => properties.name !== "Antarctica");
    L.geoJSON(features, { pane: "outlines", className: "land", interactive: false, attribution: say("outlines") }).addTo(map);
  };
  if (setup.tiles === "none") showOutlines();
  else {
    const credit = `© ${element("a", { href: "https://www.openstreetmap.org/copyright" }, say("contributors")).outerHTML}`;
    const attribution = setup.attribution ? element("span", {}, setup.attribution).innerHTML : credit;
    // OpenStreetMap refuses requests that do not say which site they are for.
    const tiles = L.tileLayer(setup.tiles, { attribution, referrerPolicy: "origin", noWrap: true, bounds: corners([-180, -85, 180, 85]) });
    const patience = setTimeout(showOutlines, 4000);
    tiles.on("tileerror", showOutlines).on("tileload", () => clearTimeout(patience)).addTo(map);
  }

  map.on("popupopen", ({ popup }) => (popup.getElement().querySelector(".leaflet-popup-close-button").ariaLabel = say("close")));
  for (const way of ["in", "out"]) Object.assign(document.querySelector(`.leaflet-control-zoom-${way}`), { title: say(way), ariaLabel: say(way) });
  map.attributionControl.setPrefix(false);

  const pins = L.layerGroup().addTo(map);
  const open = (places) =>
    L.popup({ offset: [0, -10], minWidth: 190, autoPanPaddingTopLeft: [5, areaLink.offsetTop + areaLink.offsetHeight + 5] })
      .setLatLng([places[0].lat, places[0].lon])
      .setContent(element("ul", { className: "shelves" }, ...items(places)))
      .openOn(map);
  const pinOf = ({ count, bounds, places }, isNamed) => {
    const [{ id, name, lat, lon, pages }] = places;
    const isOne = count === 1;
    const html = element("div", {}, short(isOne ? pages : count));
    const icon = L.divIcon({ className: isOne ? "pin" : "pin several", html, iconSize: isOne ? [32, 32] : [42, 42] });
    const title = isOne ? `${name}, ${counted("page", pages)}` : counted("other", count - 1, { name });
    const choose = ({ type }) => {
      if (!isOne && map.getZoom() < DEEPEST) return map.fitBounds(corners(bounds), { padding: [60, 60], animate: !isCalm });
      const popup = open(places);
      if (type === "keypress") popup.getElement().querySelector(".shelves a").focus();
    };
    const pin = L.marker([lat, lon], { icon, title, autoPanOnFocus: false }).on("click", choose).addTo(pins);
    pin.on("keypress", (event) => ["Enter", " "].includes(event.originalEvent.key) && (L.DomEvent.preventDefault(event.originalEvent), choose(event)));
    pin.getElement().id = `pin-${id}`;
    pin.getElement().prepend(element("b", { className: "hidden" }, title));
    if (isNamed) pin.getElement().append(element("span", {}, isOne ? name : `${name} +${count - 1}`));
  };

  let asking;
  let wanted = setup.at;
  const refresh = async () => {
    const sides = map.getBounds().toBBoxString().split(",");
    const view = sides.map((side, n) => Math.max(Math.min(side, n % 2 ? 90 : 180), n % 2 ? -90 : -180).toFixed(4)).join();
    areaLink.href = address(setup.search, { area: view });
    history.replaceState({ centre: map.getCenter(), zoom: map.getZoom() }, "");
    asking?.abort();
    asking = new AbortController();
    let found;
    try {
      const answer = await fetch(address(api, { view, zoom: map.getZoom() }), { signal: asking.signal });
      if (!answer.ok) throw new Error(answer.status);
      found = await answer.json();
    } catch ({ name }) {
      if (name !== "AbortError") state.textContent = say("failed");
      return;
    }
    const focused = document.activeElement;
    pins.clearLayers();
    for (const cluster of found.clusters) pinOf(cluster, found.clusters.length <= 25);
    list.replaceChildren(...items(found.places));
    // The keyboard stays with the place that it was on, though its pin and its line are new.
    if (!focused.isConnected) {
      const again = document.getElementById(focused.id) ?? [...list.querySelectorAll("a")].find(({ href }) => href === focused.href);
      (again ?? map.getContainer()).focus({ preventScroll: true });
    }
    const many = found.cut_off ? say("countless", { n: found.count }) : counted("place", found.count);
    const more = found.count > found.places.length ? say("listed", { n: found.places.length }) : "";
    state.textContent = [found.count ? many : say("none"), more, found.partial && say("partial")].filter(Boolean).join(" ");
    const told = found.clusters.flatMap(({ places }) => places);
    const chosen = told.find(({ id }) => id === wanted?.id);
    // A small place may be among those that a cluster does not list.
    if (wanted && !chosen && told.length < found.count && map.getZoom() < DEEPEST)
      return map.setView([wanted.lat, wanted.lon], map.getZoom() + 3, { animate: false });
    if (chosen) open([chosen]);
    wanted = null;
  };
  map.on("moveend", refresh);
  if (history.state?.centre) map.setView(history.state.centre, history.state.zoom);
  else if (wanted) map.setView([wanted.lat, wanted.lon], 7);
  else map.fitBounds(corners(setup.view), { padding: [55, 55], maxZoom: 8 });
})();
