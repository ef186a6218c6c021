// Asks for an access token when the shard wants one, and keeps it until the tab is closed.

import { Shard, ShardError } from "../belfry.js";
import { byId } from "./elements.js";

const KEPT_AS = "belfry-token";
const TOKEN = /^[\w-]+\.[\w-]+\.[\w-]+$/;

/** @param {string} url */
export function shardAt(url) {
  const token = sessionStorage.getItem(KEPT_AS) ?? "";
  return new Shard(url, { retryMs: 1000, token, fetchToken: (refusal) => ask(url, refusal) });
}

/** @param {string} url @param {ShardError} refusal @returns {Promise<string>} */
function ask(url, refusal) {
  const dialog = byId("sign-in", HTMLDialogElement);
  const field = byId("token", HTMLInputElement);
  const problem = byId("token-problem");
  sessionStorage.removeItem(KEPT_AS);
  problem.textContent = refusal.reason === "ACCESS_TOKEN_MISSING" ? "" : refusal.message;
  dialog.onclose = () => dialog.showModal(); // Nothing works without it.
  dialog.showModal();

  return new Promise((resolve) => {
    byId("sign-in-form").onsubmit = async (event) => {
      event.preventDefault();
      const token = field.value.trim();
      problem.textContent = await problemWith(url, token);
      if (problem.textContent) return;
      sessionStorage.setItem(KEPT_AS, token);
      field.value = "";
      dialog.onclose = null;
      dialog.close();
      resolve(token);
    };
  });
}

/** @param {string} url @param {string} token */
async function problemWith(url, token) {
  if (!TOKEN.test(token)) return "That is no access token. One has three parts, with dots between.";
  try {
    await new Shard(url, { token, retryMs: 0 }).call("AdminService/GetStatus");
    return "";
  } catch (error) {
    if (!(error instanceof ShardError)) throw error;
    return error.reason === "ROLE_TOO_LOW"
      ? "The inspector needs an admin's token."
      : error.message;
  }
}
