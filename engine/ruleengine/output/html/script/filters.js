// The filters. Each button counts what pressing it would show, given the other filters.

const SEVERITIES = ["error", "warning", "info"];
const KINDS = { failing: (report) => !report.passed, changed: (report) => Boolean(report.before) };

const findingsOf = (report) => [...report.mended, ...report.findings, ...report.waived];
const isWanted = (finding, { severity, rule } = state) =>
  (!severity || finding.tone === severity) && (!rule || finding.rule === rule);

function isListed(report, filters = state) {
  const { only, find = "", severity, rule } = filters;
  return (KINDS[only]?.(report) ?? true)
    && `${report.path} ${report.name}`.toLowerCase().includes(find.toLowerCase())
    && (!(severity || rule) || findingsOf(report).some((finding) => isWanted(finding, filters)));
}

const listed = (filters) => data.reports.filter((report) => isListed(report, filters));

function chip(key, value) {
  const button = html("button", { class: `control ${value}` });
  button.onclick = () => go({ [key]: state[key] === value ? "" : value, finding: "" });
  return { key, value, button };
}

const chips = [...Object.keys(KINDS).map((kind) => chip("only", kind)), ...SEVERITIES.map((each) => chip("severity", each))];

function showFilters(report) {
  for (const { key, value, button } of chips) {
    const filters = { ...state, [key]: value };
    const reports = report ? [report] : listed(filters);
    const things = key === "only" ? reports : reports.flatMap((each) => each.findings.filter((f) => isWanted(f, filters)));
    const isPressed = state[key] === value;
    button.textContent = counted(things.length, value);
    button.setAttribute("aria-pressed", isPressed);
    button.hidden = (key === "only" && Boolean(report)) || !(things.length || isPressed);
  }
  // A link may name a rule that finds nothing any more.
  const rules = new Set([...Object.keys(data.rules), state.rule].filter(Boolean));
  $("#rule").length = 1;
  filled($("#rule"), {}, [...rules].map((rule) => html("option", {}, rule))).value = state.rule ?? "";
  $("#search").value = state.find ?? "";
  $("#search").hidden = Boolean(report);
}

$("#filters").prepend(...chips.map(({ button }) => button));
$("#rule").onchange = ({ target }) => go({ rule: target.value, finding: "" });
$("#search").oninput = ({ target }) => go({ find: target.value }, Boolean(state.find));
