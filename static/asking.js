// Shows each search as it is made, and then opens the answer. Without this, the form waits for the answer.
"use strict";

(() => {
  const progress = document.getElementById("progress");
  const problem = document.getElementById("problem");
  const steps = progress.querySelector("ol");
  let busy = null;

  function element(name, text) {
    return Object.assign(document.createElement(name), { textContent: text });
  }

  function addStep({ label, text, url, found }) {
    const link = Object.assign(document.createElement("a"), { href: url, target: "_blank" });
    link.append(element("q", text));
    steps.appendChild(document.createElement("li")).append(element("span", label), " ", link, " ", element("small", found));
  }

  function open({ url }) {
    const isHere = new URL(url, location).pathname === location.pathname;
    if (!isHere) return location.assign(url);
    history.scrollRestoration = "manual";
    history.replaceState(null, "", url);
    location.reload();
  }

  async function* events(response) {
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    for (let rest = "", part; !(part = await reader.read()).done; ) {
      const whole = (rest + part.value).split("\n\n");
      rest = whole.pop();
      for (const event of whole) {
        const [, name, data] = event.match(/^event: (\w+)\ndata: (.*)$/s);
        yield [name, JSON.parse(data)];
      }
    }
  }

  /** Gives what went wrong, or nothing. */
  async function send(form, body) {
    const response = await fetch(form.action, { method: "POST", body, headers: { Accept: "text/event-stream" } });
    if (!response.ok) {
      if (response.headers.get("Content-Type").includes("json")) return (await response.json()).detail;
      return new DOMParser().parseFromString(await response.text(), "text/html").querySelector("h1").textContent;
    }
    for await (const [name, data] of events(response)) {
      if (name === "error") return data.detail;
      if (name === "answer") return open(data);
      addStep(data);
    }
    return problem.dataset.otherwise;
  }

  function rest() {
    busy?.removeAttribute("aria-busy");
    busy = null;
    progress.hidden = true;
  }

  document.addEventListener("submit", async (event) => {
    const form = event.target;
    if (!form.matches(".question")) return;
    event.preventDefault();
    if (busy) return;
    (busy = form).ariaBusy = "true";
    steps.replaceChildren();
    form.after(progress, problem);
    [progress.hidden, problem.hidden] = [false, true];
    progress.scrollIntoView({ block: "nearest" });
    const body = new URLSearchParams(new FormData(form, event.submitter));
    const fault = await send(form, body).catch(() => problem.dataset.otherwise);
    if (!fault) return;
    rest();
    [problem.textContent, problem.hidden] = [fault, false];
  });

  document.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || !event.target.matches(".question textarea")) return;
    event.preventDefault();
    event.target.form.requestSubmit();
  });

  addEventListener("pageshow", () => {
    rest();
    document.querySelector(".turn:target")?.focus();
    document.querySelector(".turn:target")?.scrollIntoView();
    history.scrollRestoration = "auto";
  });
})();
