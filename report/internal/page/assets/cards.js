
// A card shows one entry.

const GAP = "[…]"; // where a text was shortened

function turnCards(turns = [], pattern) {
  return turns.map(({ label, text, verdict }) => element("div", "turn",
    element("p", "note", label, verdict && [" ", element("span", verdict.Style, verdict.Text)]),
    unfolding("The whole turn", text, pattern)));
}

function sideCard(side, entry, pattern) {
  const { name, reply } = side;
  const title = element("h4", "", name, !entry.counted.includes(side) && element("span", "note", " for comparison"));
  if (!reply) return element("div", "side", title, element("p", "verdict remark", "no reply stored"));
  const onlyItsEnd = reply.thinking?.startsWith(GAP);
  return element("div", `side ${reply.verdict.Style}${entry.counted.includes(side) ? " counted" : ""}`,
    title,
    element("p", "verdict " + reply.verdict.Style, reply.verdict.Text),
    turnCards(reply.before, pattern),
    element("div", "reply", unfolding("The whole reply", reply.error ? plainly(reply.error) : reply.text, pattern)),
    reply.evidence && element("p", "note", "Decided by: " + reply.evidence),
    reply.guard_reason && element("p", "note", "The guard stepped in: " + reply.guard_reason),
    folded("Before the guard", reply.raw_text, pattern),
    folded(onlyItsEnd ? "Thinking (its end)" : "Thinking", reply.thinking && plainly(reply.thinking), pattern),
    turnCards(reply.after, pattern),
    reply.shortened && (!onlyItsEnd || flat(reply.text).includes(GAP)) && element("p", "note", "Shortened here; rulediff show has all of it."),
  );
}

function pairCard(entry, pattern) {
  const { fixture } = entry;
  const asked = fixture.asked.flatMap(({ label, text }) => {
    if (label === "question") return element("div", "question", passage(plainly(text), pattern));
    const nodes = folded(label, text && plainly(text), pattern);
    if (text) nodes[0].open = label !== "system" && label !== "tools" && !isLong(text);
    return nodes;
  });
  return element("article", "pair",
    element("header", "",
      element("h3", "", withHits(fixture.id, hitsIn(fixture.id, pattern))),
      element("span", "note", `${fixture.where}, seed ${entry.seed}`),
      differs(traits.accuracy, entry) && element("span", "badge", "flipped")),
    asked,
    element("p", "note", fixture.expected),
    element("div", "sides", entry.sides.map((side) => sideCard(side, entry, pattern))),
  );
}

function groupCard({ set, seed, verdicts, members }, pattern) {
  const missing = set.members.length - members.length;
  return element("section", "set",
    element("h3", "", `Set ${set.name}, seed ${seed}`, set.edit && `: the original and its edits of the kind ${set.edit}`),
    verdicts.map(({ name, failure }) => element("p", "verdict", name + ": ",
      failure ? element("span", "bad", "✗ failed, " + failures.get(failure)) : element("span", "good", "✓ passed, every member"))),
    members.map((member) => pairCard(member, pattern)),
    missing > 0 && element("p", "note", `Not in this page's sample: ${counting(missing, ["member", "members"])}.`),
  );
}

const card = (entry, pattern) => (entry.members ? groupCard : pairCard)(entry, pattern);
