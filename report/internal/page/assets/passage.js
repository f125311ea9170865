
// Draws text with its marks and search hits, whole or in part. A text is a tree: a
// tag of ours and its children. What a run holds only ever becomes text nodes.

const INVISIBLE = /[\0-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g;
const LONG_TEXT = 500, MANY_LINES = 9; // beyond these a text is folded
const AROUND = 120, OPENING = 280, HITS_SHOWN = 3; // what an excerpt keeps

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
  node.append(...children.flat().filter(Boolean).map((child) => (typeof child === "string" ? visible(child) : child)));
  return node;
}

// flat is a tree's text as it reads. A range is a start and an end in it.
const ENDINGS = { td: "\t", span: " ", p: "\n", h5: "\n", pre: "\n", tr: "\n" };
const flat = (tree) => (typeof tree === "string" ? tree : tree.slice(1).map(flat).join("") + (ENDINGS[tree[0]] ?? ""));
const plainly = (text) => ["p", text];
const clipped = (ranges, start, end) => ranges.map(([a, b]) => [Math.max(a, start), Math.min(b, end)]).filter(([a, b]) => a < b);
const hitsIn = (text, pattern) => (pattern ? [...text.matchAll(pattern)].map((hit) => [hit.index, hit.index + hit[0].length]) : []);

function childrenOf(tree, start) {
  return tree.slice(1).map((child) => ({ child, start, end: (start += flat(child).length) }));
}

function marksIn(tree, at = 0) {
  if (typeof tree === "string") return [];
  return childrenOf(tree, at).flatMap(({ child, start, end }) => (child[0] === "mark" ? [[start, end]] : marksIn(child, start)));
}

function withHits(text, hits, start = 0, end = text.length) {
  const nodes = clipped(hits, start, end).flatMap(([a, b]) => [text.slice(start, a), element("mark", "hit", text.slice(a, (start = b)))]);
  return [...nodes, text.slice(start, end)];
}

// windowsAround widens each range within its line, to whole words, and joins those that then meet.
function windowsAround(text, ranges) {
  const windows = [];
  for (const [a, b] of ranges.toSorted((x, y) => x[0] - y[0])) {
    let before = text.slice(Math.max(0, a - AROUND), a).split("\n").at(-1), after = text.slice(b, b + AROUND).split("\n")[0];
    if (before.length === AROUND) before = before.replace(/^\S*\s/, "");
    if (after.length === AROUND) after = after.replace(/\s\S*$/, "");
    const last = windows.at(-1);
    if (last && a - before.length <= last[1]) last[1] = Math.max(last[1], b + after.length);
    else windows.push([a - before.length, b + after.length]);
  }
  return windows;
}

// passage draws a tree, or with ranges only the words around them. A table then keeps its head and whole rows.
function passage(tree, pattern, ranges) {
  const text = flat(tree), hits = hitsIn(text, pattern);
  const words = (start, end, windows) => (windows ?? [[start, end]]).flatMap(([a, b]) => (a >= end || b <= start ? [] : [
    windows && a >= start && a > 0 && text[a - 1] !== "\n" && "… ",
    ...withHits(text, hits, Math.max(a, start), Math.min(b, end)),
    windows && b <= end && (text[b] === "\n" ? b < end && "\n" : " … "),
  ]));
  const draw = (node, at, windows) => element(node[0], "", childrenOf(node, at).flatMap(({ child, start, end }, i) => {
    const within = node[0] === "tr" || child[0] === "span" || (node[0] === "table" && i === 0) ? undefined : windows;
    if (typeof child === "string") return words(start, end, within);
    return within && clipped(within, start, end).length === 0 ? [] : draw(child, start, within);
  }));
  const node = element("div", ranges ? "passage excerpt" : "passage", draw(tree, 0, ranges && windowsAround(text, ranges)));
  node.dir = "auto";
  return node;
}

const fold = (label, ...children) => element("details", "", element("summary", "", label), ...children);
const isLong = (text) => text.length > LONG_TEXT || text.split("\n").length > MANY_LINES;
const counting = (n, [one, many]) => `${n.toLocaleString("en")} ${n === 1 ? one : many}`;
const hitNote = (hits) => (hits.length > 0 ? ", " + counting(hits.length, ["hit", "hits"]) : "");

// folded hides a text, but for the words around the first search hits.
function folded(label, tree, pattern) {
  if (!tree) return [];
  const hits = hitsIn(flat(tree), pattern);
  return [fold(label + hitNote(hits), passage(tree, pattern)), hits.length > 0 && passage(tree, pattern, hits.slice(0, HITS_SHOWN))];
}

// unfolding shows a short text whole. Of a long one it shows the deciding words, else the opening, and folds the rest.
function unfolding(label, tree, pattern) {
  const text = flat(tree), marks = marksIn(tree), hits = hitsIn(text, pattern);
  if (!isLong(text)) return [passage(tree, pattern)];
  const ranges = [...(marks.length > 0 ? marks : [[0, OPENING - AROUND]]), ...hits.slice(0, HITS_SHOWN)];
  return [passage(tree, pattern, ranges), fold(`${label}, ${counting(text.trim().length, ["character", "characters"])}${hitNote(hits)}`, passage(tree, pattern))];
}
