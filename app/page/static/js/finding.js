// "I'm lost": the server asks for a few stickers, and offers the cube that fits.

import { $, element, message, write } from "./dom.js";
import { act, view } from "./server.js";
import * as speech from "./speech.js";
import { caption, cube, lookFrom } from "./stage.js";
import { paint } from "./stickers.js";

const FOUND = "I think this is your cube. Drag it round, and compare it with yours.";
const NOT_FOUND = "That was more than one slip, so I cannot tell which cube you have. Scan it again, and I will go on from there.";

const answer = (text) => act("solve/answer", { text }, { repeats: true });
export const cancel = () => answer("cancel");

/** Returns whether the user is lost, in which case this takes the player's place. */
export function show() {
  const wasLost = !$("#finding").hidden;
  $("#finding").hidden = !view.lost;
  $("#solve-step").classList.toggle("lost", Boolean(view.lost));
  if (wasLost || view.lost) $("#solve-title").focus({ preventScroll: true });
  if (!view.lost) return false;
  const { hold, asked, question, sticker, colours, seen_from: side } = view.lost;
  const words = question ?? (colours ? FOUND : NOT_FOUND);
  write("#solve-title", question ? `Question ${asked + 1}` : colours ? "Is this it?" : "Let’s look again");
  write("#finding-words", words);
  message("#solve-message", "");
  caption(colours ? hold : "", { tagged: true });
  $("#caption").classList.toggle("new-hold", Boolean(question) && !asked);
  cube.show(colours ?? view.cube.colours.map(() => null));
  cube.ask(sticker);
  lookFrom(side);
  $("#finding-answers").replaceChildren(...(question ? swatches() : colours ? yesOrNo() : [scanAgain()]));
  speech.say(question && !asked ? `${hold} ${words}` : words);
  return true;
}

function swatches() {
  return Object.keys(view.shapes.palette).map((colour) => {
    const sticker = element("span", { className: "sticker" });
    paint(sticker, colour);
    const name = colour[0].toUpperCase() + colour.slice(1);
    return element("button", { className: "swatch", onclick: () => answer(colour) }, sticker, name);
  });
}

const yesOrNo = () => [
  element("button", { className: "primary", onclick: () => answer("yes") }, "Yes, that’s mine"),
  element("button", { onclick: () => answer("no") }, "No"),
];
const scanAgain = () => element("a", { className: "button primary large", href: "#scan" }, "Scan it again");

$("#not-lost").onclick = cancel;
