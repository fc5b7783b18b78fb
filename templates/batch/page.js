// The filters, and the summaries that follow them. Each count is the number of rows that activating it shows.

const MAX_BARS = 60;
const MAX_MESSAGES = 3;
const MAX_NAMES = 4;
const FRAMEWORKS = new Set(["runtime", "web-server", "api", "ui-framework", "mobile", "desktop", "game", "orm", "ml"]);

// Replace bidirectional control characters, which could make one name display as another.
const rows = JSON.parse(getById("data").textContent.replace(/[\u202a-\u202e\u2066-\u2069]/g, "\ufffd"));
for (const row of rows) row.text = getSearchText(row);
const technologies = [...new Map(rows.flatMap((row) => row.stack.map((technology) => [technology.id, technology]))).values()];

const hasStatus = (status) => (row) => row.status === status;
const listReason = (row) => [row.reason];
// A view with `listMessages` also gets a card under the tiles. Outside its `modes` a view is hidden if empty:
// a dry run does not look for drift, so it must not show a count of 0.
const VIEWS = [
  { label: "Repositories", test: () => true },
  { label: "Failed", tone: "failed", test: hasStatus("failed"), listMessages: listReason },
  { label: "Drifted", tone: "drifted", test: hasStatus("drifted"), listMessages: listReason, modes: ["check"] },
  { label: "Skipped", tone: "skipped", test: hasStatus("skipped"), listMessages: listReason },
  { label: "OK", tone: "ok", test: hasStatus("ok") },
  { label: "Unchanged", tone: "ok", test: hasStatus("unchanged"), modes: ["write", "patch"] },
  { label: "With warnings", tone: "drifted", test: (row) => listWarnings(row).length > 0, listMessages: listWarnings },
  { label: "No test command", tone: "drifted", test: (row) => row.test_command === "", listMessages: (row) => [row.languages[0]?.name ?? "No source code"] },
  { label: "Verified commands", tone: "ok", test: (row) => countVerified(row) > 0 },
  { label: "Not verified", test: (row) => row.commands.length > 0 && countVerified(row) === 0 },
].filter((view) => (view.modes?.includes(MODE) ?? true) || rows.some(view.test));

// A facet's label starts with its kind, so the language TypeScript and the technology TypeScript are separate facets.
const filters = { view: VIEWS[0], facets: new Map() };

/** Return [key, rows] pairs for the keys that `getKeys` yields over `subset`, by descending row count. */
function groupByKey(subset, getKeys) {
  const groups = new Map();
  for (const row of subset) {
    for (const key of new Set(getKeys(row))) (groups.get(key) ?? groups.set(key, []).get(key)).push(row);
  }
  return [...groups].sort((a, b) => b[1].length - a[1].length || compareNatural(a[0], b[0]));
}

function selectView(view) {
  filters.view = view;
  refreshPage();
}

function toggleFacet(label, test) {
  if (!filters.facets.delete(label)) filters.facets.set(label, test);
  refreshPage();
}

function createFacetButton(className, label, test, ...children) {
  const button = createButton(className, label, () => toggleFacet(label, test), ...children);
  return Object.assign(button, { ariaPressed: `${filters.facets.has(label)}` });
}

function describeOutcome() {
  const count = rows.filter((row) => row.changed.length).length;
  const share = `${formatNumber(count)} of ${formatCount(rows.length, "repository", "repositories")}`;
  if (MODE === "check") return "A check for drift: nothing was written.";
  const outcomes = {
    write: count ? `Teams were written for ${share}.` : "No team was written.",
    patch: count ? `Patches were written for ${share}.` : "No patch was written.",
    "dry-run": `A dry run: ${share} would change.`,
  };
  return `${outcomes[MODE]} To look for drift, run with --check.`;
}

// Tiles and attention cards

function createTile(view, subset) {
  const count = subset.filter(view.test).length;
  const toggleView = () => selectView(view === filters.view ? VIEWS[0] : view);
  const tile = createButton(`tile ${count ? (view.tone ?? "") : "zero"}`, view.label, toggleView, createElement("b", "", formatNumber(count)), view.label);
  return Object.assign(tile, { ariaPressed: `${view === filters.view}` });
}

function showInTable(label, test) {
  filters.facets.set(label, test);
  refreshPage();
  focusTable();
}

function createMessageItem(view, message, group) {
  const label = `${view.label}: ${message}`;
  const showGroup = () => {
    if (group.length === 1) table.expanded.add(group[0]);
    showInTable(label, (row) => view.test(row) && view.listMessages(row).includes(message));
  };
  const names = joinNames(group.slice(0, MAX_NAMES)) + (group.length > MAX_NAMES ? ` and ${formatNumber(group.length - MAX_NAMES)} more` : "");
  return createElement("li", "", createButton("plain", label, showGroup, createElement("span", "link", names), createNote(message)));
}

