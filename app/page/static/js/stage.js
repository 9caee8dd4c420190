// The one 3D cube, which each step borrows in turn.

import { Cube3D } from "./cube3d.js";
import { $, write } from "./dom.js";
import { orbit } from "./orbit.js";

export const cube = new Cube3D($("#cube"));
export const { lookHome, lookFrom } = orbit(cube, $("#look-home"));

/** Set the line under the cube, and whether its faces bear their names. */
export function caption(text, { tagged = false } = {}) {
  write("#caption", text);
  cube.root.classList.toggle("tagged", tagged);
}
