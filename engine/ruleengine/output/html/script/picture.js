// One of the engine's drawings, with the marks of its findings. A box is [x, y, width, height].

const asBox = ({ x, y, width, height }) => [x, y, width, height];

function around(boxes) {
  const least = (side) => boxes.reduce((most, box) => Math.min(most, side(box)), Infinity);
  const [x, y] = [least((box) => box[0]), least((box) => box[1])];
  return [x, y, -least((box) => -box[0] - box[2]) - x, -least((box) => -box[1] - box[3]) - y];
}

const meet = (a, b) => a[0] <= b[0] + b[2] && b[0] <= a[0] + a[2] && a[1] <= b[1] + b[3] && b[1] <= a[1] + a[3];
const frameOf = (mark) => mark?.dataset.frame.split(",").map(Number);

class Picture {
  constructor(markup) {
    const parsed = markup && new DOMParser().parseFromString(markup, "image/svg+xml").documentElement;
    this.root = parsed ? document.adoptNode(parsed) : svg("svg", { viewBox: "0 0 1 1" });
    this.page = asBox(this.root.viewBox.baseVal);
    this.items = Map.groupBy(this.root.querySelectorAll("[data-id]"), (group) => group.dataset.id);
    this.pinRadius = Number(this.root.querySelector(".pin circle")?.getAttribute("r") ?? 1);
    const marks = [...this.root.querySelectorAll(".mark")];
    this.unclaimed = Map.groupBy(marks, (mark) => mark.dataset.key);
    for (const mark of marks) mark.remove();
    this.root.append((this.halos = svg("g", {})), (this.marks = svg("g", {})));
  }

  /** Put a finding's mark on show, under those before it. Not every finding has one. */
  mark(finding, number = "") {
    const mark = this.unclaimed.get(finding.key)?.pop();
    if (!mark) return undefined;
    mark.classList.add(finding.tone);
    mark.querySelector("text")?.replaceChildren(number);
    this.marks.prepend(mark);
    return mark;
  }

  /** Make some items stand out, and give their boxes. Of those that share an id, the ones in the frame. */
  highlight(ids, tone, frame) {
    const subjects = ids.flatMap((id) => {
      const groups = this.items.get(id) ?? [];
      return groups.filter((group) => group.firstChild && (groups.length < 2 || !frame || meet(asBox(group.getBBox()), frame)));
    });
    for (const group of this.root.querySelectorAll(".subject")) group.classList.remove("subject");
    for (const group of subjects) group.classList.add("subject");
    this.root.classList.toggle("focused", subjects.length > 0);
    this.halos.replaceChildren(svg("g", { class: tone }, subjects.map(halo)));
    return subjects.map((group) => asBox(group.getBBox()));
  }
}

function halo(group) {
  const copy = group.firstElementChild.cloneNode(true);
  (copy.firstElementChild ?? copy).setAttribute("class", "halo");
  return copy;
}
