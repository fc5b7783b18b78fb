// Version comparison and the search query.

const VERSION_TERM = /^v?(\d+(?:\.\d+)*)(?:\.x?)?$/;

const parseVersion = (version) => version.match(/\d+(?:\.\d+)*/)?.[0] ?? version;
/** Return whether a version of `technology` starts with the segments of `prefix`: 3.1 matches 3.1.4, but not 3.12. */
const hasVersion = (technology, prefix) => technology.versions.some((version) => `${parseVersion(version)}.`.startsWith(`${prefix}.`));
const normalizeName = (name) => name.toLowerCase().replace(/\.?js$/, "").replaceAll("-", " ");

/** Return the release line of `version`: "4" for 4.2.1, but "0.115" for 0.115.2, and "3.12" for a runtime. */
function getReleaseLine(technology, version) {
  const [major, minor] = parseVersion(version).split(".");
  return minor !== undefined && (major === "0" || (technology.capability === "runtime" && major < 10)) ? `${major}.${minor}` : major;
}

const listReleaseLines = (technology) => [...new Set(technology.versions.map((version) => getReleaseLine(technology, version)))].sort(compareNatural);

/** Return the text of `row` that search terms match as substrings. It excludes versions, which match by segment. */
function getSearchText(row) {
  const names = [row.languages, row.stack, row.agents].map(joinNames);
  const messages = [row.reason, ...row.findings, ...row.warnings, ...row.withheld];
  return [row.name, row.source, row.status, row.test_command, ...names, ...messages].join("\n").toLowerCase();
}

/** Return the `technologies` that the last of `words` name, and how many words that takes. A full name takes precedence. */
function findNamedTechnologies(words, technologies) {
  for (let wordCount = words.length; wordCount > 0; wordCount--) {
    const name = normalizeName(words.slice(-wordCount).join(" "));
    const matches = technologies.filter((technology) => [technology.id, technology.name].map(normalizeName).includes(name));
    if (matches.length) return { matches, wordCount };
  }
  const matches = technologies.filter((technology) => normalizeName(technology.name).split(" ").includes(words.at(-1)));
  return { matches, wordCount: matches.length ? 1 : 0 };
}

/** Return the row predicates of `query`. A version after the name of one of `technologies` applies to it alone. */
function parseQuery(query, technologies) {
  const predicates = [];
  const words = [];
  const matchWords = () => predicates.push(...words.splice(0).map((word) => (row) => row.text.includes(word)));
  for (const term of query.toLowerCase().split(/\s+|@(?=\d)/).filter(Boolean)) {
    const version = term.match(VERSION_TERM)?.[1];
    if (!version) {
      words.push(term);
      continue;
    }
    const { matches, wordCount } = findNamedTechnologies(words, technologies);
    const isBare = words.length === 0; // after any other word, the number is only text: `python 3` must not find Flask 3
    words.length -= wordCount;
    matchWords();
    const ids = new Set(matches.map((technology) => technology.id));
    const wholeNumber = new RegExp(`(?<!\\d\\.?)${term.replaceAll(".", "\\.")}(?!\\d)`);
    predicates.push(
      ids.size
        ? (row) => row.stack.some((technology) => ids.has(technology.id) && hasVersion(technology, version))
        : (row) => wholeNumber.test(row.text) || (isBare && row.stack.some((technology) => hasVersion(technology, version))),
    );
  }
  matchWords();
  return predicates;
}
