// A request that waits its turn while the server is busy.
import { sleep } from "../view/dom.js";

const BUSY = 503;

/**
 * Asks again after each of `waits`, in milliseconds, and gives the last response.
 * @type {(path: string, how: RequestInit | undefined, waits: number[]) => Promise<Response>}
 */
export async function fetchWhenFree(path, how, waits) {
  let response = await fetch(path, how);
  for (const wait of waits) {
    if (response.status !== BUSY) break;
    await sleep(wait);
    response = await fetch(path, how);
  }
  return response;
}
