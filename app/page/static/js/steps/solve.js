// Step 3: the solution, played on the 3D cube. The card and the arrows show the move to make next.

import { $, element, message, offer, recall, remember, write } from "../dom.js";
import * as finding from "../finding.js";
import * as following from "../following.js";
import * as lesson from "../lesson.js";
import { Playhead } from "../playhead.js";
import { act, view } from "../server.js";
import * as speech from "../speech.js";
import { caption, cube, lookFrom } from "../stage.js";

let head = null;
let playing = null; // an object of its own for each press of Play

export const isOpen = () => view.cube.ready && !view.run?.active;

const pace = () => Number($("#speed").value); // milliseconds to a move: the turn, and the time to read the next
const turnTime = () => Math.min(0.75 * pace(), 200 + 0.3 * pace());
const solutionName = () => `${view.solution.serial} ${view.solution.colours} ${view.solution.steps.map(({ name }) => name)}`;

/** How many moves of the solution have been played here. */
export function played() {
  const { name, position } = recall("player", {});
  return view.solution?.steps && name === solutionName() ? position : 0;
}

export const movesInWords = (count) => (count === 1 ? "1 move" : `${count} moves`);

export function show(changed) {
  if (changed.solution || "lost" in changed) showSolution();
  followCamera();
}

function showSolution() {
  unload();
  const { steps, trouble, hold, target, targets, teaches } = view.solution;
  $("#quickest").ariaPressed = !teaches;
  $("#teach-me").ariaPressed = teaches;
  $("#solve-step").classList.toggle("teaching", teaches);
  $("#play").classList.toggle("primary", !teaches);
  $("#step-on").classList.toggle("primary", teaches); // a learner goes at their own pace
  $("#show-it").hidden = !view.solution.can_follow;
  if (finding.show()) return;
  offer($("#target"), targets, target);
  caption(hold, { tagged: true });
  $("#followed").hidden = !view.cube.followed;
  write("#followed span", `After the ${movesInWords(view.cube.followed)} that you made.`);
  $("#watch").disabled = !steps?.length && !following.isOn();
  $("#player").hidden = $("#to-robot").hidden = !steps?.length;
  if (steps?.length) {
    write("#solve-title", steps.length === 1 ? "Just 1 move" : `${steps.length} moves`);
    message("#solve-message", "");
    load();
    return;
  }
  cube.show(view.cube.colours);
  write("#solve-title", steps ? "Nothing to do" : trouble ? "No answer" : "Thinking…");
  const more = targets.length > 1 ? " Pick another goal to make a pattern." : "";
  if (steps) message("#solve-message", `Your cube looks like that already.${more}`, "good");
  else if (trouble) message("#solve-message", trouble, "bad");
  else message("#solve-message", "The very first cube takes about a minute, while I build my tables.", "busy");
}

/** While the camera is on, it alone moves the playhead. */
function followCamera() {
  if ($("#solve-step").hidden) return;
  const made = following.made();
  if (head && made === head.position + 1) step(1);
  else if (head && made !== null && made !== head.position) jump(made);
  following.draw(head?.steps[head.position]);
  if (head && !head.turning) speak(head.position);
}

function startOrStopCamera() {
  if (following.isOn()) return following.stop();
  if (head) pause();
  following.start(played(), followCamera);
}

function speak(at) {
  speech.say(following.isOn() && view.following?.halfway ? view.following.hint : lesson.spoken(at));
}

export function leave() {
  following.stop();
  unload();
  lookFrom("R");
  if (view.lost) finding.cancel();
}

function unload() {
  head = playing = null;
  speech.hush();
  lesson.clear();
}

function load() {
  head = new Playhead(cube, view.solution);
  $("#scrub").max = head.steps.length;
  $("#moves").replaceChildren(
    ...head.steps.map(({ name, words }, at) => element("button", { title: words, onclick: () => jump(at) }, name)),
  );
  jump(played());
}

