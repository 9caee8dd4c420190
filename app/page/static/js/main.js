// Joins the steps to the server's view, and keeps Stop within reach on all of them.

import { $, clearAlerts, recall, remember } from "./dom.js";
import * as exhibition from "./exhibition.js";
import "./presses.js";
import { connect, report, request, view } from "./server.js";
import * as check from "./steps/check.js";
import * as robot from "./steps/robot.js";
import * as scan from "./steps/scan.js";
import * as setUp from "./steps/set-up.js";
import * as solve from "./steps/solve.js";

// A step has `isOpen()`, `show(changed sections)` and perhaps `leave()`.
const steps = { solve, check, scan, robot, "set-up": setUp }; // in place of a closed step, the first open one shows
let current;

function show(changed = {}) {
  const onlyStep = view.set_up?.active ? "set-up" : view.run?.exhibition && "robot";
  const isOpen = (step) => (onlyStep ? step === onlyStep : steps[step]?.isOpen?.());
  const name = [location.hash.slice(1) || "scan", ...Object.keys(steps)].find(isOpen);
  const arriving = name !== current;
  const running = Boolean(view.run?.active || view.set_up?.active);
  if (changed.cube || running === $("#stop").hidden) clearAlerts(); // another cube, or a run has begun or ended
  if (location.hash !== `#${name}`) history.replaceState(null, "", `#${name}`);
  for (const link of document.querySelectorAll("nav a")) {
    const { step } = link.dataset;
    if (isOpen(step)) link.href = `#${step}`;
    else link.removeAttribute("href");
    link.ariaCurrent = step === (name === "set-up" ? "robot" : name) ? "step" : null;
  }
  for (const step of Object.keys(steps)) $(`#${step}-step`).hidden = step !== name;
  $("main").hidden = false;
  $("#stop").hidden = !running;
  document.body.classList.toggle("one-screen", name !== "scan");
  document.body.classList.toggle("capless", view.cube.capless);
  if (arriving) steps[current]?.leave?.();
  steps[name].show(arriving ? view : changed);
  exhibition.show();
  if (arriving && current) {
    $(`#${name}-title`).focus({ preventScroll: true });
    scrollTo(0, 0);
  }
  current = name;
}

// Stop waits behind no other request, and is sent whatever this page believes the robot is doing.
const stop = () => request("run/stop").then(report);
$("#stop").addEventListener("click", stop);
addEventListener("keydown", ({ key, repeat }) => key === "Escape" && !repeat && stop(), { capture: true });

// The user is trying again, or trying something else.
addEventListener("click", ({ target }) => target.closest("button") && clearAlerts(), { capture: true });
addEventListener("input", clearAlerts, { capture: true });

function letter(on) {
  $("#letters").checked = on;
  document.body.classList.toggle("lettered", on);
  remember("letters", on);
}
$("#letters").addEventListener("change", ({ target }) => letter(target.checked));
letter(recall("letters", false));

addEventListener("hashchange", () => view.cube && show());
connect(show);
