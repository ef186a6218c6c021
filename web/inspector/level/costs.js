// How the cost of ground is shown.

const USUAL_COST = 100;

/**
 * The theme's colour that is laid over ground of a cost, and how strongly.
 * @param {number} costPercent
 * @returns {{colour: "cheap" | "costly", alpha: number}}
 */
export function costTint(costPercent) {
  const doublings = Math.abs(Math.log2(costPercent / USUAL_COST));
  return {
    colour: costPercent < USUAL_COST ? "cheap" : "costly",
    alpha: doublings && 0.2 + (0.6 * doublings) / (doublings + 2),
  };
}

/** @param {number} costPercent */
export const formatCost = (costPercent) => `×${costPercent / USUAL_COST}`;
