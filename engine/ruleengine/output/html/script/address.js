// The address holds all that is on show, by name: file, page, finding, only, severity, rule and find.

// One diagram that passes must not stand for a run in which other files could not be read.
const many = data.reports.length !== 1 || data.failures.length > 0;

let state = {};
const readAddress = () => (state = Object.fromEntries(new URLSearchParams(location.hash.slice(1))));

function addressWith(changes) {
  const pairs = Object.entries({ ...state, ...changes }).filter(([, value]) => value);
  return "#" + String(new URLSearchParams(pairs)).replace(/%2F|%3A|%2C/g, decodeURIComponent);
}

/** Show something else. Back undoes this, unless it is `passing`: a keystroke or a step in a list. */
function go(changes, passing = false) {
  location[passing ? "replace" : "assign"](addressWith(changes));
  render();
}

/** The changes that open a diagram, or with none the gallery. */
const opening = (report) => ({ file: report?.path, page: report?.page, finding: "" });

function addressedReport() {
  if (!state.file) return many ? undefined : data.reports[0];
  return data.reports.find(({ path, page }) => path === state.file && (!state.page || page === state.page));
}
