"use strict";
// Words reach the page only as text nodes, never as markup.
const FIRST_ROWS = 10, MORE_ROWS = 50;
const UNDECOMPOSED = { Æ: "AE", Œ: "OE", Ø: "O", Ł: "L", Đ: "D" };
const [search, least, leastShown, body, count, more, data] =
  ["search", "least", "least-shown", "entries", "count", "more", "words"].map((id) => document.getElementById(id));

// Upper case joins ß with ss, and ς with σ. Marks that are vowels, as in Devanagari, are kept.
const fold = (text) => text.normalize("NFKD").replace(/(?=\p{M})\p{Diacritic}/gu, "")
  .toLowerCase().toUpperCase().replace(/[ÆŒØŁĐ]/g, (letter) => UNDECOMPOSED[letter]);
const isGiven = ([, percent]) => percent === null;
const entries = JSON.parse(data.textContent).map(([word, ...candidates]) => ({ word, candidates }));
let found = [];

// Lower is better: the whole word or its translation, the start of one, a part of one, another candidate.
function closeness(entry, query) {
  entry.keys ??= [entry.word, ...entry.candidates.map(([text]) => text)].map(fold);
  const pair = entry.keys.slice(0, 2);
  if (pair.includes(query)) return 0;
  if (pair.some((key) => key.startsWith(query))) return 1;
  if (pair.some((key) => key.includes(query))) return 2;
  return entry.keys.some((key) => key.includes(query)) ? 3 : -1;
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const isolated = (text) => element("bdi", {}, text);
const givenMark = () => element("span", { className: "badge" }, "given");
const bar = (percent) => element("span", { className: "bar" },
  element("span", {}, `${percent}%`), element("meter", { max: 100, value: percent, ariaHidden: "true" }));
const otherCandidate = (other) => element("span", {},
  isolated(other[0]), " ", isGiven(other) ? givenMark() : element("small", {}, `${other[1]}%`));

function row({ word, candidates: [best, ...others] }) {
  return element("tr", {},
    element("th", { scope: "row" }, isolated(word)),
    element("td", {}, isolated(best[0])),
    element("td", {}, isGiven(best) ? givenMark() : bar(best[1])),
    element("td", { className: "words" }, ...others.map(otherCandidate)));
}

function show(rows) {
  body.append(...found.slice(body.rows.length, body.rows.length + rows).map(row));
  const shown = body.rows.length, number = (value) => value.toLocaleString("en");
  count.textContent = found.length ? `Showing ${number(shown)} of ${number(found.length)}` : "No entry matches";
  more.hidden = shown === found.length;
}

function filter() {
  const query = fold(search.value.trim()), percent = least.valueAsNumber, tiers = [[], [], [], []];
  for (const entry of entries) {
    const [best] = entry.candidates;
    if (isGiven(best) || best[1] >= percent) tiers[query ? closeness(entry, query) : 0]?.push(entry);
  }
  found = tiers.flat();
  leastShown.textContent = percent;
  body.replaceChildren();
  show(FIRST_ROWS);
}

search.addEventListener("input", filter);
least.addEventListener("input", filter);
more.addEventListener("click", () => show(MORE_ROWS));
filter();
