
// The address after "#pairs?" holds the filters, so that links, Back and
// bookmarks all work.

const PREFIX = "#pairs?";
const CARDS_AT_A_TIME = 20;
const TOO_MANY_COMPARISONS = 3;

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const form = byId("filters");

for (const reply of data.replies ?? []) reply.verdict = data.verdicts[reply.verdict];
const pairs = (data.pairs ?? []).map(([comparison, fixture, seed, ...rest]) => ({
  comparison,
  seed,
  fixture: data.fixtures[fixture],
  sides: [rest.slice(0, 2), rest.slice(2)].map(([subject, reply]) => ({ subject, name: data.subjects[subject], reply: data.replies[reply] })),
}));

let query = new URLSearchParams();
let matches = [];
let origin = null; // the link that led to the pairs

function mentions(pair, words) {
  const { fixture } = pair;
  fixture.searched ??= [fixture.id, ...fixture.asked.map((part) => part.text)].join("\n").toLowerCase();
  return fixture.searched.includes(words) || pair.sides.some(({ reply }) => {
    if (reply) reply.searched ??= [reply.text, reply.thinking, reply.raw_text, reply.error].join("\n").toLowerCase();
    return reply?.searched.includes(words);
  });
}

function passesFilters(pair, sides, want) {
  const { fixture } = pair;
  const category = want.count === "contrast_consistency" ? fixture.set_category : fixture.category;
  const hasOutcome = outcomes.get(want.outcome);
  return (!want.comparison || pair.comparison === Number(want.comparison))
    && (!want.category || category === want.category)
    && (!want.fixture || fixture.id === want.fixture)
    && (!want.set || fixture.set === want.set)
    && (!want.edit || fixture.edit === want.edit || fixture.edit === "original")
    && (!want.flipped || differs(traits.accuracy, pair))
    && (!hasOutcome || sides.some(({ reply }) => reply && hasOutcome(reply)))
    && (!want.search || mentions(pair, want.search.toLowerCase()));
}

// occasions lists the sides that each mention of a pair would be about. A count
// of replies meets each reply once, however many pairs it is in, and over the
// whole run it leaves out the guarded arms, which make no calls.
function occasions(pair, want, counted, seen) {
  if (!want.subject && !counted.perReply) return [pair.sides];
  const inQuestion = (side) => (want.subject ? side.subject === Number(want.subject) : want.comparison || !data.guarded[side.subject]);
  return pair.sides.filter((side) => side.reply && !seen.has(side.reply) && inQuestion(side)).map((side) => [side]);
}

function select(want, counted) {
  const leading = [], others = [], seen = new Set();
  for (const pair of pairs) {
    for (const sides of occasions(pair, want, counted, seen)) {
      if (!counted.keeps(pair, sides) || !passesFilters(pair, sides, want)) continue;
      seen.add(sides[0].reply);
      (counted.leads?.(pair, sides) ? leading : others).push(pair);
    }
  }
  return [leading, others];
}

function describe(leading, counted) {
  const count = (n) => n.toLocaleString("en");
  const where = data.whole ? "" : " in this page's sample";
  if (matches.length === 0) return `No pair${where} matches.`;
  const found = `${count(matches.length)} ${matches.length === 1 ? "pair" : "pairs"}${where}.`;
  if (!counted.leads) return found;
  return `${found} ${count(leading)} ${counted.leading}${leading > 0 && leading < matches.length ? ", listed first" : ""}.`;
}

function chip(key, label) {
  const button = element("button", "chip", label + " ×");
  button.type = "button";
  button.setAttribute("aria-label", "Remove the filter " + visible(label));
  button.addEventListener("click", () => {
    change({ [key]: "" });
    byId("pairs-title").focus();
  });
  return button;
}

function showMore() {
  const cards = byId("cards"), shown = cards.childElementCount;
  cards.append(...matches.slice(shown, shown + CARDS_AT_A_TIME).map(card));
  byId("more").hidden = cards.childElementCount === matches.length;
  return cards.children[shown];
}

function render() {
  const want = Object.fromEntries(query);
  const counted = measure(want.count, Boolean(want.subject));
  const [leading, others] = select(want, counted);
  matches = leading.concat(others);
  byId("status").textContent = describe(leading.length, counted);
  byId("chips").replaceChildren(
    ...(counted.name ? [chip("count", counted.name)] : []),
    ...["fixture", "set", "edit"].filter((key) => want[key]).map((key) => chip(key, `${key}: ${want[key]}`)));
  byId("cards").replaceChildren();
  showMore();
}

function change(values) {
  for (const [key, value] of Object.entries(values)) {
    if (value) query.set(key, value);
    else query.delete(key);
  }
  render();
  try {
    history.replaceState(null, "", PREFIX + query);
  } catch {
    // A mail reader's sandbox may forbid it; the filters work all the same.
  }
}

function fillForm() {
  const { arms, category, outcome, search, flipped } = form.elements;
  const side = ["comparison", "subject"].find((key) => query.has(key));
  arms.value = side ? `${side}=${query.get(side)}` : "";
  for (const field of [category, outcome, search]) field.value = query.get(field.name) ?? "";
  flipped.checked = query.has("flipped");
}

function readForm() {
  const { arms, category, outcome, search, flipped } = form.elements;
  change({
    comparison: "", subject: "", ...Object.fromEntries(new URLSearchParams(arms.value)),
    category: category.value, outcome: outcome.value, search: search.value, flipped: flipped.checked ? "1" : "",
  });
}

function follow() {
  if (!location.hash.startsWith(PREFIX)) return;
  query = new URLSearchParams(location.hash.slice(PREFIX.length));
  fillForm();
  render();
  byId("back").hidden = !origin;
  byId("pairs").scrollIntoView();
  byId("pairs-title").focus({ preventScroll: true });
}

function setUpFilters() {
  const option = (text, value) => new Option(visible(text), value);
  const group = (label, key, names) =>
    Object.assign(element("optgroup", "", ...(names ?? []).map((name, i) => option(name, `${key}=${i}`))), { label });
  const categories = new Set((data.fixtures ?? []).map((fixture) => fixture.category));
  form.elements.arms.append(group("Comparisons", "comparison", data.comparisons), group("One arm", "subject", data.subjects));
  form.elements.category.append(...[...categories].sort().map((name) => option(name, name)));
  form.elements.outcome.append(...[...outcomes.keys()].map((name) => option(name.replace("_", " "), name)));
  form.addEventListener("input", readForm);
  form.addEventListener("submit", (event) => event.preventDefault());
  byId("more").addEventListener("click", () => Object.assign(showMore(), { tabIndex: -1 }).focus());
}

function setUpLinks() {
  window.addEventListener("hashchange", follow);
  document.addEventListener("click", (event) => {
    const link = event.target.closest(`a[href^="${PREFIX}"]`);
    if (!link) return;
    origin = link;
    if (link.getAttribute("href") === location.hash) follow();
  });
  byId("back").addEventListener("click", () => {
    origin.scrollIntoView({ block: "center" });
    origin.focus({ preventScroll: true });
  });
}

// With many comparisons the tables show one at a time.
function setUpScope(choice) {
  const apply = () => {
    for (const node of document.querySelectorAll("[data-scope]")) node.hidden = choice.value !== "" && node.dataset.scope !== choice.value;
  };
  if (data.comparisons.length > TOO_MANY_COMPARISONS) choice.value = "0";
  choice.addEventListener("input", apply);
  byId("scope-bar").hidden = false;
  apply();
}

setUpFilters();
setUpLinks();
if (byId("scope")) setUpScope(byId("scope"));
render();
follow();
