// Step 2: looking the net over, and painting or correcting its stickers.

import { $, element, message, offer, write } from "../dom.js";
import { CloseUp, cubeButton, Net } from "../net.js";
import { showStrip } from "../photos.js";
import { act, view } from "../server.js";
import { caption, cube } from "../stage.js";
import { paint, sizeOf } from "../stickers.js";
import { retake } from "./scan.js";

// On a phone the net's stickers are too small to paint. There it chooses a face, which is painted in a close-up.
const net = new Net($("#check-net"), pickOnNet);
const closeUp = new CloseUp($("#close-up"), pickSticker);
let near = null; // a sticker of the face in the close-up

// Either order works: a sticker and then its colour, or a colour and then any number of stickers.
let selected = null;
let brush = null;

export const isOpen = () => (view.cube.begun || view.cube.can_undo) && !view.run?.active;

export function show(changed) {
  if (!changed.cube) return;
  const { colours, ready, can_accept: canAccept, can_undo: canUndo, problem, notes, candidates, faces } = view.cube;
  const blanks = colours.includes(null);
  cube.show(colours);
  caption("Drag the cube to look around", { tagged: blanks || candidates.length > 0 });
  net.show(view.cube);
  showStrip($("#check-photos"), view.cube.photos);
  write("#check-title", candidates.length ? "Which is yours?" : blanks ? "Paint the stickers"
    : ready || canAccept ? "Is this your cube?" : "Something’s wrong");
  const isSolvable = view.shapes.solvable.includes(sizeOf(colours));
  const good = isSolvable ? "This cube can be solved." : "This is a real cube, but too big to be solved here.";
  const verdict = [problem || good, ...notes].join(" ");
  message("#verdict", verdict, ready ? "good" : blanks ? "" : canAccept || candidates.length ? "doubt" : "bad");
  $("#candidates").replaceChildren(
    ...candidates.map((each, candidate) => cubeButton(each, "This is mine", () => accept(candidate))),
  );
  offer($("#retake"), faces, view.cube.retake ?? undefined);
  $("#retake").hidden = $("#retake-face").hidden = !faces.length;
  const otherSizes = blanks && !faces.length ? view.shapes.solvable.filter((size) => size !== sizeOf(colours)) : [];
  $("#other-sizes").replaceChildren(...otherSizes.map(sizeButton));
  $("#undo").ariaDisabled = !canUndo;
  $("#accept").hidden = candidates.length > 0;
  $("#accept").disabled = !ready && !canAccept;
  write("#accept", canAccept ? "It’s right: solve it" : "Solve it");
  $("#check-net").onpointerenter = () => cube.show(colours); // after a candidate's preview
  if (changed.shapes) $("#palette").replaceChildren(...Object.keys(view.shapes.palette).map(swatch));
  showChoice();
}

export function leave() {
  selected = brush = near = null;
}

function sizeButton(size) {
  const onclick = () => act("cube/blank", { size });
  return element("button", { className: "small", value: size, onclick }, `Mine is a ${size}×${size}`);
}

function swatch(colour) {
  const button = element("button", { className: "sticker", ariaLabel: colour, onclick: () => pickColour(colour) });
  paint(button, colour);
  return button;
}

function showChoice() {
  if (!net.stickers[selected]) selected = null;
  const { colours, faulty, doubtful } = view.cube;
  if (!net.stickers[near]) near = faulty[0] ?? doubtful[0] ?? Math.max(colours.indexOf(null), 0);
  const first = near - (near % sizeOf(colours) ** 2);
  closeUp.show(view.cube, first);
  closeUp.stickers.forEach((sticker, place) => sticker.classList.toggle("selected", first + place === selected));
  net.stickers.forEach((sticker, at) => {
    sticker.classList.toggle("selected", at === selected);
    sticker.parentElement.classList.toggle("near", sticker.parentElement.contains(net.stickers[near]));
  });
  for (const button of $("#palette").children) button.ariaPressed = button.dataset.colour === brush;
  write("#palette-help", brush ? `Tap each sticker that is ${brush}.`
    : selected !== null ? "Which colour is that sticker?"
    : hasCloseUp() ? "Tap a face above. Then tap a sticker and its colour."
    : colours.includes(null) ? "Pick a colour, then tap its stickers."
    : "To fix a sticker, tap it and then its colour.");
}

const hasCloseUp = () => closeUp.root.offsetWidth > 0;

function pickOnNet(sticker) {
  near = sticker;
  if (hasCloseUp() && brush) showChoice();
  else pickSticker(sticker);
}

function pickSticker(sticker) {
  if (brush) act("cube/paint", { sticker, colour: brush });
  else selected = sticker === selected ? null : sticker;
  showChoice();
}

function pickColour(colour) {
  if (selected !== null) act("cube/paint", { sticker: selected, colour });
  else brush = colour === brush ? null : colour;
  selected = null;
  showChoice();
}

async function accept(candidate) {
  if (view.cube.ready || (await act("cube/accept", { candidate }))) location.hash = "solve";
}

// A colour's initial paints the sticker in focus and moves on, so a whole cube can be typed.
$("#check-net").addEventListener("keydown", ({ key, target, ctrlKey, metaKey, altKey }) => {
  const colour = Object.keys(view.shapes.palette).find((name) => name[0] === key.toLowerCase());
  if (!colour || ctrlKey || metaKey || altKey) return;
  const sticker = net.stickers.indexOf(target);
  act("cube/paint", { sticker, colour });
  net.stickers[sticker + 1]?.focus();
  [selected, near] = [null, sticker];
  showChoice();
});
$("#accept").onclick = () => accept(null);
$("#undo").onclick = () => act("cube/undo", {}, { repeats: true });
$("#retake-face").onclick = () => retake($("#retake").value);
