// The cube unfolded. Given `onPick`, its stickers are buttons, and the arrow keys move among them.

import { element } from "./dom.js";
import { view } from "./server.js";
import { cube } from "./stage.js";
import { paint, sizeOf } from "./stickers.js";

const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const MARKS = { "?": ", doubtful", "!": ", part of the problem" };

export class Net {
  stickers = [];

  constructor(root, onPick) {
    Object.assign(this, { root, onPick });
    root.classList.add("net");
    root.addEventListener("keydown", (event) => this.#walk(event));
    root.addEventListener("focusin", ({ target }) => {
      for (const sticker of this.stickers) sticker.tabIndex = sticker === target ? 0 : -1;
    });
  }

  show({ colours, doubtful = [], faulty = [], retake = null }) {
    if (colours.length !== this.stickers.length) this.#build(sizeOf(colours));
    this.stickers.forEach((sticker, at) => dress(sticker, at, { colours, doubtful, faulty }));
    for (const face of this.root.querySelectorAll(".face")) face.classList.toggle("wanted", face.dataset.name === retake);
    return this;
  }

  #build(size) {
    this.stickers = view.shapes.stickers[size].map(({ name }, at) =>
      this.onPick
        ? element("button", { className: "sticker", name, tabIndex: at ? -1 : 0, onclick: () => this.onPick(at) })
        : element("span", { className: "sticker" }),
    );
    this.places = [];
    const faces = view.shapes.faces.map(({ name, word, place: [row, column] }, index) => {
      const stickers = this.stickers.slice(index * size ** 2, (index + 1) * size ** 2);
      this.places.push(...stickers.map((_, at) => [row * size + Math.floor(at / size), column * size + (at % size)]));
      const face = element("span", { className: "face" }, ...stickers);
      if (this.onPick) Object.assign(face, { role: "group", ariaLabel: `The ${word} face` });
      Object.assign(face.dataset, { name, word });
      face.style.gridArea = `${row + 1} / ${column + 1}`;
      return face;
    });
    this.root.style.setProperty("--size", size);
    this.root.replaceChildren(element("span", { className: "faces" }, ...faces));
  }

  #walk(event) {
    const [from, by] = [this.places[this.stickers.indexOf(event.target)], ARROWS[event.key]];
    if (!from || !by) return;
    event.preventDefault();
    this.stickers[this.places.findIndex(([row, column]) => row === from[0] + by[0] && column === from[1] + by[1])]?.focus();
  }
}

/** One face by itself, drawn large. Given `onPick`, its stickers are buttons. */
export class CloseUp {
  stickers = [];

  constructor(root, onPick) {
    Object.assign(this, { root, onPick });
    root.classList.add("close-up");
  }

  /** `colours` are a whole net's, and `first` is the face's first sticker in it. */
  show({ colours, doubtful = [], faulty = [] }, first) {
    const size = sizeOf(colours);
    if (this.stickers.length !== size ** 2) {
      this.stickers = Array.from({ length: size ** 2 }, (_, place) =>
        this.onPick
          ? element("button", { className: "sticker", onclick: () => this.onPick(this.first + place) })
          : element("span", { className: "sticker" }),
      );
      this.root.style.setProperty("--size", size);
      this.root.replaceChildren(element("span", { className: "face" }, ...this.stickers));
    }
    this.first = first;
    this.root.firstChild.dataset.word = view.shapes.faces[first / size ** 2].word;
    this.stickers.forEach((sticker, place) => dress(sticker, first + place, { colours, doubtful, faulty }));
    return this;
  }
}

/** Give an element the colour and the mark of the net's sticker number `at`. */
function dress(sticker, at, { colours, doubtful, faulty }) {
  paint(sticker, colours[at]);
  const mark = faulty.includes(at) ? "!" : doubtful.includes(at) ? "?" : "";
  if (mark) sticker.dataset.mark = mark;
  else delete sticker.dataset.mark;
  if (!sticker.matches("button")) return;
  const { name } = view.shapes.stickers[sizeOf(colours)][at];
  sticker.title = `${name}: ${colours[at] ?? "blank"}${MARKS[mark] ?? ""}`;
  sticker.setAttribute("aria-label", sticker.title);
}

/** A button that shows a whole cube, for choosing among several. Pointing at it shows that cube in 3D too. */
export function cubeButton(colours, label, onclick) {
  const net = new Net(element("span")).show({ colours });
  const preview = () => cube.show(colours);
  return element("button", { onclick, onpointerenter: preview, onfocus: preview }, net.root, label);
}