/** Show the controls at the playhead, and move number `at` on the card. */
function describe(at = head.position) {
  const { steps, position, turning } = head;
  const move = steps[at];
  write("#move-name", move?.name ?? "✓");
  $("#move-name").classList.toggle("wide", move?.turns[0].layers > 1);
  $("#move-name").style.setProperty("--centre", view.shapes.palette[move?.centre] ?? "transparent");
  write("#move-count", move ? `Move ${at + 1} of ${steps.length}` : `All ${steps.length} made`);
  write("#move-words", move?.words ?? "Done! Well turned.");
  write("#move-how", move?.how ?? "");
  lesson.describe(at, jump);
  if (!turning) speak(at);
  $(".move").classList.toggle("finished", !move);
  $("#scrub").value = position;
  [...$("#moves").children].forEach((button, index) => {
    button.classList.toggle("made", index < at);
    button.ariaCurrent = index === at ? "step" : null;
    button.tabIndex = index === at ? 0 : -1;
  });
  $("#step-back").ariaDisabled = position === 0;
  $("#step-on").ariaDisabled = position === steps.length;
  write("#play span", playing ? "Pause" : move ? "Play" : "Again");
  $("#play use").setAttribute("href", `static/icons.svg#${playing ? "pause" : "play"}`);
  if (!turning) cube.point(move?.turns ?? []);
  remember("player", { name: solutionName(), position });
}

function jump(position) {
  playing = null;
  head.jump(position);
  describe();
}

async function turn(direction) {
  const mine = head;
  speech.hush();
  const turned = head.step(direction, turnTime());
  describe(head.position - (head.turning && direction > 0 ? 1 : 0));
  if ((await turned) && head === mine) describe();
}

function step(direction) {
  playing = null;
  turn(direction);
}

function pause() {
  playing = null;
  describe(head.position - (head.turning ? 1 : 0));
}

async function playOrPause() {
  if (playing) return pause();
  if (head.position === head.steps.length) head.jump(0);
  const mine = (playing = {});
  while (playing === mine) {
    await turn(1);
    if (playing === mine && head.position === head.steps.length) pause();
    await Promise.all([speech.finished(), new Promise((resolve) => setTimeout(resolve, pace() - turnTime()))]);
  }
}

$("#play").onclick = playOrPause;
$("#step-back").onclick = () => step(-1);
$("#step-on").onclick = () => step(1);
$("#scrub").oninput = ({ target }) => jump(target.valueAsNumber);
$("#target").onchange = ({ target }) => act("solve/target", { target: target.value, made: head?.position ?? 0 });
for (const [button, teaches] of [[$("#quickest"), false], [$("#teach-me"), true]]) {
  button.onclick = () => teaches === view.solution.teaches || act("solve/target", { target: "solved", made: played(), teaches });
}
$("#im-lost").onclick = () => act("solve/lost", { made: head.position });
$("#watch").onclick = $("#show-it").onclick = startOrStopCamera;
$("#speak").addEventListener("click", () => head && describe());
$("#only-watched").onclick = () => act("cube/undo");
$("#speed").value = recall("speed", "1200");
$("#speed").onchange = ({ target }) => remember("speed", target.value);

// A control keeps the focus after a click, but only one that was reached with Tab keeps its own keys.
let tabbing = false;
addEventListener("pointerdown", () => (tabbing = false), { capture: true });

const KEYS = {
  ArrowLeft: () => step(-1),
  ArrowRight: () => step(1),
  ArrowUp: null, // these two would change the goal or the speed that was clicked last
  ArrowDown: null,
  Home: () => jump(0),
  End: () => jump(Infinity),
  " ": playOrPause,
};

function hasOwnUse(control, key) {
  if (key === " ") return control.matches("button, select, [type=checkbox]");
  return control.matches("select, [type=range]") || (control.id === "cube" && key.startsWith("Arrow"));
}

function onKey(event) {
  const { key, target } = event;
  if (key === "Tab") tabbing = true;
  if ($("#solve-step").hidden || view.lost || following.isOn() || event.ctrlKey || event.metaKey || event.altKey) return;
  if (key === "Escape" && head) pause();
  if (!(key in KEYS) || (tabbing && hasOwnUse(target, key))) return;
  if (hasOwnUse(target, key)) target.blur(); // Firefox would press a button as Space comes up, even so
  else if (!KEYS[key]) return;
  event.preventDefault();
  event.stopPropagation();
  if (head && !(key === " " && event.repeat)) KEYS[key]?.();
}
addEventListener("keydown", onKey, { capture: true });
