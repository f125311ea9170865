
// The address holds the whole view, as "#section?query": the comparison that the
// tables show, the filters, and how many cards are out. All else follows from it.

const CARDS_AT_A_TIME = 20;
const form = byId("filters");

let section = "", query = new URLSearchParams();
let listed = { entries: [] }; // what the cards are drawn from
let origin = null; // the link that led to the replies

function parse(address) {
  const [, name, rest] = address.match(/^#?([^?]*)\??(.*)/);
  return [name, new URLSearchParams(rest)];
}

const addressOf = (name) => `#${name}${query.size > 0 ? "?" : ""}${query}`;

function remember(method) {
  try {
    history[method]("seen", "", addressOf(section));
  } catch {
    // A mail reader's sandbox may forbid it; the page works all the same.
  }
}

function describe({ entries, unit, leads, leading, words, onSide }, first) {
  const where = data.whole ? "" : " in this page's sample";
  if (entries.length === 0) return `No ${unit[0]}${where} matches.`;
  const found = `${counting(entries.length, unit)}${where}.`;
  if (!leads) return found;
  const sides = onSide && [0, 1].map((i) => entries.filter((entry) => onSide(entry, i)).length.toLocaleString("en")).join(" → ");
  return `${found} ${sides ? `${sides} ${words}; ` : ""}${counting(first, [leading, leading])}${first > 0 && first < entries.length ? ", listed first" : ""}.`;
}

function chip(label, ...keys) {
  const button = element("button", "chip", label + " ×");
  button.type = "button";
  button.setAttribute("aria-label", "Remove the filter " + visible(label));
  button.addEventListener("click", () => {
    change(Object.fromEntries(keys.map((key) => [key, ""])));
    byId("pairs-title").focus();
  });
  return button;
}

// list starts the cards afresh.
function list(want) {
  const pattern = patternOf(want.search), selection = select({ ...want, pattern });
  const { first = [], others = [] } = Object.groupBy(selection.entries, (entry) => (selection.leads?.(entry) ? "first" : "others"));
  const beside = data.comparisons?.[want.beside];
  byId("status").textContent = describe(selection, first.length);
  byId("chips").replaceChildren(...[
    selection.name && chip(selection.name, "count", "edit", "failure", "audit", "agreement"),
    want.blind && chip("labelled blind", "blind"),
    beside && chip("in " + beside.name, "beside"),
    failures.has(want.failure) && chip(want.failure.replace("_", " "), "failure"),
    ...["fixture", "set", "edit"].map((key) => want[key] && chip(`${key}: ${want[key]}`, key)),
  ].filter(Boolean));
  byId("cards").replaceChildren();
  return { entries: first.concat(others), pattern };
}

function fillForm(want) {
  const { arms, category, outcome, search, flipped } = form.elements;
  const side = ["subject", "comparison"].find((key) => want[key]);
  arms.value = side ? `${side}=${want[side]}` : "";
  for (const field of [category, outcome, search]) field.value = want[field.name] ?? "";
  flipped.checked = Boolean(want.flipped);
}

function showScope(wanted) {
  const choice = byId("scope");
  if (!choice) return;
  choice.value = [wanted, data.scope, "all"].find((value) => [...choice.options].some((option) => option.value === value));
  for (const node of document.querySelectorAll("[data-scope]")) node.hidden = choice.value !== "all" && node.dataset.scope !== choice.value;
  byId("scope-bar").hidden = false;
}

// An address may name an arm that this page lacks, as when it was another report's.
function isKnown([key, value]) {
  const choices = { subject: data.subjects, comparison: data.comparisons, beside: data.comparisons };
  return value && (!Object.hasOwn(choices, key) || (/^\d+$/.test(value) && value < choices[key]?.length));
}

function render() {
  const { scope, shown, ...want } = Object.fromEntries([...query].filter(isKnown));
  showScope(scope ?? want.beside ?? want.comparison);
  fillForm(want);
  if (listed.key !== keyOf(want)) listed = { ...list(want), key: keyOf(want) };
  const cards = byId("cards");
  cards.append(...listed.entries.slice(cards.childElementCount, Number(shown) || CARDS_AT_A_TIME).map((entry) => card(entry, listed.pattern)));
  byId("more").hidden = cards.childElementCount === listed.entries.length;
  byId("back").hidden = !origin;
  for (const link of document.querySelectorAll("nav a")) link.setAttribute("href", addressOf(parse(link.hash)[0]));
}

const currentScope = () => (byId("scope") ? { scope: byId("scope").value } : {});

function change(values, where = "pairs") {
  for (const [key, value] of Object.entries({ ...currentScope(), shown: "", ...values })) {
    if (value) query.set(key, value);
    else query.delete(key);
  }
  section = where;
  render();
  remember("replaceState");
}

function goToSection() {
  byId(section)?.scrollIntoView();
  if (section === "pairs") byId("pairs-title").focus({ preventScroll: true });
}

// At an address that was seen before, the browser brings back the place.
function readAddress() {
  [section, query] = parse(location.hash);
  render();
  if (history.state || !location.hash) return;
  remember("replaceState");
  goToSection();
}

// A number's link replaces the filters, and the menu's keeps them.
function followLink(event) {
  const link = event.target.closest('a[href^="#"]');
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const [name, filters] = parse(link.getAttribute("href"));
  if (link.closest("main") && link.getAttribute("href").includes("?")) {
    origin = link;
    query = new URLSearchParams({ ...Object.fromEntries(filters), ...currentScope() });
  }
  section = name;
  remember("pushState");
  render();
  goToSection();
}

function readForm({ target }) {
  const value = target.type === "checkbox" ? (target.checked ? "1" : "") : target.value;
  if (target.name === "arms") change({ comparison: "", subject: "", beside: "", ...Object.fromEntries(new URLSearchParams(value)) });
  else change({ [target.name]: value });
}

function setUpFilters() {
  const option = (text, value) => new Option(visible(text), value);
  const group = (label, key, names) =>
    Object.assign(element("optgroup", "", (names ?? []).map((name, i) => option(name, `${key}=${i}`))), { label });
  const categories = new Set((data.fixtures ?? []).map((fixture) => fixture.category));
  form.elements.arms.append(group("Comparisons", "comparison", data.comparisons?.map(({ name }) => name)), group("One arm", "subject", data.subjects));
  form.elements.category.append(...[...categories].sort().map((name) => option(name, name)));
  form.elements.outcome.append(...[...outcomes.keys()].map((name) => option(name.replace("_", " "), name)));
  form.addEventListener("input", readForm);
  form.addEventListener("submit", (event) => event.preventDefault());
}

function setUpButtons() {
  byId("scope")?.addEventListener("input", () => change({ shown: query.get("shown") }, section));
  byId("more").addEventListener("click", () => {
    const shown = byId("cards").childElementCount;
    change({ shown: shown + CARDS_AT_A_TIME });
    Object.assign(byId("cards").children[shown], { tabIndex: -1 }).focus();
  });
  byId("back").addEventListener("click", () => {
    origin.scrollIntoView({ block: "center" });
    origin.focus({ preventScroll: true });
  });
}

// The name of a row with details becomes the button that unfolds them.
function setUpDetails(row) {
  const details = [], name = row.cells[0], button = element("button", "unfold", [...name.childNodes]);
  for (let next = row.nextElementSibling; next?.matches(".details"); next = next.nextElementSibling) details.push(next);
  const show = (open) => {
    button.setAttribute("aria-expanded", open);
    for (const detail of details) detail.hidden = !open;
  };
  button.addEventListener("click", () => show(details[0].hidden));
  name.append(button);
  show(false);
}

setUpFilters();
setUpButtons();
document.querySelectorAll("tr:not(.details):has(+ .details)").forEach(setUpDetails);
document.addEventListener("click", followLink);
window.addEventListener("popstate", readAddress);
readAddress();
