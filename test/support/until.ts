import { pause } from '../../shared/waiting.ts';

/** The first truthy value of `check`. Tests wait for a condition, never for a fixed time. */
export async function until(what, check, limitMs = 60_000) {
  for (const deadline = Date.now() + limitMs; Date.now() < deadline; await pause(20)) {
    const value = await check();
    if (value) return value;
  }
  throw new Error(`Timed out waiting until ${what}.`);
}
