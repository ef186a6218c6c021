// The style sheet's colours and font, for the canvases.

const style = getComputedStyle(document.documentElement);
/** @param {string} name */
const read = (name) => style.getPropertyValue(`--${name}`).trim();

export const palette = {
  background: read("background"),
  grid: read("grid"),
  outskirts: read("outskirts"),
  land: read("land"),
  road: read("road"),
  floor: read("floor"),
  wall: read("wall"),
  marker: read("marker"),
  label: read("label"),
  ground: read("ground"),
  edge: read("edge"),
  slope: read("slope"),
  cheap: read("cheap"),
  costly: read("costly"),
  open: read("open"),
  shut: read("shut"),
  leader: read("leader"),
  badge: read("badge"),
  text: read("text"),
  accent: read("accent"),
  danger: read("danger"),
  font: read("font"),
};

/** @type {Record<string, string>} In draw order. */
export const stateColours = {
  at_place: read("at_place"),
  walking: read("walking"),
  hurrying: read("hurrying"),
  talking: read("talking"),
};
