// Keeps a long download's page up to date. A screen reader hears of each quarter, and of the end.
"use strict";

(() => {
  const PAUSE = 1500;
  const standing = document.getElementById("standing");
  if (standing?.dataset.state !== "making") return;
  const announce = (text) => (document.getElementById("announcement").textContent = text);
  const check = document.getElementById("check");
  const bar = standing.querySelector("progress");
  const quarter = () => Math.floor(bar.value / 25);

  function advance(fresh) {
    const before = quarter();
    const words = fresh.querySelector("#progress").textContent;
    bar.value = fresh.querySelector("progress").value;
    document.getElementById("progress").textContent = words;
    if (quarter() !== before) announce(words);
  }

  function end(fresh, title) {
    const hadFocus = standing.contains(document.activeElement);
    const heading = fresh.querySelector("#state");
    standing.replaceWith(fresh);
    document.title = title;
    announce(heading.textContent);
    if (hadFocus) heading.focus();
  }

  async function look() {
    const answer = await fetch(check.href).then((response) => response.text(), () => "");
    const page = new DOMParser().parseFromString(answer, "text/html");
    const fresh = page.getElementById("standing");
    check.hidden = Boolean(fresh); // With no answer, the reader can try by hand.
    if (fresh && fresh.dataset.state !== "making") return end(fresh, page.title);
    if (fresh) advance(fresh);
    setTimeout(look, document.hidden || !fresh ? 5 * PAUSE : PAUSE);
  }

  check.hidden = true;
  setTimeout(look, PAUSE);
})();
