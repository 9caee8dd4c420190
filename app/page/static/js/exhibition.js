// An exhibition is the robot's step on the whole screen, with a start button and the day's figures.

import { $, write } from "./dom.js";
import { act, isLost, view } from "./server.js";

export function show() {
  const { exhibition, active, phase } = view.run ?? {};
  if (!exhibition && document.body.dataset.exhibition && document.fullscreenElement) document.exitFullscreen();
  if (exhibition) document.body.dataset.exhibition = phase;
  else delete document.body.dataset.exhibition;
  $("#exhibit").hidden = Boolean(active);
  $("#exhibition").hidden = !exhibition || isLost();
  if (!exhibition) return;
  write("#exhibition-prompt", exhibition.prompt);
  $("#press-start").hidden = !exhibition.prompt || phase === "warning";
  write("#best-today", exhibition.best === null ? "–" : `${exhibition.best.toFixed(2)} s`);
  write("#solved-today", String(exhibition.count));
}

// A browser gives up the whole screen only for a click, and an iPhone never does.
const fillScreen = () => document.documentElement.requestFullscreen?.().catch(() => {});

$("#exhibit").onclick = () => {
  fillScreen();
  act("run/exhibit");
};
$("#press-start").onclick = () => {
  fillScreen();
  act("run/press");
};
addEventListener("keydown", ({ key, repeat, target }) => {
  const isOffered = !$("#exhibition").hidden && !$("#press-start").hidden;
  if (key === "Enter" && isOffered && !repeat && !target.closest("button")) act("run/press");
});
