// Step 1: getting a cube in, from a camera, photos, paint or text.

import * as camera from "../camera.js";
import { $, element, message, offer, write } from "../dom.js";
import { CloseUp, Net } from "../net.js";
import * as photos from "../photos.js";
import { act, report, request, view } from "../server.js";
import { caption, cube } from "../stage.js";

const net = new Net($("#scan-net"));
let wasFilming = false;
let goOn = null; // starts the camera that was used last

export const isOpen = () => !view.run?.active;

export function show(changed = {}) {
  if ($("#scan-step").hidden) return;
  const filming = camera.isOn();
  const { unfinished, colours, problem, notes, begun, awaited } = view.cube;
  if (changed.cube) {
    cube.show(begun ? colours : view.shapes.welcome);
    $("#awaited").replaceChildren(...awaited.map(awaitedFace));
    photos.showStrip($("#scan-photos"), view.cube.photos);
  }
  if (changed.shapes) offerSizes();
  // A settled cube stays until the camera has read a face of the next one, but it is no part of this scan.
  const isEarlier = filming && !view.camera?.begun;
  net.show(isEarlier ? { colours: colours.map(() => null) } : view.cube);
  showUpload();
  if (changed.camera_trouble && wasFilming) message("#scan-message", view.camera_trouble, "bad");
  camera.draw();
  caption(filming ? "" : "Drag the cube to look around");
  write("#scan-title", awaited.length ? `Show ${awaited.length > 1 ? "these faces" : "this face"} again`
    : filming ? view.camera?.prompt ?? "" : unfinished ? "Nearly there" : "Show me your cube");
  write("#scan-lead", awaited.length ? "Any way up. The other faces stay as they are."
    : filming ? "Turn it slowly, any way you like. An arrow leads to what is missing."
    : unfinished ? [...notes, problem].join(" ") : "I’ll find the way to solve it, for you or for your robot.");
  $("#scan-step").classList.toggle("unfinished", unfinished && !filming);
  $("#scan-progress").hidden = !filming && !unfinished;
  $("#camera-off").hidden = !filming;
  $("#scan-progress a").hidden = $("#scan-again").hidden = !begun || isEarlier;
  $("#scan-photos").hidden = filming || !unfinished;
  $("#sources").hidden = filming;
  if (filming && !wasFilming) $("#scan-title").focus({ preventScroll: true });
  if (wasFilming && !filming && view.cube.seen_whole && !view.camera_trouble) location.hash = "check";
  wasFilming = filming;
}

/** A face that is to be retaken, as it was read before. A 2x2's has no centre to know it by. */
function awaitedFace({ label, first, colours }) {
  const asItWas = view.cube.colours.map((colour, at) => colours[at - first] ?? colour);
  const picture = new CloseUp(element("div")).show({ colours: asItWas }, first);
  return element("figure", {}, picture.root, element("figcaption", {}, label));
}

function offerSizes() {
  const sizes = view.shapes.solvable.map((size) => ({ value: String(size), label: `${size}×${size}` }));
  offer($("#scramble-size"), sizes, $("#scramble-size").value || "3");
}

/** Photos that this page is not sending: it has been reloaded, or they come from another. */
function showUpload() {
  $("#upload").hidden = !view.upload || photos.isSending();
  if ($("#upload").hidden) return;
  const { sent, chosen, reading } = view.upload;
  write("#upload span", reading ? "Reading the photos…"
    : sent === chosen ? "The photos have arrived."
    : `${sent} of ${chosen} photos arrived. A reload stops the rest, so choose those again.`);
  $("#read-arrived").hidden = reading || !sent;
  write("#read-arrived", sent > 1 ? `Read these ${sent}` : "Read it");
}

export function leave() {
  if (camera.isOn()) act("scan/stop");
  camera.close();
  $("#paste").close(); // or it would cover Stop, when another page starts the robot
  wasFilming = false;
  $("#viewfinder").hidden = true;
  $("#cube").hidden = false;
  tell("");
}

/** What fails after the user has left this step is not kept for their return. */
function tell(text, tone) {
  message("#scan-message", $("#scan-step").hidden ? "" : text, tone);
}

/** Forget one face, and go back to the camera for it. */
export async function retake(face) {
  if (!(await act("scan/retake", { face }))) return;
  location.hash = "scan";
  goOn?.();
}

async function useCamera() {
  goOn = useCamera;
  message("#scan-message", "Waiting for the camera…", "busy");
  const trouble = await camera.scan(() => {
    message("#scan-message", "");
    show();
  });
  tell(trouble, "bad");
  show();
}

async function useHostCamera() {
  goOn = useHostCamera;
  message("#scan-message", "Waiting for the camera…", "busy");
  tell(await request("scan/start", { source: "host" }), "bad");
}

async function usePhotos(files) {
  if (!files.length || !isOpen() || photos.isSending()) return;
  goOn = null;
  location.hash = "scan";
  afterPhotos(await photos.send(files, (progress) => message("#scan-message", progress, "busy")));
}

async function useArrivedPhotos() {
  const trouble = await request("scan/read");
  afterPhotos({ read: !trouble, trouble });
}

function afterPhotos({ read, trouble }) {
  if (!read || !view.cube.seen_whole) return tell(trouble, "bad");
  report(trouble);
  location.hash = "check";
}

async function useText() {
  const refusal = await request("cube/paste", { text: $("#typed").value, size: Number($("#scramble-size").value) });
  write("#typed-message", refusal);
  if (refusal) return;
  $("#paste").close();
  location.hash = "check";
}

const begin = (path, fields) => async () => (await act(path, fields)) && (location.hash = "check");

$("#use-camera").hidden = !camera.isAvailable;
$("#take-photo").hidden = camera.isAvailable;
$("#use-camera").onclick = useCamera;
$("#use-host").onclick = useHostCamera;
$("#take-photo").onclick = () => $("#photo-capture").click();
$("#use-photos").onclick = () => $("#photo-files").click();
$("#use-paint").onclick = begin("cube/blank", { size: 3 });
$("#use-random").onclick = begin("cube/random");
$("#use-text").onclick = () => $("#paste").showModal();
$("#read-typed").onclick = useText;
$("#read-arrived").onclick = useArrivedPhotos;
$("#camera-off").onclick = () => act("scan/stop");
$("#scan-again").onclick = () => act("scan/restart");

for (const input of [$("#photo-files"), $("#photo-capture")]) {
  input.onchange = () => {
    usePhotos([...input.files]);
    input.value = ""; // or the same file could not be chosen again
  };
}
for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault(); // or the browser would open the photo in place of the page and its Stop button
    document.body.classList.toggle("dropping", type === "dragover");
    if (type === "drop") usePhotos([...event.dataTransfer.files]);
  });
}
