// Step 4: choosing a robot, answering its questions, and following its finished actions.

import { $, element, message, offer, write } from "../dom.js";
import { cubeButton, Net } from "../net.js";
import { Playhead } from "../playhead.js";
import { act, isLost, view } from "../server.js";
import { caption, cube, lookHome } from "../stage.js";
import { paint } from "../stickers.js";
import { movesInWords, played } from "./solve.js";

const TONES = { busy: "busy", finished: "good", stopped: "doubt", fault: "bad" };
const UNKNOWN = "The state of the robot and the cube is unknown. If the robot is still moving, switch it off.";

const askedNet = new Net($("#asked-net"));
let head = null;
let ticker = null;
let answered = null; // a question stays in the view for a moment after its answer

export const isOpen = () => true;

export function show(changed) {
  const { run, plan, robots } = view;
  if (changed.shapes) act("run/choose"); // on arriving: a board may have been plugged in since
  if (changed.robots) {
    offer($("#rig"), robots.rigs, robots.rig);
    offer($("#port"), robots.ports, robots.port);
  }
  if ("plan" in changed || (!plan && changed.cube)) {
    head = plan && new Playhead(cube, plan);
    if (head) head.jump(run?.done ?? 0);
    else cube.show(view.cube.colours);
  }
  if ("run" in changed) showRun(run, plan);
  const idle = !run?.active;
  write("#robot-title", run?.title ?? "Choose your robot");
  message("#robot-message", run?.message ?? robots.advice, run || robots.holds_cube ? TONES[run?.phase] : "doubt");
  showNextSteps(idle);
  if (isLost() && !idle) showUnknown();
  follow();
}

/** Each way on says which cube, goal and rig it will use. */
function showNextSteps(idle) {
  const { run, robots, cube: { ready } } = view;
  const inDoubt = robots.can_resume || run?.scan_again;
  const finished = run?.phase === "finished";
  $("#resume").hidden = $("#resume-note").hidden = !idle || !robots.can_resume;
  if (robots.resumes) {
    write("#resume-note", `Resume uses the rig ${robots.resumes.rig} and the cube that it left, to make ${robots.resumes.goal}.`);
  }
  $("#next-cube").hidden = !idle || (ready && !inDoubt && !finished);
  $("#next-cube").classList.toggle("primary", !robots.can_resume);
  write("#next-cube", inDoubt ? "Scan it again" : run ? "Scan another cube" : "Scan your cube first");
  $("#robot-scan").hidden = !robots.can_scan;
  $("#robot-form").hidden = $("#to-set-up").hidden = !idle;
  $("#connect").hidden = !ready || finished || !robots.holds_cube;
  $("#connect").classList.toggle("primary", !inDoubt);
  $("#start-note").hidden = $("#connect").hidden && !robots.can_scan;
  write("#start-note span", robots.can_resume
    ? `Get ready uses the rig above and the cube on this page, to make ${robots.goal}.` : `The goal is ${robots.goal}.`);
  $("#made-by-hand").hidden = !played();
  write("#made-by-hand", `I have made ${movesInWords(played())} by hand`);
}

/** The link broke in mid-run. When it is back, every section comes again and replaces this. */
function showUnknown() {
  clearInterval(ticker);
  write("#robot-title", "Connection lost");
  message("#robot-message", UNKNOWN, "doubt");
  caption("The cube as it was last reported");
  write("#action-name", "when last heard");
  $("#asked-net").hidden = true;
  $("#answers").replaceChildren();
}

export function leave() {
  cube.root.classList.remove("corner-marked");
  $("#asked-net").hidden = true;
  head = null;
  clearInterval(ticker);
}

function showRun(run, plan) {
  const { question, phase } = run ?? {};
  if (phase === "loading") lookHome();
  caption(phase === "loading" ? "The cube goes in this way up" : "", { tagged: phase === "loading" });
  cube.root.classList.toggle("corner-marked", phase === "loading" && view.cube.ready && (view.cube.capless || view.cube.colours.length < 54));
  if (question) $("#robot-step").scrollTop = $("#robot-message").scrollTop = 0;
  $("#asked-net").hidden = !question?.net;
  if (question?.net) askedNet.show(question.net);
  const choices = question?.choices ?? [];
  $("#answers").replaceChildren(...choices.map((choice, at) => choiceButton(choice, () => answer(question, at), at === 0)));
  if (document.activeElement === document.body || !document.activeElement.checkVisibility?.()) {
    $("#robot-title").focus({ preventScroll: true }); // never a button: a stray key must not start a motor
  }

  clearInterval(ticker);
  $("#progress").hidden = !plan || run?.seconds == null;
  if ($("#progress").hidden) return;
  const posted = performance.now();
  const tick = () => write("#timer", `${(run.seconds + (performance.now() - posted) / 1000 / run.slowness).toFixed(1)} s`);
  tick();
  if (phase === "turning") ticker = setInterval(tick, 100);
  write("#predicted", `${(run.predicted ?? plan.seconds).toFixed(1)} s planned`);
  Object.assign($("#actions-done"), { max: plan.steps.length, value: run.done });
  write("#action-count", `${run.done} of ${plan.steps.length} actions`);
  write("#action-name", phase === "turning" ? plan.steps[run.done]?.name ?? "" : "");
}

async function answer({ id }, choice) {
  if (id === answered) return;
  answered = id;
  if (!(await act("run/answer", { question: id, choice }))) answered = null;
}

function choiceButton({ label, colours, swatch }, onclick, isFirst) {
  if (colours) return cubeButton(colours, label, onclick);
  if (!swatch) return element("button", { className: isFirst ? "primary large" : "", onclick }, label);
  const sticker = element("span", { className: "sticker" });
  paint(sticker, swatch);
  return element("button", { className: "swatch", onclick }, sticker, label);
}

/** Turn the 3D cube up to the robot's last finished action, the faster the further it lags. */
async function follow() {
  const mine = head;
  while (mine && mine === head && !mine.turning && mine.position < Math.min(view.run?.done, mine.steps.length)) {
    const behind = view.run.done - mine.position;
    if (behind > 4) mine.jump(view.run.done - 1);
    await mine.step(1, 260 / behind);
  }
  if (mine === head && !mine?.turning && view.run?.colours) cube.show(view.run.colours);
}

for (const name of ["rig", "port"]) $(`#${name}`).onchange = ({ target }) => act("run/choose", { [name]: target.value });
$("#made-by-hand").onclick = () => act("solve/target", { target: view.solution.target, made: played() });
$("#connect").onclick = () => act("run/start");
$("#robot-scan").onclick = () => act("run/scan");
$("#resume").onclick = () => act("run/resume");
