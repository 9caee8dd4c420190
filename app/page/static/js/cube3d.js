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

/** A quarter turn has four short arrows. A half turn has two long ones, with two heads each. */
function arrows(kind, degrees) {
  const shape = Math.abs(degrees) === 180 ? "half-turn" : "turn";
  const drawing = document.createElementNS(SVG, "svg");
  for (const _ of ["edge", "ink"]) {
    drawing.appendChild(document.createElementNS(SVG, "use")).setAttribute("href", `static/icons.svg#${shape}`);
  }
  return element("div", { className: `arrows ${kind} ${shape}` }, drawing);
}

export class Cube3D {
  solid = element("div", { className: "solid" });
  #sides = [];
  #swings = [];
  #arrows = [];

  constructor(root) {
    this.root = root;
    root.append(element("div", { className: "scene" }, this.solid));
  }

  /** Show these stickers at once, dropping any turn under way. Given a list of `bright` ones, the others are dimmed. */
  show(colours, bright = null) {
    for (const animation of this.#swings.splice(0)) {
      const layer = animation.effect.target;
      animation.cancel();
      layer.replaceWith(...layer.children);
    }
    for (const inside of this.solid.querySelectorAll(".inside")) inside.remove();
    if (colours.length !== this.#sides.length) this.#build(sizeOf(colours));
    this.#sides.forEach(({ node }, at) => {
      paint(node.firstChild, colours[at]);
      node.classList.toggle("dimmed", Boolean(bright && !bright.includes(at)));
    });
    this.point([]);
    this.ask(null);
  }

  /** Put a question mark on one sticker. */
  ask(sticker) {
    this.#sides.forEach(({ node }, at) => node.classList.toggle("asked", at === sticker));
  }

  /** Swing some layers together, or the whole cube, then show `colours`. Resolves to false if `show` cut it short. */
  async turn(turns, colours, milliseconds, bright = null) {
    const duration = matchMedia("(prefers-reduced-motion)").matches ? 0 : milliseconds;
    const swings = turns.map(({ normal, degrees, layers = 1, whole }) => {
      const depth = this.size - 2 * layers;
      const cut = facing(normal, depth);
      const inside = (transform) => placed(element("div", { className: "inside" }), transform);
      const sides = this.#sides.filter(({ point }) => whole || dot(point, normal) > depth).map(({ node }) => node);
      const layer = element("div", { className: "layer" }, inside(`${cut} rotateY(180deg)`), ...sides);
      this.solid.append(inside(cut), layer);
      const stops = Math.abs(degrees) === 180 && !whole ? [0, degrees / 2, degrees] : [0, degrees]; // two beats
      const keyframes = stops.map((angle) => ({ transform: swing(normal, angle), easing: "ease-in-out" }));
      return layer.animate(keyframes, { duration, fill: "forwards" });
    });
    this.#swings.push(...swings);
    await Promise.allSettled(swings.map(({ finished }) => finished));
    if (swings.some(({ playState }) => playState === "idle")) return false;
    this.show(colours, bright);
    return true;
  }

  /**
   * Ring the faces that turn next with arrows: on a face that can be seen, and around one that looks away.
   * Arrows cannot tell one layer from two, so on a big cube the layers that stay are shaded.
   */
  point(turns) {
    const stays = (point) => turns.every(({ normal, layers }) => dot(point, normal) < this.size - 2 * layers);
    for (const { node, point } of this.#sides) node.classList.toggle("staying", this.size > 3 && turns.length > 0 && stays(point));
    for (const arrows of this.#arrows) arrows.remove();
    this.#arrows = turns.flatMap(({ normal, degrees }) => {
      const onFace = `${facing(normal, this.size + 0.06)} scaleX(${Math.sign(degrees)})`;
      return [placed(arrows("near", degrees), onFace), placed(arrows("far", degrees), `${onFace} scaleZ(-1)`)];
    });
    this.solid.append(...this.#arrows);
    this.solid.classList.toggle("floor-taken", turns.some(({ normal }) => normal[1] < 0));
  }

  #build(size) {
    const { faces, stickers } = view.shapes;
    this.size = size;
    this.#sides = stickers[size].map(({ name, point }, at) => {
      const { normal } = faces[Math.floor(at / size ** 2)];
      const sticker = element("div", { className: "sticker" });
      sticker.dataset.name = name;
      const className = point.every((length) => length >= size - 1) ? "side nearest-corner" : "side";
      return { point, node: placed(element("div", { className }, sticker), `${shift(point)} ${facing(normal, 0)}`) };
    });
    const tags = faces.filter(({ normal }) => !normal[1]).map(({ word, normal }) => {
      const onFloor = `${facing(normal, 1.27 * size)} translateY(${1.02 * size}em) rotateX(90deg)`;
      return placed(element("div", { className: "tag" }, element("span", {}, word)), onFloor);
    });
    this.root.style.setProperty("--size", size);
    this.solid.replaceChildren(...this.#sides.map(({ node }) => node), ...tags);
  }
}
