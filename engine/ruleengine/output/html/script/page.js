// Shows what the address names, and answers the keys and the buttons.

let rendered;

function render() {
  if (rendered === location.hash) return;
  rendered = location.hash;
  readAddress();
  const addressed = addressedReport();
  const report = addressed ?? (many ? undefined : data.reports[0]);
  $("#gallery").hidden = Boolean(report);
  $("#detail").hidden = !report;
  $("#back").hidden = $("#paging").hidden = $("#paging-keys").hidden = !report || !many;
  showFilters(report);
  // A link from an earlier report may name what is no longer there.
  const hasFinding = report && findingsOf(report).some(({ name }) => name === state.finding);
  const gone = state.file && !addressed ? dotted(state.file, state.page) : state.finding && !hasFinding && state.finding;
  Object.assign($("#gone"), { hidden: !gone, textContent: `Not in this report: ${gone}` });
  if (!report) return showGallery();
  showDiagram(report);
  showPaging();
}

const stepDiagram = (by) => neighbour(by) && go(opening(neighbour(by)));

const KEYS = {
  j: () => stepFinding(1),
  k: () => stepFinding(-1),
  n: () => stepDiagram(1),
  p: () => stepDiagram(-1),
  "+": () => camera.zoom(1.4),
  "=": () => camera.zoom(1.4),
  "-": () => camera.zoom(1 / 1.4),
  0: () => camera.fly(camera.whole()),
  escape: () => (shown.chosen || !many ? choose(null) : go(opening())),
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
for (const button of document.querySelectorAll("[data-key]")) button.onclick = KEYS[button.dataset.key];
$("#back").onclick = () => go(opening());
$("#theme").onclick = () => {
  const { dataset } = document.documentElement;
  const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = dark ? "light" : "dark";
};
addEventListener("hashchange", render);
render();
