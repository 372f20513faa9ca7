// Several diagrams, as cards. A thumbnail is drawn only while it is near the window.

function card({ path, name, checks }) {
  const folder = path.slice(0, -fileName(path).length);
  return html("a", { class: "card", title: path },
    html("div", { class: "thumbnail" }),
    html("div", { class: "caption" },
      html("p", { class: "folder" }, html("bdi", {}, folder || "./")),
      html("h2", {}, fileName(path)),
      html("p", {}, dotted(name, `${checks.join("/")} checks`)),
      html("div", { class: "tally" })));
}

function tally(report) {
  const wanted = Object.groupBy(findingsOf(report).filter((finding) => isWanted(finding)), ({ tone }) => tone);
  const tones = ["mended", "error", "warning", "waived"].filter((tone) => wanted[tone]);
  const counts = tones.map((tone) => html("span", { class: tone }, counted(wanted[tone].length, tone)));
  return [badge(report.passed, report.profile), ...counts];
}

function thumbnail(report) {
  const picture = new Picture(report.drawing);
  for (const finding of report.findings) if (isWanted(finding)) picture.mark(finding);
  return filled(picture.root, { "aria-hidden": true }, []);
}

const cards = new Map(many ? data.reports.map((report) => [card(report), report]) : []);
const thumbnails = new IntersectionObserver((changes) => {
  for (const { target, isIntersecting } of changes) {
    target.firstChild.replaceChildren(isIntersecting ? thumbnail(cards.get(target)) : "");
  }
}, { root: $("#gallery"), rootMargin: "400px" });

function showGallery() {
  const [last, reports] = [shown?.report, listed()];
  shown = null;
  thumbnails.disconnect();
  for (const [card, report] of cards) {
    card.hidden = !isListed(report);
    card.href = addressWith(opening(report));
    card.querySelector(".tally").replaceChildren(...tally(report));
    thumbnails.observe(card);
  }
  $("#gallery .empty").hidden = reports.length > 0;
  $("#gallery").prepend(notices);

  const passed = reports.filter((report) => report.passed).length;
  const mended = reports.flatMap((report) => report.mended).filter((finding) => isWanted(finding)).length;
  const some = reports.length < data.reports.length ? `${reports.length} of ` : "";
  head(some + counted(data.reports.length, "diagram"), badge(data.ok), dotted(
    data.isFix && `${MENDED} ${counted(mended, "finding")}`,
    `${passed} passed`,
    `${reports.length - passed} failed`,
    data.failures.length && `${counted(data.failures.length, "problem")} with the inputs`,
    data.unread.length && `${counted(data.unread.length, "file")} not read`));
  for (const [card, report] of cards) if (report === last) card.focus();
}

filled($("#gallery"), {}, [[...cards.keys()], html("p", { class: "empty" }, "No diagram to show.")]);
