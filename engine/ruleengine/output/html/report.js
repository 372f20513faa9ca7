// Every word from a diagram enters the page as a text node. Only our own drawings are parsed.
const data = JSON.parse(document.getElementById("data").textContent);
const $ = (selector) => document.querySelector(selector);
const SEVERITIES = ["error", "warning", "info"];
// One diagram that passes must not stand for a run in which other files could not be read.
const many = data.reports.length !== 1 || data.failures.length > 0;
const filter = { severities: new Set(SEVERITIES), rule: "", words: "" };

/** The diagram on show, with its drawing and a row and a mark for each finding; or null. */
let shown = null;

// Building elements

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}
const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const counted = (count, noun) => `${count} ${noun}${count === 1 || noun === "info" ? "" : "s"}`;
const fileName = (path) => path.split(/[\\/]/).pop();
const dotted = (...parts) => parts.filter(Boolean).join(" \u00b7 ");
const ofSeverity = (findings, severity) => findings.filter((finding) => finding.severity === severity);
const wanted = (finding) =>
  filter.severities.has(finding.severity) && (!filter.rule || finding.rule === filter.rule);

function badge(passed, profile = "") {
  const verdict = passed ? "pass" : "fail";
  return html("span", { class: `badge ${verdict}` }, dotted(fileName(profile), verdict).toUpperCase());
}

function section(title, count, body, attributes = {}) {
  const summary = html("summary", {}, title, html("small", {}, String(count)));
  return count === 0 ? "" : html("details", attributes, summary, body);
}

const table = (rows) => html("dl", {}, rows.flatMap(([key, value]) => [html("dt", {}, key), html("dd", {}, value)]));
const listing = (title, rows, attributes) => section(title, rows.length, table(rows), attributes);

function drawingOf(report) {
  if (!report.drawing) return svg("svg", { viewBox: "0 0 1 1" });
  return document.adoptNode(new DOMParser().parseFromString(report.drawing, "image/svg+xml").documentElement);
}

/** Where to look. One that takes up much of the page points at nothing, so it waits to be chosen. */
function area(box, page) {
  const [x, y, width, height] = grown(box, 4);
  const vast = width * height > (page[2] * page[3]) / 8;
  return svg("rect", { class: vast ? "area vast" : "area", x, y, width, height, rx: 4 });
}

/** A finding's number, at the corner of its area; beside the others, where several share one. */
function pin(box, number, crowds) {
  const [x, y] = grown(box, 4);
  const spot = `${Math.round(x / 24)} ${Math.round(y / 24)}`;
  crowds.set(spot, (crowds.get(spot) ?? -1) + 1);
  const left = -4 - 18 * Math.min(crowds.get(spot), 3);
  return svg("g", { transform: `translate(${x} ${y})` },
    svg("g", { class: "pin" }, svg("circle", { cx: left, cy: -4, r: 9.5 }), svg("text", { x: left, y: -0.5 }, number)));
}

// The view of the drawing

const grown = ([x, y, width, height], by) => [x - by, y - by, width + 2 * by, height + 2 * by];
const asBox = ({ x, y, width, height }) => [x, y, width, height];

function around(boxes) {
  const least = (side) => boxes.reduce((most, box) => Math.min(most, side(box)), Infinity);
  const [x, y] = [least((box) => box[0]), least((box) => box[1])];
  return [x, y, -least((box) => -box[0] - box[2]) - x, -least((box) => -box[1] - box[3]) - y];
}