function createAttentionCards(view, subset) {
  const matches = view.listMessages ? subset.filter(view.test) : [];
  if (!matches.length) return [];
  const groups = groupByKey(matches, view.listMessages);
  const showAll = createButton("plain link", view.label, () => showInTable(view.label, view.test), `Show all ${formatNumber(matches.length)}`);
  const title = createElement("div", "title", createElement("h2", "", view.label), matches.length > 1 && showAll);
  const list = createElement("ul", "", ...groups.slice(0, MAX_MESSAGES).map(([message, group]) => createMessageItem(view, message, group)));
  const omitted = groups.length > MAX_MESSAGES && `and ${formatNumber(groups.length - MAX_MESSAGES)} more`;
  return [createElement("section", `card ${view.tone}`, title, list, createNote(omitted))];
}

// Charts

function fillChart(id, groups, createBar) {
  const omitted = groups.length > MAX_BARS && `and ${formatNumber(groups.length - MAX_BARS)} more`;
  fillGroup(id, [...groups.slice(0, MAX_BARS).map(createBar), createElement("p", "quiet", groups.length ? omitted : "None found.")]);
}

function drawBars(id, kind, getKeys) {
  const groups = groupByKey(table.rows, getKeys);
  fillChart(id, groups, ([key, group]) => {
    const fill = createElement("span", "fill");
    fill.style.width = `${(100 * group.length) / groups[0][1].length}%`;
    const cells = [createElement("span", "", key), fill, createElement("span", "", formatNumber(group.length))];
    return createFacetButton("plain bar", `${kind}: ${key}`, (row) => getKeys(row).includes(key), ...cells);
  });
}

function createVersionBar([name, group]) {
  const listRowLines = (row) => row.stack.filter((technology) => technology.name === name).flatMap(listReleaseLines);
  const lines = groupByKey(group, listRowLines).sort((a, b) => compareNatural(a[0], b[0]));
  const segments = lines.map(([line, { length }], index) => {
    const segment = createFacetButton("plain", `Version: ${name} ${line}`, (row) => listRowLines(row).includes(line), line);
    segment.title = segment.ariaLabel = `${name} ${line}: ${formatNumber(length)} of ${formatNumber(group.length)}`;
    segment.style.flexGrow = length;
    segment.style.setProperty("--age", `${10 + (30 * (index + 1)) / lines.length}%`);
    return segment;
  });
  return createElement("div", "bar", createElement("span", "", name), createElement("span", "segments", ...segments), createElement("span", "", formatNumber(group.length)));
}

function drawCharts() {
  const { value: languageKind, selectedIndex } = getById("language-kind");
  const languageCount = selectedIndex === 0 ? 1 : Infinity;
  const capability = getById("capability").value;
  const listNames = (row, test) => row.stack.filter(test).map((technology) => technology.name);
  const isVersionedFramework = (technology) => FRAMEWORKS.has(technology.capability) && technology.versions.length;
  drawBars("languages", languageKind, (row) => row.languages.slice(0, languageCount).map((language) => language.name));
  drawBars("technologies", "Technology", (row) => listNames(row, (technology) => !capability || technology.capability === capability));
  fillChart("versions", groupByKey(table.rows, (row) => listNames(row, isVersionedFramework)), createVersionBar);
}

// The whole page

function drawFilters() {
  const createChip = (label, removeFilter) =>
    Object.assign(createButton("", label, removeFilter, createElement("span", "", label)), { title: label, ariaLabel: `Remove filter: ${label}` });
  fillGroup("filters", [
    ...(filters.view === VIEWS[0] ? [] : [createChip(filters.view.label, () => selectView(VIEWS[0]))]),
    ...[...filters.facets.keys()].map((label) => createChip(label, () => toggleFacet(label))),
  ]);
  getById("matches").textContent = `${formatNumber(table.rows.length)} of ${formatNumber(rows.length)}`;
}

function refreshPage() {
  const tests = [...filters.facets.values(), ...parseQuery(getById("search").value, technologies)];
  const subset = rows.filter((row) => tests.every((test) => test(row)));
  drawTable(subset.filter(filters.view.test));
  fillGroup("tiles", VIEWS.map((view) => createTile(view, subset)));
  fillGroup("attention", VIEWS.flatMap((view) => createAttentionCards(view, table.rows)));
  drawCharts();
  drawFilters();
  // Keep scroll targets clear of the sticky search bar, whose height depends on the filters.
  document.body.style.setProperty("--search-height", `${document.querySelector("search").offsetHeight}px`);
  if (document.activeElement.matches("main button")) document.activeElement.scrollIntoView({ block: "nearest" });
}

const capabilities = new Set(technologies.map((technology) => technology.capability).filter(Boolean));
getById("capability").append(new Option("All kinds", ""), ...[...capabilities].sort().map((kind) => new Option(kind)));
getById("outcome").textContent = describeOutcome();
getById("charts").open = getComputedStyle(getById("charts")).getPropertyValue("--is-sidebar") !== "";
getById("search").oninput = refreshPage;
getById("search").onkeydown = (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  event.preventDefault(); // or the key press would also activate the row that receives the focus
  focusTable();
};
getById("matches").onclick = focusTable;
getById("capability").onchange = getById("language-kind").onchange = drawCharts;
getById("theme").onclick = () => {
  const root = document.documentElement.dataset;
  const isDark = root.theme ? root.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.theme = isDark ? "light" : "dark";
};
document.onkeydown = (event) => {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target === getById("search")) return;
  event.preventDefault();
  getById("search").focus();
};
refreshPage();
