
// Picks what a query asks for, in the unit that its number counts: pairs, single
// replies, or groups of a contrast set and a seed. Each is listed as an entry.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);

for (const reply of data.replies ?? []) reply.verdict = data.verdicts[reply.verdict];
const pairs = (data.pairs ?? []).map(([comparison, fixture, seed, ...rest]) => ({
  comparison,
  seed,
  fixture: data.fixtures[fixture],
  sides: [rest.slice(0, 2), rest.slice(2)].filter(([subject]) => subject >= 0)
    .map(([subject, reply]) => ({ subject, name: data.subjects[subject], reply: data.replies[reply] })),
}));

// A call is one reply, with every pair that it is in.
const calls = new Map(), callsByName = new Map();
const keyOf = (...parts) => JSON.stringify(parts);
for (const pair of pairs) {
  for (const side of pair.sides.filter((side) => side.reply)) {
    if (!calls.has(side.reply)) calls.set(side.reply, { side, pairs: [] });
    calls.get(side.reply).pairs.push(pair);
    callsByName.set(keyOf(side.subject, pair.fixture.id, pair.seed), calls.get(side.reply));
  }
}

// A derived comparison, as of two drafts, pairs up the replies that its two subjects have here.
(data.comparisons ?? []).forEach(({ derived, subjects }, comparison) => {
  for (const call of derived ? calls.values() : []) {
    const { fixture, seed } = call.pairs[0], other = callsByName.get(keyOf(subjects[0], fixture.id, seed));
    if (call.side.subject !== subjects[1] || !other) continue;
    const pair = { comparison, seed, fixture, derived, sides: [other.side, call.side] };
    for (const list of [pairs, call.pairs, other.pairs]) list.push(pair);
  }
});

const setSeeds = new Map((data.set_seeds ?? []).map(([index, seed, subject, failure]) => {
  const set = data.sets[index];
  return [keyOf(subject, set.name, set.edit, seed), { set, seed, subject, name: data.subjects[subject], failure }];
}));

const matchesIndex = (wanted, index) => !wanted || Number(wanted) === index;
const turnsOf = (reply) => [...(reply.before ?? []), ...(reply.after ?? [])];

// patternOf ignores case, spacing, and the shape of quotes and dashes.
function patternOf(search = "") {
  const source = search.trim().replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/\s+/g, "\\s+")
    .replace(/['‘’ʼ]/g, "['‘’ʼ]").replace(/["“”]/g, '["“”]').replace(/[-‐‑–—]/g, "[-‐‑–—]");
  return source ? new RegExp(source, "giu") : undefined;
}

function mentions({ fixture }, sides, pattern) {
  fixture.searched ??= [fixture.id, ...fixture.asked.map((part) => part.text)].join("\0");
  return fixture.searched.search(pattern) >= 0 || sides.some(({ reply }) => {
    if (!reply) return false;
    reply.searched ??= [reply.text, reply.thinking, reply.raw_text, reply.error, ...turnsOf(reply).map((turn) => turn.text)].filter(Boolean).map(flat).join("\0");
    return reply.searched.search(pattern) >= 0;
  });
}

// An entry's counted sides are those that its number is about. Any other is there to compare with.
function passesFilters(entry, want) {
  const hasOutcome = outcomes.get(want.outcome);
  return (!want.category || entry.fixture.category === want.category)
    && (!want.fixture || entry.fixture.id === want.fixture)
    && (!want.set || entry.fixture.set === want.set)
    && (!want.blind || entry.counted.some(({ reply }) => reply?.audit?.blind))
    && (!want.flipped || differs(traits.accuracy, entry))
    && (!hasOutcome || entry.counted.some(({ reply }) => reply && hasOutcome(reply)))
    && (!want.pattern || mentions(entry, entry.counted, want.pattern));
}

// entryOf sets a reply beside its partner in the comparison asked for, else beside its reference, else alone.
function entryOf({ side, pairs }, want) {
  const comparison = want.beside ?? want.comparison;
  const pair = pairs.find((pair) => (comparison ? matchesIndex(comparison, pair.comparison) : want.subject && !pair.derived && pair.sides[1]?.reply === side.reply));
  const entry = pair ?? { ...pairs[0], sides: [side] };
  return { ...entry, counted: entry.sides.filter(({ reply }) => reply === side.reply) };
}

// Over the whole run, a count of calls leaves out the guarded arms, which make no calls.
function replyEntries(want) {
  const inQuestion = ({ side, pairs }) => {
    if (want.subject) return matchesIndex(want.subject, side.subject);
    return want.comparison ? pairs.some((pair) => matchesIndex(want.comparison, pair.comparison)) : want.blind || !data.guarded[side.subject];
  };
  return [...calls.values()].filter(inQuestion).map((call) => entryOf(call, want));
}

function pairEntries(want) {
  const comparison = want.beside ?? want.comparison;
  return pairs.filter((pair) => (comparison ? matchesIndex(comparison, pair.comparison) : !pair.derived))
    .map((pair) => ({ ...pair, counted: pair.sides.filter((side) => matchesIndex(want.subject, side.subject)) }))
    .filter((entry) => entry.counted.length > 0);
}

// A group has the verdict of each side, and an entry for each member. It is undefined without a side that counts.
function groupOf(own, want) {
  const { set, seed, subject } = own;
  const subjects = data.comparisons?.[want.beside ?? want.comparison]?.subjects ?? [subject];
  const verdicts = subjects.map((subject) => setSeeds.get(keyOf(subject, set.name, set.edit, seed))).filter(Boolean);
  if (want.comparison && (subject !== subjects[1] || verdicts.length < 2)) return undefined;
  const members = set.members.map((id) => callsByName.get(keyOf(subject, id, seed))).filter(Boolean)
    .map((call) => entryOf(call, { beside: want.beside, comparison: want.comparison }))
    .map((entry) => (want.comparison ? { ...entry, counted: entry.sides } : entry));
  return { ...own, verdicts, members };
}

function selectGroups(want) {
  const ofMembers = { ...want, category: "" };
  const entries = [...setSeeds.values()]
    .filter(({ set, subject }) => matchesIndex(want.subject, subject) && set.edit === (want.edit ?? "") && (!want.category || set.category === want.category))
    .map((own) => groupOf(own, want))
    .filter((group) => group?.members.some((member) => passesFilters(member, ofMembers)));
  const selection = { entries, name: "contrast consistency", unit: ["group of a set and a seed", "groups of a set and a seed"] };
  const onSide = ({ verdicts }, i) => !verdicts[i].failure;
  if (want.comparison) return { ...selection, leading: "changed", leads: (group) => onSide(group, 0) !== onSide(group, 1), words: "passed", onSide };
  return { ...selection, leading: failures.has(want.failure) ? "failed this way" : "passed", leads: (group) => group.failure === (want.failure ?? "") };
}

function select(want) {
  if (want.count === "contrast_consistency") return selectGroups(want);
  const counted = measure(want);
  const ofReplies = (want.subject || counted.perReply || data.subjects?.length === 1) && !want.flipped; // a flip belongs to a pair
  const entries = (ofReplies ? replyEntries(want) : pairEntries(want)).filter((entry) => counted.keeps(entry) && passesFilters(entry, want));
  return { ...counted, entries, unit: ofReplies ? ["reply", "replies"] : ["pair", "pairs"] };
}
