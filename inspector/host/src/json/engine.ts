// The steps of engine.rs that would each cross from wasm to JavaScript several times, or once for every nested value.

const KINDS = ['boolean', 'number', 'string', 'object'];

/** A position in `KINDS` of engine.rs. */
function kindOf(value: unknown): number {
  return value === null ? 5 : Array.isArray(value) ? 6 : KINDS.indexOf(typeof value) + 1;
}

/** Own keys only: a tool may well be called "constructor". */
function own(value: Record<string, unknown>, key: string): unknown {
  try {
    return typeof value === 'object' && value !== null && !Array.isArray(value) && Object.hasOwn(value, key)
      ? value[key]
      : undefined;
  } catch {
    return undefined;
  }
}

function put(object: Record<string, unknown>, key: string, value: unknown): void {
  if (value === undefined) Reflect.deleteProperty(object, key);
  else if (key !== '__proto__') object[key] = value;
  else Object.defineProperty(object, key, { value, enumerable: true, configurable: true, writable: true });
}

function extend(object: Record<string, unknown>, other: object): void {
  if (typeof other !== 'object' || other === null || Array.isArray(other)) return;
  for (const [key, value] of Object.entries(other)) if (value !== undefined) put(object, key, value);
}

function isDeeper(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (levels === 0) return true;
  if (Array.isArray(value)) return value.some((item) => isDeeper(item, levels - 1));
  for (const key in value) if (isDeeper((value as Record<string, unknown>)[key], levels - 1)) return true;
  return false;
}

function numberBetween(value: unknown, low: number, high: number): number | undefined {
  const waiting = [value];
  for (const item of waiting) {
    if (typeof item === 'number' && !(Math.abs(item) <= low || Math.abs(item) > high)) return item;
    if (typeof item !== 'object' || item === null) continue;
    for (const inner of Object.values(item)) if (typeof inner !== 'string') waiting.push(inner);
  }
  return undefined;
}

// One object, since wasm-bindgen imports loose functions in a way that costs the bundles a shared chunk.
export const values = { kindOf, own, put, extend, isDeeper, numberBetween };
