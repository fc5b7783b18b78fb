// The table of repositories: columns, details, sorting and pagination.

const PAGE_SIZE = 50;
const MAX_STACK_ENTRIES = 5;
const MODE = document.body.dataset.mode;
const SEVERITY = ["failed", "drifted", "skipped", "ok", "unchanged"];
const DURATIONS = { seconds: "under a minute", minutes: "under ten minutes", long: "over ten minutes" };

const countVerified = (row) => row.commands.filter((command) => command.is_verified).length;
const formatTechnology = (technology, versions) => `${technology.name} ${versions.join("/")}`.trim();
const listWarnings = (row) => [...row.warnings, ...row.withheld.map((key) => `not applied without --trust-repositories: ${key}`)];
const createNote = (text, className = "quiet") => text && createElement("span", `note ${className}`, text);

const COLUMNS = [
  { title: "Repository", id: "name", getKey: (row) => row.name, createCell: createNameCell },
  {
    title: "Status", id: "status", getKey: (row) => SEVERITY.indexOf(row.status),
    createCell: (row) => [
      createElement("span", `badge ${row.status}`, row.status),
      createNote(listWarnings(row).length && formatCount(listWarnings(row).length, "warning"), "warning"),
    ],
  },
  { title: "Stack", id: "stack", getKey: (row) => row.languages[0]?.name ?? "", createCell: createStackCell },
  { title: "Test command", id: "test", getKey: (row) => row.test_command ?? "", createCell: createTestCell },
  makeNumberColumn("Verified", countVerified, formatNumber),
  makeNumberColumn("Agents", (row) => row.agents.length, formatNumber),
  makeNumberColumn("Time", (row) => row.seconds, (seconds) => `${seconds.toFixed(1)} s`),
];

const table = { rows: [], column: COLUMNS[1], isDescending: false, pageIndex: 0, expanded: new Set() };

function makeNumberColumn(title, getKey, formatValue) {
  return { title, id: "number", getKey, createCell: (row) => [row.status !== "failed" && formatValue(getKey(row))] };
}

function createNameCell(row) {
  const button = createButton("plain", row.name, null, row.name);
  button.ariaExpanded = `${table.expanded.has(row)}`;
  const note = row.findings.length > 1 ? formatCount(row.findings.length, "finding") : row.status !== "unchanged" && row.reason;
  return [button, createNote(note)];
}

function createStackCell(row) {
  const labels = row.stack.slice(0, MAX_STACK_ENTRIES).map((technology) => formatTechnology(technology, listReleaseLines(technology)));
  const omittedCount = row.stack.length - labels.length;
  return [row.languages[0]?.name, createNote(labels.join(", ") + (omittedCount ? ` and ${omittedCount} more` : ""))];
}

function createCommand({ run, cwd = ".", is_verified, duration }) {
  const verified = is_verified && ["✓ verified", DURATIONS[duration]].filter(Boolean).join(", ");
  return [createElement("code", "", run), createNote(cwd !== "." && `in ${cwd}/`), createNote(verified, "verified")];
}

function createTestCell(row) {
  if (row.test_command === null) return [];
  if (row.test_command === "") return [createElement("span", "warning", "no test command")];
  return createCommand(row.commands.find((command) => command.kind === "test") ?? { run: row.test_command });
}

function createAgentCard(row, agent) {
  const patterns = row.ownership.filter((rule) => rule.agent === agent.name);
  return createElement(
    "li", "card",
    createElement("b", "", agent.name),
    createElement("p", "quiet", `${agent.role_class} · ${agent.tools.join(", ")}`),
    createElement("p", "", agent.description),
    createElement("p", "patterns", ...patterns.map((rule) => createElement("code", "", rule.pattern))),
  );
}

