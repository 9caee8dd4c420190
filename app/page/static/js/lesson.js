// What goes with a move: how to hold the cube and, in a lesson, the stage, the reason and the sequence that it is in.

import { $, element, write } from "./dom.js";
import { view } from "./server.js";
import { caption, lookFrom } from "./stage.js";

const MENDS = "A turn went wrong. This puts it right, and nothing that you have finished is lost.";

const beginsStage = (at) => at === 0 || view.solution.steps[at - 1].stage !== view.solution.steps[at].stage;
const why = ({ mends, group }) => (mends ? MENDS : group?.why ?? "");

export function clear() {
  $("#stages").replaceChildren();
  $("#caption").classList.remove("new-hold");
}

/** For move number `at`, or for the end. `jump` takes the player to another move. */
export function describe(at, jump) {
  const { steps, stages } = view.solution;
  const move = steps[at];
  const turnsCube = Boolean(move?.is_new_hold && at);
  caption(move ? `${turnsCube ? "Turn the whole cube. " : ""}${move.hold}` : "", { tagged: true });
  $("#caption").classList.toggle("new-hold", Boolean(move?.is_new_hold && stages.length));
  lookFrom(move?.seen_from);
  $("#lesson").hidden = !move?.group;
  if (move?.group) showGroup(move, at);
  if (stages.length) showStages(move?.stage ?? stages.length, jump);
}

export function spoken(at) {
  const move = view.solution.steps[at];
  if (!move) return "Done! Well turned.";
  const stage = !move.mends && beginsStage(at) && view.solution.stages[move.stage];
  const { title, repeat, place } = move.group ?? {};
  return [
    stage && `${stage.name}. ${stage.goal}`,
    move.is_new_hold && move.hold,
    move.begins_step && why(move),
    move.begins_step && title && `${title}.`,
    repeat && !place && "And again.",
    `${move.words}.`,
    move.how,
  ].filter(Boolean).join(" ");
}

function showStages(current, jump) {
  const { steps, stages } = view.solution;
  write("#solve-title", stages[current]?.name ?? "Solved!");
  write("#goal", stages[current]?.goal ?? "");
  if (!$("#stages").children.length) {
    $("#stages").append(...stages.map(({ name }, number) => {
      const start = steps.findIndex(({ stage }) => stage === number);
      return element("button", { title: name, ariaLabel: name, disabled: start < 0, onclick: () => jump(start) });
    }));
  }
  [...$("#stages").children].forEach((button, number) => {
    button.textContent = number < current ? "✓" : number + 1;
    button.classList.toggle("made", number < current);
    button.ariaCurrent = number === current ? "step" : null;
  });
}

/** The sequence stands once, however often it is made. */
function showGroup(move, at) {
  const { title, sequence, times, repeat, place } = move.group;
  const { steps } = view.solution;
  const first = Math.max(0, at - place - repeat * sequence.length);
  $("#goal").hidden = move.mends || !view.solution.stages.length;
  $("#goal").classList.toggle("read", first > 0 && steps[first - 1].stage === move.stage);
  write("#why", why(move));
  const turns = sequence.map((name, index) =>
    element("span", { className: index < place ? "made" : "", ariaCurrent: index === place ? "step" : null }, name));
  const count = times > 1 ? [element("b", {}, `${repeat + 1} of ${times}`)] : [];
  $("#group").hidden = sequence.length * times === 1; // the card shows a single turn
  $("#group").replaceChildren(element("small", {}, title), element("div", {}, ...turns, ...count));
}
