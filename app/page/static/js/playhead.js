// A place in a list of steps, shown on the 3D cube. The player and the robot's view both move one.
//
// A step has its `turns`, and the `colours` and `bright` stickers that the cube rests with afterwards. If the whole cube
// is turned to a new hold after it, `rehold` has that turn, and the `colours` from before it.

export class Playhead {
  position = 0;
  turning = false;
  #latest = 0;

  constructor(cube, { colours, bright, steps }) {
    Object.assign(this, { cube, start: { colours, bright }, steps });
  }

  #restAt(position) {
    return position ? this.steps[position - 1] : this.start;
  }

  jump(position) {
    this.position = Math.max(0, Math.min(this.steps.length, position));
    this.turning = false;
    this.#latest += 1;
    const { colours, bright } = this.#restAt(this.position);
    this.cube.show(colours, bright);
  }

  /** Turn one step on (1) or back (-1). `position` changes at once, so quick clicks add up. */
  async step(direction, milliseconds) {
    this.jump(this.position);
    const step = this.steps[direction > 0 ? this.position : this.position - 1];
    if (!step) return false;
    const mine = this.#latest;
    this.position += direction;
    this.turning = true;
    const parts = step.rehold ? [step, step.rehold] : [step];
    if (direction < 0) parts.reverse();
    let finished = true;
    for (const part of parts) {
      const turns = part.turns.map((turn) => ({ ...turn, degrees: turn.degrees * direction }));
      const { colours, bright } = part === parts.at(-1) ? this.#restAt(this.position) : step.rehold;
      if (part === step) this.cube.point(turns);
      finished = (await this.cube.turn(turns, colours, milliseconds * (part === step ? 1 : 1.5), bright)) && mine === this.#latest;
      if (!finished) break;
    }
    if (mine === this.#latest) this.turning = false;
    return finished;
  }
}