const camera = {
  x: 0,
  y: 0,
  unit: 1, // Diagram units to a pixel.
  flight: 0,

  set({ x = this.x, y = this.y, unit = this.unit }) {
    Object.assign(this, { x, y, unit });
    const [width, height] = [$("#canvas").clientWidth * unit, $("#canvas").clientHeight * unit];
    shown.drawing.setAttribute("viewBox", [x - width / 2, y - height / 2, width, height].join(" "));
    shown.marks.style.setProperty("--unit", unit);
  },

  /** The view that holds a box, at no more than twice its size. */
  framing([x, y, width, height], margin) {
    const room = (pixels) => Math.max(pixels - 2 * margin, pixels / 2, 1);
    const { clientWidth, clientHeight } = $("#canvas");
    const unit = Math.max(width / room(clientWidth), height / room(clientHeight), 0.5);
    return { x: x + width / 2, y: y + height / 2, unit };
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

  /** Zoom about a point, in pixels from the middle. */
  zoom(factor, right = 0, down = 0) {
    const unit = Math.min(Math.max(this.unit / factor, 0.05), whole().unit * 4);
    this.jump({ x: this.x + right * (this.unit - unit), y: this.y + down * (this.unit - unit), unit });
  },
};

const whole = () => camera.framing(shown.page, 36);

// One diagram

function entry(finding, number) {
  const tone = finding.reason ? "waived" : finding.severity;
  const row = html("button", { class: `finding ${tone}`, "aria-pressed": false, title: data.rules[finding.rule] ?? "" },
    html("span", { class: "number" }, number),
    html("span", { class: "about" },
      html("code", {}, finding.rule),
      html("small", {}, dotted(finding.severity, finding.line && `line ${finding.line}`))),
    html("span", {}, finding.message),
    finding.correction && html("span", { class: "correction" }, finding.correction),
    finding.reason && html("em", {}, `Waived: ${finding.reason}`));
  const mark = svg("g", { class: `mark ${tone}` });
  const self = { finding, tone, row, mark };
  row.onclick = () => choose(shown.chosen === self ? null : self);
  mark.onclick = () => choose(self);
  return self;
}

function whyNoFindings({ findings, waived, notRun }) {
  if (findings.length) return "No finding passes the filters.";
  if (waived.length) return `Nothing was found beyond ${counted(waived.length, "waived finding")}.`;
  const isWhole = notRun.every(([, kind]) => kind === "not-supplied");
  return isWhole ? "No measurable defect was found." : "Nothing was found in the part that could be judged.";
}

function showDiagram(report) {
  const findings = SEVERITIES.flatMap((severity) => ofSeverity(report.findings, severity));
  const open = findings.map((finding, index) => entry(finding, String(index + 1)));
  const waived = report.waived.map((finding) => entry(finding, "\u2713"));
  const drawing = drawingOf(report);
  const [page, crowds] = [asBox(drawing.viewBox.baseVal), new Map()];
  open.forEach(({ finding: { box }, mark }, index) => box && mark.append(area(box, page), pin(box, String(index + 1), crowds)));
  const [marks, halos] = [svg("g", {}, open.map(({ mark }) => mark).reverse()), svg("g", {})];
  const items = Map.groupBy(drawing.querySelectorAll("[data-id]"), (group) => group.dataset.id);
  shown = { report, drawing, page, items, marks, halos, entries: [...open, ...waived], chosen: null };
  drawing.append(halos, marks);
  $("#canvas").replaceChildren(drawing);

  const notRun = (...kinds) => report.notRun
    .filter(([, kind]) => kinds.includes(kind)).map(([rule, , reason]) => [rule, reason]);
  $("aside").replaceChildren(
    listing("Crashed", notRun("crashed"), { open: "", class: "error" }),
    html("div", {}, open.map(({ row }) => row)),
    html("p", { class: "empty" }, whyNoFindings(report)),
    section("Waived", waived.length, html("div", {}, waived.map(({ row }) => row)), open.length ? {} : { open: "" }),
    listing("Partly judged", notRun("partial"), { open: "" }),
    listing("Not run", notRun("not-supplied")),
    listing("Suppressed", report.suppressed),
    listing("Metrics", report.metrics, open.length ? {} : { open: "" }),
    section("Receipt", "", table(report.receipt)));
  const checks = `${report.checks[0]} of ${report.checks[1]} checks passed`;
  const stalled = report.stalled && "stalled: these are the findings of the previous report";
  head([fileName(report.path), badge(report.passed, report.profile)], dotted(report.name, report.path, checks, stalled));
  camera.jump(whole());
}

/** The groups that draw a finding's subjects. Of those that share an id, the ones in its box. */
function subjectsOf({ subjects, box }) {
  const inBox = (group) => {
    const [x, y, width, height] = asBox(group.getBBox());
    return !box || (x <= box[0] + box[2] && box[0] <= x + width && y <= box[1] + box[3] && box[1] <= y + height);
  };
  return subjects.flatMap((id) => {
    const groups = shown.items.get(id) ?? [];
    return groups.length > 1 ? groups.filter(inBox) : groups;
  });
}

function halo(group) {
  const copy = group.firstElementChild?.cloneNode(true);
  (copy?.firstElementChild ?? copy)?.setAttribute("class", "halo");
  return copy;
}

function choose(next) {
  for (const group of shown.drawing.querySelectorAll(".subject")) group.classList.remove("subject");
  for (const each of [shown.chosen, next].filter(Boolean)) {
    each.row.setAttribute("aria-pressed", each === next);
    each.mark.classList.toggle("chosen", each === next);
  }
  shown.chosen = next;
  const subjects = next ? subjectsOf(next.finding) : [];
  for (const group of subjects) group.classList.add("subject");
  shown.drawing.classList.toggle("focused", subjects.length > 0);
  shown.halos.replaceChildren(svg("g", { class: next?.tone ?? "" }, subjects.map(halo)));
  const boxes = subjects.filter((group) => group.firstChild).map((group) => asBox(group.getBBox()));
  if (next?.finding.box) boxes.push(next.finding.box);
  camera.fly(boxes.length ? camera.framing(around(boxes), 110) : whole());
  next?.row.focus();
}

function stepFinding(by) {
  const entries = shown.entries.filter(({ row }) => row.checkVisibility());
  const place = entries.indexOf(shown.chosen);
  if (entries.length) choose(entries.at(place < 0 ? Math.min(by, 0) : (place + by) % entries.length));
}

// The gallery. A thumbnail is drawn only while it is near the window.

const thumbnails = new IntersectionObserver((changes) => {
  for (const { target: card, isIntersecting } of changes) {
    const report = data.reports[card.hash.slice(1) - 1];
    card.firstChild.replaceChildren(isIntersecting ? thumbnail(report) : "");
  }
}, { root: $("#gallery"), rootMargin: "400px" });

function thumbnail(report) {
  const drawing = drawingOf(report);
  const marks = report.findings.filter((finding) => finding.box && finding.severity !== "info")
    .map((finding) => svg("g", { class: finding.severity }, area(finding.box, asBox(drawing.viewBox.baseVal))));
  return filled(drawing, { "aria-hidden": true }, marks);
}

function card(report, index) {
  const counts = SEVERITIES.slice(0, 2).map((severity) => [ofSeverity(report.findings, severity).length, severity]);
  return html("a", { class: "card", href: `#${index + 1}`, title: report.path },
    html("div", { class: "thumbnail" }),
    html("div", { class: "caption" },
      html("h2", {}, fileName(report.path)),
      html("p", {}, dotted(report.name, `${report.checks.join("/")} checks`, report.waived.length && `${report.waived.length} waived`)),
      html("div", { class: "tally" }, badge(report.passed, report.profile),
        counts.map(([count, severity]) => count && html("span", { class: severity }, counted(count, severity))))));
}

const cards = many ? data.reports.map(card) : [];

function showGallery() {
  const last = data.reports.indexOf(shown?.report);
  cancelAnimationFrame(camera.flight);
  shown = null;
  const passed = data.reports.filter((report) => report.passed).length;
  const unusable = data.failures.length && `${counted(data.failures.length, "problem")} with the inputs`;
  const unread = data.unread.length && `${counted(data.unread.length, "file")} not read`;
  head([counted(data.reports.length, "diagram"), badge(data.ok)],
    dotted(`${passed} passed`, `${data.reports.length - passed} failed`, unusable, unread));
  cards[last]?.focus();
}

// The frame round both

function head(title, detail) {
  $("h1").replaceChildren(...title);
  $("#heading p").textContent = detail;
}

const chips = SEVERITIES.map((severity) => {
  const chip = html("button", { class: `control ${severity}`, "aria-pressed": true });
  chip.onclick = () => {
    if (!filter.severities.delete(severity)) filter.severities.add(severity);
    chip.setAttribute("aria-pressed", filter.severities.has(severity));
    applyFilters();
  };
  return chip;
});

function applyFilters() {
  const findings = shown ? shown.report.findings : data.reports.flatMap((report) => report.findings);
  SEVERITIES.forEach((severity, index) => {
    const count = ofSeverity(findings, severity).length;
    Object.assign(chips[index], { textContent: counted(count, severity), hidden: !count });
  });
  if (shown) {
    for (const { finding, row, mark } of shown.entries) {
      row.hidden = !wanted(finding);
      mark.toggleAttribute("hidden", row.hidden);
    }
    if (shown.chosen?.row.hidden) choose(null);
    $("aside .empty").hidden = findings.some(wanted);
    return;
  }
  const narrowed = filter.rule || filter.severities.size < SEVERITIES.length;
  data.reports.forEach(({ path, name, findings }, index) => {
    const named = `${path} ${name}`.toLowerCase().includes(filter.words);
    cards[index].hidden = !named || (narrowed && !findings.some(wanted));
  });
  $("#gallery .empty").hidden = cards.some((each) => !each.hidden);
}

function route() {
  const report = data.reports[many ? location.hash.slice(1) - 1 : 0];
  $("#gallery").hidden = $("#search").hidden = Boolean(report);
  $("#detail").hidden = !report;
  $("#back").hidden = $("#paging").hidden = !report || !many;
  $("#notices").hidden = many && Boolean(report);
  if (report) showDiagram(report);
  else showGallery();
  if (report && many) $("#canvas").focus();
  applyFilters();
}

function stepDiagram(by) {
  let index = data.reports.indexOf(shown.report) + by;
  while (cards[index]?.hidden) index += by;
  if (cards[index]) location.hash = cards[index].hash;
}

const KEYS = {
  j: () => stepFinding(1),
  k: () => stepFinding(-1),
  n: () => stepDiagram(1),
  p: () => stepDiagram(-1),
  "+": () => camera.zoom(1.4),
  "=": () => camera.zoom(1.4),
  "-": () => camera.zoom(1 / 1.4),
  0: () => camera.fly(whole()),
  escape: () => (shown.chosen || !many ? choose(null) : (location.hash = "")),
};
const ARROWS = { arrowleft: [-60, 0], arrowright: [60, 0], arrowup: [0, -60], arrowdown: [0, 60] };

addEventListener("keydown", (event) => {
  if (!shown || event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select")) return;
  const key = event.key.toLowerCase();
  if (key in KEYS) KEYS[key]();
  else if (key in ARROWS && event.target === $("#canvas")) camera.pan(...ARROWS[key]);
  else return;
  event.preventDefault();
});
addEventListener("hashchange", route);
new ResizeObserver(() => shown && camera.set({})).observe($("#canvas"));
$("#canvas").addEventListener("pointermove", (event) => {
  if (event.buttons === 1) camera.pan(-event.movementX, -event.movementY);
});
$("#canvas").addEventListener("wheel", (event) => {
  event.preventDefault();
  const { x, y, width, height } = $("#canvas").getBoundingClientRect();
  camera.zoom(Math.exp(-event.deltaY / 400), event.clientX - x - width / 2, event.clientY - y - height / 2);
}, { passive: false });
for (const button of $("#zoom").children) button.onclick = KEYS[button.dataset.key];
$("#rule").onchange = ({ target }) => {
  filter.rule = target.value;
  applyFilters();
};
$("#search").oninput = ({ target }) => {
  filter.words = target.value.toLowerCase();
  applyFilters();
};
$("#theme").onclick = () => {
  const { dataset } = document.documentElement;
  const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = dark ? "light" : "dark";
};

$("#filters").prepend(...chips);
filled($("#rule"), {}, Object.keys(data.rules).map((rule) => html("option", {}, rule)));
filled($("#gallery"), {}, [cards, html("p", { class: "empty" }, "No diagram to show.")]);
$("#notices").append(
  listing("Could not be used", data.failures.map((failure) => ["error", failure]), { open: "", class: "error" }),
  listing("Not read, and so not judged", data.unread, { open: "" }),
  listing("Waivers and baseline entries that are no longer needed", data.unneeded));
for (const each of cards) thumbnails.observe(each);
route();
