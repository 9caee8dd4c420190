// Speaking the moves, in the browser's own voice.

import { $, recall, remember } from "./dom.js";

const LONGEST = 30_000; // milliseconds. Some browsers never say that they have finished.
const synthesis = window.speechSynthesis;
let isOn = false;
let said = "";
let ending = Promise.resolve();

/** Resolves when all has been said. */
export const finished = () => ending;

export function hush() {
  if (said) synthesis.cancel();
  said = "";
  ending = Promise.resolve();
}

/** A sentence at a time, since Chrome breaks off a long text. A voice that works offline comes first. */
export function say(text) {
  if (!isOn || text === said) return;
  hush();
  said = text;
  const voices = synthesis.getVoices().filter(({ lang, localService }) => localService && lang.startsWith("en"));
  const voice = voices.find((each) => each.default) ?? voices[0] ?? null;
  const sentences = text.split(/(?<=[.!]) /).map((sentence) => new SpeechSynthesisUtterance(sentence));
  ending = new Promise((resolve) => {
    Object.assign(sentences.at(-1), { onend: resolve, onerror: resolve });
    setTimeout(resolve, LONGEST);
  });
  for (const sentence of sentences) synthesis.speak(Object.assign(sentence, { lang: voice?.lang ?? "en", voice }));
}

function turn(on) {
  isOn = Boolean(on && synthesis);
  $("#speak").ariaPressed = isOn;
  remember("speak", isOn);
  hush();
}

$("#speak").hidden = !synthesis;
$("#speak").addEventListener("click", () => turn(!isOn));
turn(recall("speak", false));
