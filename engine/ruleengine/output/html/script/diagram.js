// One diagram: its picture, or a fix's two, beside its findings.

/** The report on show, with an entry for each of its findings and the one that is chosen; or null. */
let shown = null;

function entry(finding, number, picture) {
  const row = html("button", { class: `finding ${finding.tone}`, "aria-pressed": false, title: data.rules[finding.rule] ?? "" },
    html("span", { class: "number" }, number),
    html("span", { class: "about" },
      html("code", {}, finding.rule),
      html("small", {}, dotted(finding.severity, finding.line && `line ${finding.line}`))),
    html("span", {}, finding.message),
    finding.tone !== "mended" && finding.correction && html("span", { class: "correction" }, finding.correction),
    finding.note && html("em", {}, finding.note));
  const self = { finding, row, mark: picture.mark(finding, number) };
  row.onclick = () => choose(shown.chosen === self ? null : self);
  self.mark?.addEventListener("click", () => choose(self));
  return self;
}

const choose = (next) => go({ ...opening(shown.report), finding: next?.finding.name }, true);

function whyNoFindings({ findings, waived, notRun }) {
  if (findings.length) return "No finding passes the filters.";
  if (waived.length) return `Nothing was found beyond ${counted(waived.length, "waived finding")}.`;
  const isWhole = notRun.every(([, kind]) => kind === "not-supplied");
  return isWhole ? "No measurable defect was found." : "Nothing was found in the part that could be judged.";
}

/** The rules that did not run, or not wholly, under each reason. */
function notRun(report, title, kind, attributes) {
  const rows = report.notRun.filter((row) => row[1] === kind);
  const reasons = [...Map.groupBy(rows, (row) => row[2])].map(([why, own]) => [why, own.map(([rule]) => rule).join(", ")]);
  return section(title, rows.length, filled(table(reasons), { class: "reasons" }, []), attributes);
}

function openDiagram(report) {
  const [before, after] = [report.before && new Picture(report.before), new Picture(report.drawing)];
  camera.pictures = before ? [before, after] : [after];
  $("#canvas").replaceChildren(...camera.pictures.map((each) =>
    html("figure", {}, each.root, before && html("figcaption", {}, each === before ? "Before" : "After"))));

  const mended = report.mended.map((finding, index) => entry(finding, String(index + 1), before));
  const open = report.findings.map((finding, index) => entry(finding, String(mended.length + index + 1), after));
  const waived = report.waived.map((finding) => entry(finding, "\u2713", after));
  const rows = (entries) => html("div", {}, entries.map(({ row }) => row));
  const [opened, openedIfQuiet] = [{ open: "" }, open.length + mended.length ? {} : { open: "" }];
  const remaining = html("div", {}, rows(open), html("p", { class: "empty" }, whyNoFindings(report)));
  $("aside").replaceChildren(
    many ? "" : notices,
    notRun(report, "Crashed", "crashed", { ...opened, class: "error" }),
    section(MENDED, mended.length, rows(mended), { ...opened, class: "mended" }),
    listing(`${MENDED} in part`, report.eased, opened),
    before ? section("Left", String(open.length), remaining, opened) : remaining,
    listing("Cannot be written: make these changes by hand", report.suggestions, opened),
    section("Waived", waived.length, rows(waived), openedIfQuiet),
    notRun(report, "Partly judged", "partial", opened),
    notRun(report, "Not run", "not-supplied"),
    listing("Suppressed", report.suppressed),
    listing("Metrics", report.metrics, openedIfQuiet),
    section("Receipt", "", table(report.receipt)));
  $("aside").scrollTop = 0;
  shown = { report, entries: [...mended, ...open, ...waived], chosen: null };

  const checks = `${report.checks[0]} of ${report.checks[1]} checks passed`;
  const stalled = report.stalled && !data.isFix && "stalled: these are the findings of the previous report";
  const title = fileName(report.path);
  head(title, badge(report.passed, report.profile), dotted(report.name, report.path, checks, stalled), dotted(title, report.page));
  camera.jump(camera.whole());
  if (many && !$("#paging").contains(document.activeElement)) $("#canvas").focus();
}

function showDiagram(report) {
  const isNew = shown?.report !== report;
  if (isNew) openDiagram(report);
  const chosen = shown.entries.find(({ finding }) => finding.name === state.finding) ?? null;
  for (const each of shown.entries) {
    each.row.hidden = each !== chosen && !isWanted(each.finding);
    each.mark?.toggleAttribute("hidden", each.row.hidden);
  }
  $("aside .empty").hidden = report.findings.some((finding) => isWanted(finding));
  if (chosen !== shown.chosen) showChoice(chosen, isNew ? "jump" : "fly");
}

function showChoice(next, motion) {
  for (const each of [shown.chosen, next].filter(Boolean)) {
    each.row.setAttribute("aria-pressed", each === next);
    each.mark?.classList.toggle("chosen", each === next);
  }
  shown.chosen = next;
  const frame = frameOf(next?.mark);
  const [was, is = []] = camera.pictures.map((each) => each.highlight(next?.finding.subjects ?? [], next?.finding.tone ?? "", frame));
  // A repair may have moved a subject out of the frame. One that is far larger than the frame is still in it.
  const moved = frame ? is.filter((box, n) => String(box) !== String(was[n]) && box[2] * box[3] <= 4 * frame[2] * frame[3]) : [];
  camera[motion](frame ? camera.framing(around([frame, ...moved]), 0.86) : camera.whole());
  next?.row.closest("details")?.setAttribute("open", "");
  next?.row.focus();
}

function stepFinding(by) {
  const entries = shown.entries.filter(({ row }) => row.checkVisibility());
  const place = entries.indexOf(shown.chosen);
  if (entries.length) choose(entries.at(place < 0 ? Math.min(by, 0) : (place + by) % entries.length));
}

/** The nearest diagram before or after this one that passes the filters. */
function neighbour(by) {
  const index = data.reports.indexOf(shown.report);
  return (by > 0 ? data.reports.slice(index + 1) : data.reports.slice(0, index).reverse()).find((each) => isListed(each));
}

function showPaging() {
  const [previous, place, next] = $("#paging").children;
  const reports = listed();
  const number = reports.indexOf(shown.report) + 1;
  place.textContent = number ? `${number} of ${reports.length}` : "";
  previous.disabled = !neighbour(-1);
  next.disabled = !neighbour(1);
}
