// Sends a large result in parts, so that the view parses one while this page serialises the next.
// sandbox-proxy/runtime/channel.ts puts them together.

import type { Part } from '../../sandbox-proxy/runtime/channel.js';

const FEWEST_ITEMS = 64;
const SAMPLE_ITEMS = 8;
/** V8's collector copies smaller strings, which costs more than the overlap saves. */
const PART_CHARACTERS = 300_000;
/** Bounds the search for an array, which every result pays for. */
const MOST_VISITS = 100;

type Branch = Record<string, unknown>;

interface Place {
  value: unknown;
  path: string[];
}

/** JSON.stringify would read it key by key, as a copy does. */
const isPlain = (value: unknown, type: { prototype: unknown }): boolean =>
  typeof value === 'object' &&
  value !== null &&
  Object.getPrototypeOf(value) === type.prototype &&
  !('toJSON' in value);

function longestArray(result: unknown): { items: unknown[]; path: string[] } {
  const places: Place[] = [{ value: result, path: [] }];
  let longest = { items: [] as unknown[], path: [] as string[] };
  for (const { value, path } of places) {
    if (isPlain(value, Object)) {
      const keys = Object.keys(value as Branch).slice(0, MOST_VISITS - places.length);
      for (const key of keys) places.push({ value: (value as Branch)[key], path: [...path, key] });
    } else if (isPlain(value, Array) && Array.isArray(value) && value.length > longest.items.length) {
      longest = { items: value, path };
    }
  }
  return longest;
}

const replaced = (value: unknown, [key, ...rest]: string[], leaf: unknown): unknown =>
  key === undefined ? leaf : { ...(value as Branch), [key]: replaced((value as Branch)[key], rest, leaf) };

function send(port: MessagePort, result: unknown, limit: number): string | undefined {
  const { items, path } = longestArray(result);
  if (items.length < FEWEST_ITEMS) return undefined;
  let count = SAMPLE_ITEMS;
  let list = JSON.stringify(items.slice(0, count));
  if ((list.length / count) * items.length < 2 * PART_CHARACTERS) return undefined;

  const marker = `${Math.random()}${Math.random()}`;
  const [before, after] = JSON.stringify(replaced(result, path, marker)).split(`"${marker}"`);
  port.postMessage({ outline: `${before}[]${after}`, path, items: list } satisfies Part);
  let text = `${before}${list.slice(0, -1)}`;
  for (let start = count; start < items.length; start += count) {
    // Items may grow along the array, so each part is sized by the last.
    count = Math.ceil((count * PART_CHARACTERS) / list.length);
    list = JSON.stringify(items.slice(start, start + count));
    text += `,${list.slice(1, -1)}`;
    if (text.length > limit) return undefined;
    port.postMessage({ items: list } satisfies Part);
  }
  return `${text}]${after}`;
}

/** Gives the result's JSON text if the view now has all of it. Otherwise the host deals with it, or says why not. */
export function sendInParts(port: MessagePort, result: unknown, limit: number): string | undefined {
  try {
    return send(port, result, limit);
  } catch {
    return undefined;
  }
}
