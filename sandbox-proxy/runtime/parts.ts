// A large result crosses in parts, so that the view parses one while the page posts the next.
// `sendInParts` runs in the element, and `gather` and `takeGathered` in the view.

/** Some items of a result's longest array, as JSON text. The first part has the result without them, and their place. */
export interface Part {
  items: string;
  rest?: string;
  path?: string[];
}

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

function split(result: unknown, limit: number): { parts: Part[]; text: string } | undefined {
  const { items, path } = longestArray(result);
  if (items.length < FEWEST_ITEMS) return undefined;
  let count = SAMPLE_ITEMS;
  let list = JSON.stringify(items.slice(0, count));
  if ((list.length / count) * items.length < 2 * PART_CHARACTERS) return undefined;

  const marker = `${Math.random()}${Math.random()}`;
  const [before, after] = JSON.stringify(replaced(result, path, marker)).split(`"${marker}"`);
  const parts: Part[] = [{ rest: `${before}[]${after}`, path, items: list }];
  let text = `${before}${list.slice(0, -1)}`;
  for (let start = count; start < items.length; start += count) {
    // Items may grow along the array, so each part is sized by the last.
    count = Math.ceil((count * PART_CHARACTERS) / list.length);
    list = JSON.stringify(items.slice(start, start + count));
    text += `,${list.slice(1, -1)}`;
    if (text.length > limit) return undefined;
    parts.push({ items: list });
  }
  return { parts, text: `${text}]${after}` };
}

/**
 * Gives the JSON text of a result that is worth splitting. Its parts stay in the page until the host accepts it, by
 * posting the envelope `{reply}`: whatever enters the view's realm is within the app's reach.
 */
export function sendInParts(port: MessagePort, result: unknown, limit: number): string | undefined {
  try {
    const { parts = [], text } = split(result, limit) ?? {};
    const post = MessagePort.prototype.postMessage.bind(port);
    if (text) {
      port.postMessage = (item: { reply?: string }): void => {
        if (item.reply) for (const part of parts.splice(0)) post(part);
        post(item);
      };
    }
    return text;
  } catch {
    // The host meets the same fault, and names it.
    return undefined;
  }
}

let gathered: { result: unknown; array: unknown[] } | undefined;

export function gather({ items, rest, path = [] }: Part, parse: (text: string) => unknown): void {
  if (rest) {
    const result = parse(rest);
    gathered = { result, array: path.reduce((value, key) => (value as Branch)[key], result) as unknown[] };
  }
  for (const item of parse(items) as unknown[]) gathered?.array.push(item);
}

export function takeGathered(): unknown {
  const result = gathered?.result;
  gathered = undefined;
  return result;
}
