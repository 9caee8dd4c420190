// A place in a list of steps, shown on the 3D cube. The player and the robot's view both move one.

export class Playhead {
  position = 0;
  turning = false;
  #latest = 0;

  constructor(cube, { colours, steps }) {
    Object.assign(this, { cube, colours, steps });
  }

  #coloursAt(position) {
    return position ? this.steps[position - 1].colours : this.colours;
  }

  jump(position) {
    this.position = Math.max(0, Math.min(this.steps.length, position));
    this.turning = false;
    this.#latest += 1;
    this.cube.show(this.#coloursAt(this.position));
  }

  /** Turn one step on (1) or back (-1). `position` changes at once, so quick clicks add up. */
  async step(direction, milliseconds) {
    this.jump(this.position);
    const step = this.steps[direction > 0 ? this.position : this.position - 1];
    if (!step) return false;
    const turns = step.turns.map(({ normal, degrees }) => ({ normal, degrees: degrees * direction }));
    const mine = this.#latest;
    this.position += direction;
    this.turning = true;
    this.cube.point(turns);
    const finished = await this.cube.turn(turns, this.#coloursAt(this.position), milliseconds);
    if (mine === this.#latest) this.turning = false;
    return finished && mine === this.#latest;
  }
}
