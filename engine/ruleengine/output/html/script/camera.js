// Which part of the pictures is in view. A fix has two, which move together.

const PIN_PIXELS = 10;

const camera = {
  pictures: [],
  x: 0,
  y: 0,
  unit: 1, // The picture's pixels to one on the screen.
  flight: 0,

  size() {
    return [$("#canvas").clientWidth / this.pictures.length, $("#canvas").clientHeight];
  },

  set({ x = this.x, y = this.y, unit = this.unit }) {
    Object.assign(this, { x, y, unit });
    const [width, height] = this.size().map((side) => side * unit);
    for (const { root, marks, pinRadius } of this.pictures) {
      root.setAttribute("viewBox", [x - width / 2, y - height / 2, width, height].join(" "));
      // A pin never outgrows the room that was found for it, so it covers nothing at any zoom.
      marks.style.setProperty("--pin", Math.min(1, (PIN_PIXELS * unit) / pinRadius));
    }
  },

  /** The view that holds a box, at no more than twice its size, in a share of the window. */
  framing([x, y, width, height], share) {
    const [across, down] = this.size().map((side) => Math.max(side * share, 1));
    return { x: x + width / 2, y: y + height / 2, unit: Math.max(width / across, height / down, 0.5) };
  },

  whole() {
    return this.framing(around(this.pictures.map(({ page }) => page)), 0.94);
  },

  jump(view) {
    cancelAnimationFrame(this.flight);
    this.set(view);
  },

  fly(view) {
    if (matchMedia("(prefers-reduced-motion)").matches) return this.jump(view);
    const [from, start] = [{ ...this }, performance.now()];
    const step = () => {
      const share = 1 - (1 - Math.min((performance.now() - start) / 260, 1)) ** 3;
      const partly = (key) => from[key] + (view[key] - from[key]) * share;
      this.jump({ x: partly("x"), y: partly("y"), unit: partly("unit") });
      if (share < 1) this.flight = requestAnimationFrame(step);
    };
    step();
  },

  pan(right, down) {
    this.jump({ x: this.x + right * this.unit, y: this.y + down * this.unit });
  },

  /** Zoom about a point of the window, or else about the middle. */
  zoom(factor, point) {
    const [{ left, top }, [width, height]] = [$("#canvas").getBoundingClientRect(), this.size()];
    const [right, down] = point ? [((point.x - left) % width) - width / 2, point.y - top - height / 2] : [0, 0];
    const unit = Math.min(Math.max(this.unit / factor, 0.05), this.whole().unit * 4);
    this.jump({ x: this.x + right * (this.unit - unit), y: this.y + down * (this.unit - unit), unit });
  },
};

// One pointer drags. Two also pinch.
const pointers = new Map();
const placeOf = (event) => ({ x: event.clientX, y: event.clientY });

function grip() {
  const [a, b = a] = pointers.values();
  return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2, span: Math.hypot(a.x - b.x, a.y - b.y) };
}

$("#canvas").addEventListener("pointerdown", (event) => event.button || pointers.set(event.pointerId, placeOf(event)));
for (const end of ["pointerup", "pointercancel"]) addEventListener(end, (event) => pointers.delete(event.pointerId));
addEventListener("pointermove", (event) => {
  if (!pointers.has(event.pointerId)) return;
  const before = grip();
  pointers.set(event.pointerId, placeOf(event));
  const after = grip();
  camera.pan(before.x - after.x, before.y - after.y);
  if (before.span && after.span) camera.zoom(after.span / before.span, after);
});
$("#canvas").addEventListener("wheel", (event) => {
  event.preventDefault();
  // A pinch on a trackpad comes as small turns of the wheel with Ctrl held.
  camera.zoom(Math.exp(-event.deltaY / (event.ctrlKey ? 100 : 400)), placeOf(event));
}, { passive: false });
new ResizeObserver(() => camera.set({})).observe($("#canvas"));
