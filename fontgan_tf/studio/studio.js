// The behaviour of the pieces in views.html. Each function is given its piece, and what it needs from Gradio.
window.studio = (() => {
  const PROMPTS = [..."永我家道事起看想得没花明数说经部"];
  // In the pad's pixels. A slip of the mouse would otherwise be enlarged into a blot.
  const [PEN, SMALLEST_DRAWING] = [20, 150];
  const ALIVE_CHECK_MS = 5000;

  function header(element) {
    const language = element.querySelector("header").dataset.language;
    if (language === "en" && !location.search && navigator.language.startsWith("zh")) location.replace("/zh");
    document.documentElement.lang = language;
    // A file dropped beside the zone would otherwise replace the page.
    for (const kind of ["dragover", "drop"]) {
      window.addEventListener(kind, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
    }
    setInterval(async () => {
      const alive = await fetch("/", { method: "HEAD" }).then(() => true, () => false);
      element.querySelector(".offline").hidden = alive;
    }, ALIVE_CHECK_MS);
  }

  async function send(element, files, upload, announce) {
    const uploads = [];
    element.classList.add("sending");
    for (const file of files) await upload(file).then(({ path }) => path && uploads.push(path), () => {});
    element.classList.remove("sending");
    element.querySelector(".failed").hidden = uploads.length === files.length;
    if (uploads.length) announce({ uploads, text: element.querySelector("textarea")?.value ?? "" });
  }

  function dropZone(element, upload, announce) {
    const zone = element.querySelector(".drop");
    const input = zone.querySelector("input");
    input.addEventListener("change", () => {
      send(element, [...input.files], upload, announce);
      input.value = ""; // so that the same file can be chosen again
    });
    zone.addEventListener("dragover", () => zone.classList.add("over"));
    zone.addEventListener("dragleave", () => zone.classList.remove("over"));
    zone.addEventListener("drop", (event) => {
      zone.classList.remove("over");
      send(element, [...event.dataTransfer.files], upload, announce);
    });
  }

  function tiles(element, toggle, clear) {
    element.addEventListener("click", ({ target }) => {
      const tile = target.closest("[data-index]");
      if (tile) toggle({ index: Number(tile.dataset.index) });
      if (target.closest(".clear")) clear();
    });
  }

  // A drawing is uploaded like any picture of one character, under a name that labels it.
  function pad(element, upload, announce) {
    const [canvas, prompt, add, undo] = ["canvas", "input", ".add", ".undo"].map((part) => element.querySelector(part));
    const pen = Object.assign(canvas.getContext("2d"), { lineWidth: PEN, lineCap: "round", lineJoin: "round" });
    let strokes = [];
    let drawn = 0;
    let pointer = null;
    prompt.value = PROMPTS[0];

    function paint() {
      pen.clearRect(0, 0, canvas.width, canvas.height);
      for (const points of strokes) {
        pen.beginPath();
        pen.moveTo(...points[0]);
        // Curves through the midpoints take the corners off a mouse's path.
        points.forEach(([x, y], index) => {
          const [nextX, nextY] = points[index + 1] ?? [x, y + 0.1];
          pen.quadraticCurveTo(x, y, (x + nextX) / 2, (y + nextY) / 2);
        });
        pen.stroke();
      }
      const spans = [0, 1].map((axis) => {
        const places = strokes.flat().map((point) => point[axis]);
        return Math.max(...places) - Math.min(...places);
      });
      add.disabled = Math.max(...spans) < SMALLEST_DRAWING;
      undo.disabled = !strokes.length;
    }

    function extend(event) {
      const scale = canvas.width / canvas.clientWidth;
      strokes.at(-1).push([event.offsetX * scale, event.offsetY * scale]);
      paint();
    }

    canvas.addEventListener("pointerdown", (event) => {
      if (event.button || pointer !== null) return;
      canvas.setPointerCapture((pointer = event.pointerId));
      strokes.push([]);
      extend(event);
    });
    canvas.addEventListener("pointermove", (event) => event.pointerId === pointer && extend(event));
    canvas.addEventListener("lostpointercapture", () => (pointer = null));
    prompt.addEventListener("focus", () => prompt.select());
    undo.addEventListener("click", () => {
      strokes.pop();
      paint();
    });
    add.addEventListener("click", () => {
      const label = [...prompt.value.trim()];
      const name = label.length === 1 ? `uni${label[0].codePointAt(0).toString(16).padStart(4, "0")}` : "drawing";
      canvas.toBlob((picture) => send(element, [new File([picture], `${name}.png`)], upload, announce));
      strokes = [];
      paint();
      prompt.value = PROMPTS[++drawn % PROMPTS.length];
    });
  }

  return { header, dropZone, tiles, pad };
})();
