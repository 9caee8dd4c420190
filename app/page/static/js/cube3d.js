// The cube in CSS 3D. It knows no moves: it is told which layer swings how far, and what the stickers are afterwards.

import { element } from "./dom.js";
import { view } from "./server.js";
import { paint, sizeOf } from "./stickers.js";

const SVG = "http://www.w3.org/2000/svg";
const dot = (a, b) => a.reduce((sum, value, axis) => sum + value * b[axis], 0);

// The model's y points up, and the screen's down.
const shift = ([x, y, z]) => `translate3d(${x}em, ${-y}em, ${z}em)`;
const swing = ([x, y, z], degrees) => `rotate3d(${x}, ${-y}, ${z}, ${degrees}deg)`;
const facing = ([x, y, z], distance) => `rotateY(${z < 0 ? 180 : 90 * x}deg) rotateX(${90 * y}deg) translateZ(${distance}em)`;

function placed(node, transform) {
  node.style.transform = transform;
  return node;
}

function arrows(kind) {
  const drawing = document.createElementNS(SVG, "svg");
  for (const _ of ["edge", "ink"]) {
    drawing.appendChild(document.createElementNS(SVG, "use")).setAttribute("href", "static/icons.svg#turn");
  }
  return element("div", { className: `arrows ${kind}` }, drawing);
}

export class Cube3D {
  solid = element("div", { className: "solid" });
  #stickers = [];
  #pieces = [];
  #swings = [];
  #arrows = [];

  constructor(root) {
    this.root = root;
    root.append(element("div", { className: "scene" }, this.solid));
  }

  /** Show these stickers at once, dropping any turn under way. */
  show(colours) {
    for (const animation of this.#swings.splice(0)) {
      const layer = animation.effect.target;
      animation.cancel();
      layer.replaceWith(...layer.children);
    }
    if (colours.length !== this.#stickers.length) this.#build(sizeOf(colours));
    this.#stickers.forEach((sticker, at) => paint(sticker, colours[at]));
    this.point([]);
  }

  /** Swing some layers together, then show `colours`. Resolves to false if `show` cut it short. */
  async turn(turns, colours, milliseconds) {
    const duration = matchMedia("(prefers-reduced-motion)").matches ? 0 : milliseconds;
    const swings = turns.map(({ normal, degrees }) => {
      const pieces = this.#pieces.filter(({ middle }) => dot(middle, normal) === this.size - 1);
      const layer = element("div", { className: "layer" }, ...pieces.map(({ node }) => node));
      this.solid.append(layer);
      const transform = [swing(normal, 0), swing(normal, degrees)];
      return layer.animate({ transform }, { duration, easing: "ease-in-out", fill: "forwards" });
    });
    this.#swings.push(...swings);
    await Promise.allSettled(swings.map(({ finished }) => finished));
    if (swings.some(({ playState }) => playState === "idle")) return false;
    this.show(colours);
    return true;
  }

  /** Ring the faces that turn next with arrows: on a face that can be seen, and around one that looks away. */
  point(turns) {
    for (const arrows of this.#arrows) arrows.remove();
    this.#arrows = turns.flatMap(({ normal, degrees }) => {
      const onFace = `${facing(normal, this.size + 0.06)} scaleX(${Math.sign(degrees)})`;
      return [placed(arrows("near"), onFace), placed(arrows("far"), `${onFace} scaleZ(-1)`)];
    });
    this.solid.append(...this.#arrows);
  }

  #build(size) {
    const { faces, stickers } = view.shapes;
    const pieces = new Map();
    this.size = size;
    this.#stickers = stickers[size].map(({ name, point }, at) => {
      const face = Math.floor(at / size ** 2);
      const middle = point.map((value, axis) => value - faces[face].normal[axis]);
      if (!pieces.has(`${middle}`)) {
        const sides = faces.map(({ normal }) => placed(element("div", { className: "side" }), facing(normal, 1)));
        pieces.set(`${middle}`, { middle, node: placed(element("div", { className: "piece" }, ...sides), shift(middle)) });
      }
      const sticker = element("div", { className: "sticker" });
      sticker.dataset.name = name;
      return pieces.get(`${middle}`).node.children[face].appendChild(sticker);
    });
    this.#pieces = [...pieces.values()];
    const tags = faces.filter(({ normal }) => !normal[1]).map(({ word, normal }) => {
      const onFloor = `${facing(normal, 1.27 * size)} translateY(${1.02 * size}em) rotateX(90deg)`;
      return placed(element("div", { className: "tag" }, element("span", {}, word)), onFloor);
    });
    this.root.style.setProperty("--size", size);
    this.solid.replaceChildren(...this.#pieces.map(({ node }) => node), ...tags);
  }
}
