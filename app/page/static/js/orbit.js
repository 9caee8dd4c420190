// Looking around the 3D cube, by dragging or with the arrow keys.

const HOME = { pitch: -26, yaw: -34 }; // it shows the top, the front and the right
const SHOWING = { L: { pitch: -26, yaw: 34 }, D: { pitch: 30, yaw: -34 }, B: { pitch: -26, yaw: -146 } };
const ARROWS = { ArrowUp: [15, 0], ArrowDown: [-15, 0], ArrowLeft: [0, -15], ArrowRight: [0, 15] };

/** `lookHome` goes back to the first view. `lookFrom` shows a side, and makes that the view of `homeButton`. */
export function orbit({ root, solid }, homeButton) {
  let pitch, yaw, grip;
  let usual = HOME;

  function look(up, right) {
    pitch = Math.max(-90, Math.min(90, pitch + up));
    yaw += right;
    solid.style.transform = `rotateX(${pitch}deg) rotateY(${yaw}deg)`;
    homeButton.hidden = pitch === usual.pitch && yaw === usual.yaw;
  }

  function settle(view) {
    ({ pitch, yaw } = usual = view);
    look(0, 0);
  }

  function lookFrom(side) {
    const view = SHOWING[side] ?? HOME;
    if (view === usual) return;
    const from = solid.style.transform;
    settle(view);
    if (!matchMedia("(prefers-reduced-motion)").matches) solid.animate({ transform: [from, solid.style.transform] }, 400);
  }

  root.addEventListener("pointerdown", (event) => {
    root.setPointerCapture(event.pointerId);
    grip = event;
  });
  root.addEventListener("pointermove", (event) => {
    if (grip?.pointerId !== event.pointerId) return;
    look((grip.clientY - event.clientY) / 2, (event.clientX - grip.clientX) / 2);
    grip = event;
  });
  for (const end of ["pointerup", "pointercancel"]) root.addEventListener(end, () => (grip = null));
  root.addEventListener("keydown", (event) => {
    if (!ARROWS[event.key]) return;
    event.preventDefault();
    look(...ARROWS[event.key]);
  });
  homeButton.addEventListener("click", () => settle(usual));
  settle(HOME);
  return { lookHome: () => settle(HOME), lookFrom };
}
