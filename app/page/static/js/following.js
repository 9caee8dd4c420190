// The camera follows the real cube. The server says how many moves are made, and where the next one lies in the picture.

import * as camera from "./camera.js";
import { $, write } from "./dom.js";
import { report, request, view } from "./server.js";

const WRONG = "A turn went wrong. The arrow puts it right.";
const HEAD = 4; // an arrow's head is as long as this many of its segments

let wasOn = false;

export const isOn = () => camera.isStreaming() || view.following?.source === "host";

/** How many moves of the solution on show the camera has seen made, if it knows. */
export function made() {
  return isOn() && view.following?.serial === view.solution.serial ? view.following.made : null;
}

/** `onChange` is called when the browser's camera has opened, and when it has closed. */
export async function start(made, onChange) {
  // The server says why not, and no camera is opened in vain.
  if (!view.solution.can_follow) return report(await request("solve/camera", { source: "browser", made }));
  if (camera.prefersHost()) return report(await request("solve/camera", { source: "host", made }));
  const trouble = await camera.film({
    begin: () => request("solve/camera", { source: "browser", made }),
    send: (frame) => request("solve/frame", frame),
    isWanted: () => view.following?.source === "browser",
    onOpen: onChange,
    facingMode: "user", // both hands are on the cube, so a phone is propped up
    otherwise: "go on without it",
    ifStopped: "Your place is kept: plug it in, and turn it on again.",
  });
  if (trouble) report(trouble);
  onChange();
}

export function stop() {
  if (isOn()) request("solve/camera", { source: "off" });
  camera.close();
  wasOn = false;
  show(false);
}

/** `move` is the one to make next, if any. */
export function draw(move) {
  if (wasOn && !view.following && view.following_trouble) report(view.following_trouble);
  wasOn = Boolean(isOn() && view.following);
  show(wasOn);
  if (!wasOn) return;
  const { size = [4, 3], hint, arrow = [], halfway } = view.following;
  const isWrong = Boolean(move?.mends && move.begins_step && !hint);
  const isHalf = Math.abs(move?.turns[0].degrees) === 180 && !halfway;
  camera.showPicture(view.following.picture);
  write("#hint", isWrong ? WRONG : hint);
  $("#viewfinder").classList.toggle("wrong", isWrong);
  $("#next-turn").setAttribute("viewBox", `0 0 ${size.join(" ")}`);
  $("#next-turn").classList.toggle("half-turn", isHalf);
  for (const path of $("#next-turn").children) path.setAttribute("d", move && arrow.length ? arrowPath(arrow, isHalf) : "");
}

function show(on) {
  $("#watch").ariaPressed = on;
  $("#viewfinder").hidden = !on;
  document.body.classList.toggle("following", on);
}

/** A half turn has two heads, as on the 3D cube. */
function arrowPath(points, isHalf) {
  const heads = [points.length - 1, ...(isHalf ? [points.length - 1 - HEAD] : [])].map((tip) => {
    const [[x, y], [fromX, fromY]] = [points[tip], points[tip - HEAD]];
    const [backX, backY] = [0.7 * (fromX - x), 0.7 * (fromY - y)];
    return `M${x + backX + backY} ${y + backY - backX} ${x} ${y} ${x + backX - backY} ${y + backY + backX}`;
  });
  return `M${points.join(" ")}${heads.join("")}`;
}
