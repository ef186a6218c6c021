// Translates mouse, touch and keyboard input on an element into map actions.

/**
 * @typedef {object} MapActions All in pixels from the element's top left corner.
 * @property {(dx: number, dy: number) => void} pan
 * @property {(factor: number, x?: number, y?: number) => void} zoom
 * @property {() => void} fit
 * @property {(storeys: number) => void} climb
 * @property {(x: number, y: number) => void} tap
 * @property {(at: {x: number, y: number} | null) => void} hover
 */

const TAP_TOLERANCE_PX = 5;
const KEY_PAN_PX = 60;
export const ZOOM_STEP = 1.5;

/** @param {HTMLElement} element @param {MapActions} actions */
export function bindGestures(element, actions) {
  /** @type {Map<number, {x: number, y: number}>} */
  const pressed = new Map();
  let travelled = 0;

  /** @param {MouseEvent} event */
  function locate({ clientX, clientY }) {
    const { left, top } = element.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  }

  element.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    element.setPointerCapture(event.pointerId);
    travelled = pressed.size === 0 ? 0 : Infinity;
    pressed.set(event.pointerId, locate(event));
  });
  element.addEventListener("pointermove", (event) => {
    const now = locate(event);
    const before = pressed.get(event.pointerId);
    if (!before) return actions.hover(now);
    const other = [...pressed.values()].find((finger) => finger !== before);
    pressed.set(event.pointerId, now);
    travelled += distance(now, before);
    if (travelled <= TAP_TOLERANCE_PX) return;
    actions.pan((now.x - before.x) / pressed.size, (now.y - before.y) / pressed.size);
    if (!other) return;
    const spread = Math.max(distance(now, other), 1) / Math.max(distance(before, other), 1);
    actions.zoom(spread, (now.x + other.x) / 2, (now.y + other.y) / 2);
  });
  element.addEventListener("click", (event) => {
    const { x, y } = locate(event);
    if (travelled <= TAP_TOLERANCE_PX) actions.tap(x, y);
  });
  element.addEventListener("pointerup", (event) => pressed.delete(event.pointerId));
  element.addEventListener("pointercancel", (event) => pressed.delete(event.pointerId));
  element.addEventListener("pointerleave", () => actions.hover(null));

  element.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const { x, y } = locate(event);
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
      // A pinch on a touchpad arrives as a wheel event with ctrlKey and a small delta.
      actions.zoom(Math.exp(-pixels / (event.ctrlKey ? 100 : 450)), x, y);
    },
    { passive: false },
  );

  /** @type {Record<string, (() => void) | undefined>} */
  const keys = {
    ArrowLeft: () => actions.pan(KEY_PAN_PX, 0),
    ArrowRight: () => actions.pan(-KEY_PAN_PX, 0),
    ArrowUp: () => actions.pan(0, KEY_PAN_PX),
    ArrowDown: () => actions.pan(0, -KEY_PAN_PX),
    "+": () => actions.zoom(ZOOM_STEP),
    "=": () => actions.zoom(ZOOM_STEP),
    "-": () => actions.zoom(1 / ZOOM_STEP),
    0: () => actions.fit(),
    PageUp: () => actions.climb(1),
    PageDown: () => actions.climb(-1),
  };
  element.addEventListener("keydown", (event) => {
    const action = keys[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  });
}

/** @param {{x: number, y: number}} a @param {{x: number, y: number}} b */
function distance(a, b) {
  return Math.hypot(a.x - b.x, a.y - b.y);
}
