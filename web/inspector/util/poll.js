import { ShardError } from "../../belfry.js";

/**
 * Runs a task repeatedly, never concurrently. A failed run is not retried before the next one. The
 * pause between runs is `intervalMs`, or the last run's duration if that is longer. Returns a
 * function that requests a run as soon as possible.
 * @param {() => Promise<void>} task
 * @param {number} intervalMs
 */
export function poll(task, intervalMs) {
  let timer = 0;
  let running = false;
  let rerunRequested = false;

  async function run() {
    rerunRequested = running;
    if (running) return;
    clearTimeout(timer);
    running = true;
    const began = performance.now();
    try {
      await task();
    } catch (error) {
      if (!(error instanceof ShardError)) reportError(error);
    }
    running = false;
    const tookMs = performance.now() - began;
    timer = setTimeout(run, rerunRequested ? 0 : Math.max(intervalMs, tookMs));
  }

  timer = setTimeout(run);
  return run;
}
