// Calls the methods of the worker that paints levels. It answers in order, and is started by the
// first call.

/** @import { Methods } from "./worker/main.js" */

export class WorkerError extends Error {}

export class WorkerClient {
  /** @type {Worker | null} */
  #worker = null;
  /** @type {{resolve: (result: any) => void, reject: (error: Error) => void}[]} */
  #waiting = [];

  /**
   * @template {keyof Methods} Name
   * @param {Name} method
   * @param {Parameters<Methods[Name]>} args
   * @returns {Promise<ReturnType<Methods[Name]>>}
   */
  call(method, ...args) {
    this.#worker ??= this.#start();
    this.#worker.postMessage({ method, args });
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
  }

  #start() {
    const worker = new Worker(new URL("worker/main.js", import.meta.url), { type: "module" });
    worker.onmessage = ({ data: { result, error } }) => {
      const caller = this.#waiting.shift();
      if (error) caller?.reject(new WorkerError(error));
      else caller?.resolve(result);
    };
    worker.onerror = () => {
      this.#worker = null;
      const error = new WorkerError("the page could not start its worker");
      for (const { reject } of this.#waiting.splice(0)) reject(error);
    };
    return worker;
  }
}
