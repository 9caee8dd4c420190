// The viewfinder. It sends this browser's frames to the server, and draws what the server found in them.

import { $, write } from "./dom.js";
import { request, view } from "./server.js";

const LONGEST_SIDE = 800;
const FRAME_GAP = 50; // milliseconds
const WHY_NOT = {
  NotAllowedError: "This page may not use the camera. Allow it beside the address bar",
  NotFoundError: "This device has no camera. Plug one in",
  NotReadableError: "The camera is busy. Close any other program that uses it",
};

const video = $("#picture video");
const canvas = document.createElement("canvas");
let stream = null;
let closings = 0;
let lastSource = null;

const release = (media) => media?.getTracks().forEach((track) => track.stop());

/** Browsers lend their camera only to localhost and HTTPS. */
export const isAvailable = Boolean(navigator.mediaDevices?.getUserMedia);
export const isStreaming = () => Boolean(stream);
export const isOn = () => isStreaming() || view.camera?.source === "host";
export const prefersHost = () => !isAvailable || lastSource === "host";

/** Scan until the server has seen enough, or until `close`. Resolves to what went wrong, or to "". */
export function scan(onOpen) {
  return film({
    begin: () => request("scan/start", { source: "browser" }),
    send: (frame) => request("scan/frame", frame),
    isWanted: () => view.camera?.source === "browser",
    onOpen,
    facingMode: "environment",
    otherwise: "use photos",
    ifStopped: "The faces so far are kept: plug it in, and scan again.",
  });
}

/** Send frames for as long as they are wanted. `begin` and `send` resolve to what went wrong, as this does. */
export async function film({ begin, send, isWanted, onOpen, facingMode, otherwise, ifStopped }) {
  close();
  const attempt = closings;
  let mine;
  try {
    mine = await navigator.mediaDevices.getUserMedia({ video: { width: 1280, height: 720, facingMode } });
  } catch (error) {
    return `${WHY_NOT[error.name] ?? `The camera did not start (${error.message}). Try again`}, or ${otherwise}.`;
  }
  let trouble = attempt === closings ? await begin() : "";
  if (trouble || attempt !== closings) {
    release(mine); // the user may have moved on while the browser asked for permission
    return trouble;
  }
  video.srcObject = stream = mine;
  video.play().catch(() => {}); // it fails only if the scan has ended already
  onOpen();
  while (!trouble && stream === mine && isWanted()) {
    const pause = new Promise((resolve) => setTimeout(resolve, FRAME_GAP));
    if (!mine.active) trouble = `The camera has stopped. ${ifStopped}`;
    else if (video.readyState >= video.HAVE_CURRENT_DATA) trouble = await send(await frame());
    await pause;
  }
  if (stream === mine) close();
  return trouble;
}

export function close() {
  closings += 1;
  release(stream);
  video.srcObject = stream = null;
}

function frame() {
  const scale = Math.min(1, LONGEST_SIDE / Math.max(video.videoWidth, video.videoHeight));
  [canvas.width, canvas.height] = [video.videoWidth * scale, video.videoHeight * scale];
  canvas.getContext("2d", { willReadFrequently: true }).drawImage(video, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", 0.9));
}

/** The browser's own video, or else this `picture` from the host's camera. */
export function showPicture(picture) {
  video.hidden = !stream;
  $("#picture img").hidden = !picture;
  if (picture) $("#picture img").src = picture;
  // A camera that faces its user feels right as a mirror. The frames that are sent are never mirrored.
  $("#picture").classList.toggle("mirrored", stream?.getVideoTracks()[0].getSettings().facingMode !== "environment");
}

export function draw() {
  $("#viewfinder").hidden = !isOn();
  $("#cube").hidden = isOn();
  if (!isOn()) return;
  const { size = [4, 3], lines = [], outline = [], held = 0, hint = "", arrow, picture } = view.camera ?? {};
  lastSource = view.camera?.source ?? lastSource;
  showPicture(picture);
  $("#picture svg").setAttribute("viewBox", `0 0 ${size.join(" ")}`);
  $("#grid").setAttribute("d", lines.map((line) => `M${line.join(" ")}`).join(""));
  $("#ring").setAttribute("d", held && outline.length ? `M${outline.join(" ")}Z` : "");
  $("#ring").style.strokeDashoffset = 1 - held;
  for (const path of ["#turn-edge", "#turn-arrow"]) $(path).setAttribute("d", arrow ? arrowPath(...arrow) : "");
  write("#hint", hint);
}

function arrowPath([fromX, fromY], [x, y]) {
  const [backX, backY] = [(fromX - x) / 5, (fromY - y) / 5];
  return `M${fromX} ${fromY} ${x} ${y}M${x + backX + backY} ${y + backY - backX} ${x} ${y} ${x + backX - backY} ${y + backY + backX}`;
}
