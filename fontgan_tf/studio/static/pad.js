// The drawing pad, for a mouse, a pen or a finger.

// In the pad's pixels. A slip of the mouse would otherwise be enlarged into a blot.
const [PEN, SMALLEST_DRAWING] = [20, 150];

export class Pad {
  strokes = [];
  #pointer = null;

  constructor(canvas) {
    this.canvas = canvas;
    this.pen = Object.assign(canvas.getContext("2d"), { lineWidth: PEN, lineCap: "round", lineJoin: "round" });
    canvas.addEventListener("pointerdown", (event) => {
      if (event.button || this.#pointer !== null) return;
      canvas.setPointerCapture((this.#pointer = event.pointerId));
      this.strokes.push([]);
      this.#extend(event);
    });
    canvas.addEventListener("pointermove", (event) => event.pointerId === this.#pointer && this.#extend(event));
    for (const end of ["pointerup", "pointercancel"]) {
      canvas.addEventListener(end, (event) => event.pointerId === this.#pointer && (this.#pointer = null));
    }
  }

  get isLargeEnough() {
    return [0, 1].some((axis) => {
      const places = this.strokes.flat().map((point) => point[axis]);
      return Math.max(...places) - Math.min(...places) >= SMALLEST_DRAWING;
    });
  }

  picture() {
    return new Promise((resolve) => this.canvas.toBlob(resolve));
  }

  remove(strokes) {
    this.strokes = this.strokes.filter((stroke) => !strokes.includes(stroke));
    this.#paint();
  }

  #extend(event) {
    const scale = this.canvas.width / this.canvas.clientWidth;
    this.strokes.at(-1)?.push([event.offsetX * scale, event.offsetY * scale]);
    this.#paint();
  }

  #paint() {
    const { pen, canvas } = this;
    pen.clearRect(0, 0, canvas.width, canvas.height);
    for (const points of this.strokes) {
      pen.beginPath();
      pen.moveTo(...points[0]);
      // Curves through the midpoints take the corners off a mouse's path.
      points.forEach(([x, y], index) => {
        const [nextX, nextY] = points[index + 1] ?? [x, y + 0.1];
        pen.quadraticCurveTo(x, y, (x + nextX) / 2, (y + nextY) / 2);
      });
      pen.stroke();
    }
  }
}
