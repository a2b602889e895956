// The page keeps no state but the pad's strokes. It sends the user's actions in order, and shows what the server renders.
import { morph } from "./morph.js";
import { Pad } from "./pad.js";

const [BUSY_MS, IDLE_MS] = [150, 1000];
const $ = (selector) => document.querySelector(selector);
const pad = new Pad($("canvas"));
const unsent = [];
let wake = () => {};
let shown = "";
let adding = false;

function tell(message) {
  if ($("#alert").textContent !== message) $("#alert").textContent = message;
}

function send(path, body, target = "", done = () => {}) {
  const address = `${path}?${new URLSearchParams([...new URLSearchParams(location.search), ["target", target]])}`;
  // Of the values that a control passes through while the server is busy, only the last matters.
  if (path === "/actions/choose" && unsent.at(-1)?.address === address) unsent.pop();
  unsent.push({ address, body, done });
  tell("");
  wake();
}

function choose(control) {
  const value = control.type === "checkbox" && !control.checked ? "" : control.value;
  send("/actions/choose", value, control.name);
}

function upload(use, files, target, done) {
  const form = new FormData();
  for (const file of files) form.append("files", file);
  if (files.length) send(`/uploads/${use}`, form, target, done);
}

// The drawing is wiped only once the studio has taken it.
async function addDrawing() {
  if (adding) return;
  if (!pad.isLargeEnough) return tell($("#messages").dataset.tooSmall);
  adding = true;
  const strokes = [...pad.strokes];
  upload("drawing", [await pad.picture()], $("[name=prompt]").value, (taken) => {
    if (taken) pad.remove(strokes);
    adding = false;
  });
}

async function post({ address, body, done }) {
  document.body.classList.toggle("sending", body instanceof FormData);
  const response = await fetch(address, { method: "POST", body }).catch(() => null);
  done(response?.ok);
  if (!response?.ok) tell(response?.status === 400 ? await response.text() : $("#messages").dataset.failed);
  shown = ""; // so that a refused value is put back
}

// Returns whether the studio is there.
async function refresh() {
  const address = location.href;
  const html = await fetch(address).then((response) => response.text()).catch(() => null);
  if (html === null || html === shown || unsent.length || address !== location.href) return html !== null;
  const fresh = new DOMParser().parseFromString(html, "text/html");
  if (fresh.body.dataset.session === document.body.dataset.session) {
    morph(document.documentElement, fresh.documentElement);
    shown = html;
  } else {
    // The studio has been restarted. It is told what this page has typed and chosen.
    document.body.dataset.session = fresh.body.dataset.session;
    document.querySelectorAll("main [name]:not(:disabled, [type=radio]:not(:checked))").forEach(choose);
  }
  return true;
}

document.addEventListener("input", ({ target }) => target.name && choose(target));

document.addEventListener("change", ({ target: control }) => {
  const { action, target, upload: use } = control.dataset;
  if (action) send(`/actions/${action}`, control.value, target);
  if (use) {
    upload(use, [...control.files]);
    control.value = ""; // so that the same file can be chosen again
  }
});

document.addEventListener("click", (event) => {
  const control = event.target.closest("button, a[data-view], .tiles input, [name=prompt]");
  const { action, target } = control?.dataset ?? {};
  if (control?.matches("input")) {
    control.select();
  } else if (action) {
    send(`/actions/${action}`, "", target);
    if (action === "redraw") $("#samples").scrollIntoView();
  } else if (control?.id === "undo-stroke") {
    pad.remove(pad.strokes.slice(-1));
  } else if (control?.id === "add-drawing") {
    addDrawing();
  } else if (control && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    history.replaceState(null, "", control.href);
    wake();
  }
});

// A file may be dropped anywhere. It would otherwise replace the page.
for (const kind of ["dragover", "drop"]) {
  addEventListener(kind, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    const use = event.target.closest?.(".drop")?.querySelector("input").dataset.upload ?? "samples";
    if (kind === "drop") upload(use, [...event.dataTransfer.files]);
  });
}

addEventListener("focus", () => wake());

for (;;) {
  const woken = new Promise((resolve) => (wake = resolve));
  while (unsent.length) await post(unsent.shift());
  const { offline } = $("#messages").dataset;
  if (!(await refresh())) tell(offline);
  else if ($("#alert").textContent === offline) tell("");
  const pause = document.body.dataset.busy === "true" && !document.hidden ? BUSY_MS : IDLE_MS;
  await Promise.race([woken, new Promise((resolve) => setTimeout(resolve, pause))]);
}
