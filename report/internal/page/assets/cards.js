
// A card shows one pair. Text from a run only ever becomes text nodes.

const EVIDENCE_SEPARATOR = " … ";
const INVISIBLE = /[\0-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g;

// visible spells out control characters, and those that reorder text.
function visible(text) {
  return text.replaceAll("\r\n", "\n").replace(INVISIBLE, (character) => {
    const code = character.charCodeAt(0).toString(16);
    return character < "\x80" ? "\\x" + code.padStart(2, "0") : "\\u" + code.padStart(4, "0");
  });
}

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter(Boolean).map((child) => (typeof child === "string" ? visible(child) : child)));
  return node;
}

// highlighted marks the pieces of the evidence in a reply. A piece is looked for
// after the one before it, and then from the start.
function highlighted(text, evidence = "") {
  const found = [];
  let from = 0;
  for (const piece of evidence.split(EVIDENCE_SEPARATOR).filter(Boolean)) {
    let at = text.indexOf(piece, from);
    if (at < 0) at = text.indexOf(piece);
    if (at >= 0) found.push([at, (from = at + piece.length)]);
  }
  const nodes = [];
  let done = 0;
  for (const [start, end] of found.sort((a, b) => a[0] - b[0])) {
    if (end <= done) continue;
    nodes.push(text.slice(done, start), element("mark", "", text.slice(Math.max(start, done), end)));
    done = end;
  }
  return [...nodes, text.slice(done)];
}

function passage(...children) {
  const node = element("div", "passage", ...children);
  node.dir = "auto";
  return node;
}

function folded(label, text) {
  return text && element("details", "", element("summary", "", label), passage(text));
}

function sideCard({ name, reply }) {
  if (!reply) return element("div", "side", element("h4", "", name), element("p", "verdict remark", "no reply stored"));
  const words = highlighted(reply.text, reply.evidence);
  return element("div", "side " + reply.verdict.Style,
    element("h4", "", name),
    element("p", "verdict " + reply.verdict.Style, reply.verdict.Text),
    passage(...words, reply.error),
    reply.evidence && words.length === 1 && element("p", "note", "Decided by: " + reply.evidence),
    reply.guard_reason && element("p", "note", "The guard stepped in: " + reply.guard_reason),
    folded("Before the guard", reply.raw_text),
    folded("Thinking", reply.thinking),
    reply.shortened && element("p", "note", "Shortened here; rulediff show has all of it."),
  );
}

const LONG_PASSAGE = 400;

function card(pair) {
  const { fixture } = pair;
  const asked = fixture.asked.map(({ label, text }) => {
    if (label === "question") return element("div", "question", passage(text));
    const details = folded(label, text);
    if (details) details.open = label !== "system" && text.length < LONG_PASSAGE;
    return details;
  });
  return element("article", "pair",
    element("header", "",
      element("h3", "", fixture.id),
      element("span", "note", `${fixture.where}, seed ${pair.seed}`),
      differs(traits.accuracy, pair) && element("span", "badge", "flipped")),
    ...asked,
    element("p", "note", fixture.expected),
    element("div", "sides", ...pair.sides.filter((side) => side.name !== undefined).map(sideCard)),
  );
}
