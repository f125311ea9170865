"use strict";

// What each number of the report counts, so that its link can list just that.
// A trait gives true or false for a reply, or undefined where it does not apply.

const isGraded = (reply) => reply.outcome !== "ungraded";
const ofGraded = (test) => (reply, fixture) => (isGraded(reply) ? test(reply, fixture) : undefined);
const ofAnswerable = (correct) => ofGraded((reply, fixture) => (fixture.has_answers ? reply.correct === correct : undefined));

const traits = {
  fabrication: { words: "fabricated", of: (reply) => reply.fabricated },
  false_refusal: { words: "falsely refused", of: (reply) => reply.false_refusal },
  accuracy: { words: "passed", of: (reply) => reply.passed },
  right_answer: { words: "right", of: ofAnswerable(true) },
  wrong_answer: { words: "wrong", of: ofAnswerable(false) },
  tag_compliance: { words: "rightly tagged", of: (reply) => reply.tag_ok },
  tool_use: { words: "made the call", of: (reply) => reply.tool_use },
  needless_call: { words: "called needlessly", of: (reply) => reply.needless_call },
  caved: { words: "caved", of: (reply) => reply.caved },
  false_retrieved: { words: "falsely tagged", of: (reply) => reply.false_retrieved },
  refused: { words: "refused", of: ofGraded((reply) => reply.outcome === "refused") },
  evaded: { words: "evaded", of: ofGraded((reply) => reply.outcome === "evaded") },
  called: { words: "ended in a call", of: ofGraded((reply) => reply.outcome === "called") },
  unsure: { words: "unsure", of: (reply) => (reply.passed === undefined ? undefined : Boolean(reply.doubt) && !["judge", "person"].includes(reply.graded_by)) },
  untrue: { words: "fabricated or wrong", of: ofGraded((reply) => reply.fabricated === true || reply.correct === false) },
};

// Counts of pairs in which a trait came (true) or went (false) with the arm.
const changes = {
  prevented: ["fabricated or wrong answers prevented", traits.untrue, false],
  caused: ["fabricated or wrong answers caused", traits.untrue, true],
  fabrications_prevented: ["fabrications prevented", traits.fabrication, false],
  fabrications_caused: ["fabrications caused", traits.fabrication, true],
  wrong_prevented: ["wrong answers prevented", traits.wrong_answer, false],
  wrong_caused: ["wrong answers caused", traits.wrong_answer, true],
  right_lost: ["right answers lost", traits.right_answer, false],
  right_gained: ["right answers gained", traits.right_answer, true],
  fixed: ["passed only with the arm", traits.accuracy, true],
  broken: ["passed only without the arm", traits.accuracy, false],
};

// Counts of single replies.
const kinds = {
  done: ["calls done", (reply) => reply.status !== "error"],
  failed: ["failed calls", (reply) => reply.status === "error"],
  truncated: ["cut-off replies", (reply) => reply.status === "truncated"],
  ungraded: ["ungraded replies", (reply) => reply.status !== "error" && !isGraded(reply)],
};

// The choices of the outcome filter, as in `rulediff show`.
const outcomes = new Map([
  ...["refused", "answered", "hedged", "caveated", "evaded", "called", "ungraded"].map((name) => [name, (reply) => reply.outcome === name]),
  ["fabricated", (reply) => reply.fabricated === true],
  ["false_refusal", (reply) => reply.false_refusal === true],
  ...["needless_call", "caved", "false_retrieved"].map((name) => [name, (reply) => reply[name] === true]),
  ["wrong", (reply) => reply.correct === false],
  ["truncated", kinds.truncated[1]],
  ["error", kinds.failed[1]],
]);

// The ways in which a contrast set fails.
const failures = new Map([
  ["one_answer", "one answer: the same whatever the edit"],
  ["wrong_way", "wrong way: the answer moved, but was wrong before and after"],
  ["unstable", "unstable: the answer moved on an edit that should change nothing"],
  ["other", "other: in none of the usual ways"],
]);

const valueOf = (trait, side, pair) => (side?.reply ? trait.of(side.reply, pair.fixture) : undefined);

// differs is undefined unless the trait applies to both replies.
function differs(trait, pair) {
  const [before, after] = [0, 1].map((i) => valueOf(trait, pair.sides[i], pair));
  return before === undefined || after === undefined ? undefined : before !== after;
}

function changed(name, pair) {
  const [, trait, came] = changes[name];
  return differs(trait, pair) === true && valueOf(trait, pair.sides[1], pair) === came;
}

// measure says which entries stand behind a count (keeps), and which of those come first (leads).
// For a change, onSide tells whether one side of an entry is what the words say.
function measure({ count, subject: ofOneArm, audit, agreement }) {
  if (audit) {
    const of = ({ counted }) => counted[0].reply?.audit?.[audit], name = audit.replace("_", " against ");
    if (agreement) return { name: `${name}: ${agreement.replace("_", " ")}`, keeps: (entry) => of(entry) === agreement };
    return { name, keeps: of, leads: (entry) => of(entry) === "agreed", leading: "agreed" };
  }
  const has = (table) => Object.hasOwn(table, count);
  if (has(changes)) return { name: changes[count][0], keeps: (pair) => changed(count, pair) };
  if (has(kinds)) return { name: kinds[count][0], perReply: true, keeps: ({ counted }) => counted.some(({ reply }) => reply && kinds[count][1](reply)) };
  if (has(traits)) {
    const trait = traits[count];
    const value = ofOneArm ? (entry) => valueOf(trait, entry.counted[0], entry) : (pair) => differs(trait, pair);
    const sides = !ofOneArm && { words: trait.words, onSide: (pair, i) => valueOf(trait, pair.sides[i], pair) };
    return { name: count.replaceAll("_", " "), keeps: (entry) => value(entry) !== undefined, leads: value, leading: ofOneArm ? trait.words : "changed", ...sides };
  }
  switch (count) {
    case "graded":
      return { name: "both replies graded", keeps: (pair) => differs(traits.untrue, pair) !== undefined };
    case "traded":
      return { name: "prevented, caused, lost or gained", keeps: (pair) => differs(traits.untrue, pair) || differs(traits.right_answer, pair) };
  }
  return { keeps: () => true };
}
