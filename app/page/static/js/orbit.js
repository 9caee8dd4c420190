// Looking around the 3D cube, by dragging or with the arrow keys.

const HOME = { pitch: -26, yaw: -34 };
const ARROWS = { ArrowUp: [15, 0], ArrowDown: [-15, 0], ArrowLeft: [0, -15], ArrowRight: [0, 15] };

/** Returns a function that goes back to the first view, as `homeButton` does. */
export function orbit({ root, solid }, homeButton) {
  let pitch, yaw, grip;

  function look(up, right) {
    pitch = Math.max(-90, Math.min(90, pitch + up));
    yaw += right;
    solid.style.transform = `rotateX(${pitch}deg) rotateY(${yaw}deg)`;
    homeButton.hidden = pitch === HOME.pitch && yaw === HOME.yaw;
  }

  function home() {
    ({ pitch, yaw } = HOME);
    look(0, 0);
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
  homeButton.addEventListener("click", home);
  home();
  return home;
}
