// Building the page. Every word from a diagram enters it as a text node: only our drawings are parsed.

const data = JSON.parse(document.getElementById("data").textContent);
const $ = (selector) => document.querySelector(selector);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}
const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const MENDED = data.isTrial ? "Would mend" : "Mended";
const UNCHANGING = ["info", "failing", "changed", "mended", "waived"];
const counted = (count, noun) => `${count} ${noun}${count === 1 || UNCHANGING.includes(noun) ? "" : "s"}`;
const fileName = (path) => path.split(/[\\/]/).pop();
const dotted = (...parts) => parts.filter(Boolean).join(" \u00b7 ");

function badge(passed, profile = "") {
  const verdict = passed ? "pass" : "fail";
  return html("span", { class: `badge ${verdict}` }, dotted(fileName(profile), data.isTrial ? `would ${verdict}` : verdict).toUpperCase());
}

function section(title, count, body, attributes = {}) {
  const summary = html("summary", {}, title, html("small", {}, String(count)));
  return count === 0 ? "" : html("details", attributes, summary, body);
}

const table = (rows) => html("dl", {}, rows.flatMap(([key, value]) => [html("dt", {}, key), html("dd", {}, value)]));
const listing = (title, rows, attributes) => section(title, rows.length, table(rows), attributes);

/** The top of the page, and the name of its tab. */
function head(title, verdict, detail, tab = title) {
  $("h1").replaceChildren(html("span", {}, title), verdict);
  $("#heading p").textContent = $("#heading p").title = detail;
  document.title = dotted(tab, verdict.textContent, "ruleengine");
}

/** What concerns the whole run. A long list starts folded, or it would push all else out of sight. */
const openIfShort = (rows) => (rows.length <= 3 || !data.reports.length ? { open: "" } : {});
const notices = html("section", { id: "notices", "aria-label": "About the whole run" },
  listing("Could not be used", data.failures.map((failure) => ["error", failure]), { ...openIfShort(data.failures), class: "error" }),
  listing("Not read, and so not judged", data.unread, openIfShort(data.unread)),
  listing("Waivers and baseline entries that are no longer needed", data.unneeded));