function createDetailsRow(row) {
  const isPlanned = MODE !== "write" && row.changed.length > 0;
  const createSection = (title, className, items) => (items.length ? [createElement("h3", "", title), createElement("ul", className, ...items)] : []);
  const createTextSection = (title, texts) => createSection(title, "", texts.filter(Boolean).map((text) => createElement("li", "", text)));
  const createCommandItem = (command) => createElement("li", "", createElement("span", "quiet", command.kind), createElement("div", "", ...createCommand(command)));
  const cell = createElement(
    "td", "",
    ...createTextSection("Source", [row.source]),
    ...createTextSection(row.status, row.findings.length ? row.findings : [row.reason]),
    ...createTextSection("Warnings", listWarnings(row)),
    ...createSection("Commands", "commands", row.commands.map(createCommandItem)),
    ...createTextSection("Languages", [row.languages.map(({ name, share }) => `${name} ${Math.round(100 * share) || "<1"}%`).join(", ")]),
    ...createTextSection("Stack", [row.stack.map((technology) => formatTechnology(technology, technology.versions)).join(", ")]),
    ...createSection(`Agents${isPlanned ? " after the next update" : ""}, and the paths that they own`, "team", row.agents.map((agent) => createAgentCard(row, agent))),
    ...createTextSection(isPlanned ? "Files to change" : "Files written", [row.changed.join(", ")]),
  );
  return createElement("tr", "details", Object.assign(cell, { colSpan: COLUMNS.length }));
}

function createTableRows(row) {
  const cells = COLUMNS.map((column) => {
    const cell = createElement("td", column.id, ...column.createCell(row));
    cell.dataset.title = column.title;
    return cell;
  });
  const line = createElement("tr", "row", ...cells);
  const button = line.querySelector("button");
  line.onclick = ({ target }) => {
    if (target !== button && !getSelection().isCollapsed) return; // the user is selecting text to copy
    if (table.expanded.delete(row)) {
      line.nextSibling.remove();
    } else {
      table.expanded.add(row);
      line.after(createDetailsRow(row));
    }
    button.ariaExpanded = `${table.expanded.has(row)}`;
  };
  return table.expanded.has(row) ? [line, createDetailsRow(row)] : [line];
}

function drawTablePage() {
  const start = table.pageIndex * PAGE_SIZE;
  const page = table.rows.slice(start, start + PAGE_SIZE);
  const range = `${formatNumber(start + 1)}–${formatNumber(start + page.length)} of ${formatNumber(table.rows.length)}`;
  fillGroup("rows", page.flatMap(createTableRows));
  getById("count").textContent = page.length ? range : "No repository matches.";
  getById("previous").disabled = start === 0;
  getById("next").disabled = start + PAGE_SIZE >= table.rows.length;
  getById("previous").hidden = getById("next").hidden = table.rows.length <= PAGE_SIZE;
}

function createHeader(column) {
  const sortByColumn = () => {
    Object.assign(table, { column, isDescending: table.column === column ? !table.isDescending : column.id === "number" });
    drawTable(table.rows);
  };
  const header = createElement("th", column.id, createButton("plain", column.title, sortByColumn, column.title));
  if (column === table.column) header.ariaSort = table.isDescending ? "descending" : "ascending";
  return header;
}

function drawTable(rows) {
  const { column, isDescending } = table;
  const compareKeys = (a, b) => (typeof a === "number" ? a - b : compareNatural(a, b)) * (isDescending ? -1 : 1);
  table.rows = rows.toSorted((a, b) => compareKeys(column.getKey(a), column.getKey(b)) || compareNatural(a.name, b.name));
  table.pageIndex = 0;
  fillGroup("columns", COLUMNS.map(createHeader));
  drawTablePage();
}

function focusTable() {
  getById("repositories").scrollIntoView();
  getById("rows").querySelector("button")?.focus({ preventScroll: true });
}

function changePage(offset) {
  table.pageIndex += offset;
  drawTablePage();
  focusTable();
}

getById("previous").onclick = () => changePage(-1);
getById("next").onclick = () => changePage(1);
