// What the net, the palette and the 3D cube share.

import { view } from "./server.js";

export const sizeOf = (colours) => Math.sqrt(colours.length / 6);

/** Give a sticker a colour's name, or null for one not seen yet. */
export function paint(sticker, colour) {
  sticker.dataset.colour = colour ?? "";
  sticker.dataset.letter = colour?.[0].toUpperCase() ?? "";
  sticker.style.setProperty("--colour", view.shapes.palette[colour] ?? "");
}
