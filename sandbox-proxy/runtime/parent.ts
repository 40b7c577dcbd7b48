// The app's `window.parent`: it behaves as the real one does, but its messages travel on the port.

import { handlers, realParent, report, send, type Message } from './channel.js';
import { listen } from './intercept.js';
import { watchRefusals } from './refusals.js';
import { watchSwallowedErrors } from './swallowed.js';

/** Larger messages skip the check in `inspect`, which would cost as much as the port saves. */
const INSPECT_LIMIT = 16_384;
/** What a cross-origin window shows, and `document`, which it refuses. */
const FORWARDED = ['window', 'self', 'frames', 'length', 'parent', 'top', 'closed', 'location', 'document'] as const;

const { stringify } = JSON;
const parentOrigin = window.name;
/** The method of each open request, by its id. */
const requested = new Map<unknown, unknown>();

/** Set by whoever needs to see what the app posts. */
export const outgoing: { observe?: (method: unknown) => void } = {};

const reportUnserializable = (detail: unknown) => {
  report('unserializable', { detail: String(detail) });
};

/** Fails as a real `postMessage` does on a function or a reactive proxy, and names what JSON would empty. */
function inspect(message: unknown): void {
  try {
    structuredClone(message);
  } catch (error) {
    reportUnserializable(error);
    throw error;
  }
  stringify(message, (key, value: unknown) => {
    const lost = [Map, Set, Blob, ArrayBuffer].find((type) => value instanceof type);
    if (lost) reportUnserializable(`"${key}" is a ${lost.name}`);
    return value;
  });
}

function reachesParent(targetOrigin: string): boolean {
  return targetOrigin === '*' || (targetOrigin !== '/' && new URL(targetOrigin).origin === parentOrigin);
}

function postMessage(message?: Message, target?: string | WindowPostMessageOptions): void {
  const targetOrigin = typeof target === 'string' ? target : (target?.targetOrigin ?? '/');
  if (!reachesParent(targetOrigin)) {
    report('target-origin', { origin: targetOrigin });
    return;
  }
  let text: string | undefined;
  try {
    text = stringify(message ?? null);
  } catch (error) {
    reportUnserializable(error);
    return;
  }
  // Notifications come in bursts, and skip the check too.
  if (!text || (message?.id !== undefined && text.length < INSPECT_LIMIT)) inspect(message);
  if (message?.method && message.id !== undefined) requested.set(message.id, message.method);
  outgoing.observe?.(message?.method);
  send(text);
}

export function replaceParent(): void {
  window.name = '';
  // It has a window's prototype so that Vue and its like, which wrap plain objects, leave it as it is.
  const standIn = Object.assign(Object.create(Window.prototype) as object, {
    postMessage,
    focus: () => realParent.focus(),
  });
  for (const key of FORWARDED) {
    Object.defineProperty(standIn, key, {
      get: () => realParent[key],
      set: (value) => Reflect.set(realParent, key, value),
    });
  }
  Object.assign(window, { parent: standIn });

  const fromParent = (event: MessageEvent) => Object.defineProperty(event, 'source', { value: standIn });
  listen('message', (event) => {
    if (event.source === realParent) fromParent(event);
  });
  // Each arrives in a task of its own, so the app's microtasks run between messages as they usually do.
  handlers.message = (data) => {
    const deliver = () => dispatchEvent(fromParent(new MessageEvent('message', { data, origin: parentOrigin })));
    const method = data.method ?? requested.get(data.id);
    if (!data.method) requested.delete(data.id);
    void watchRefusals(
      { message: data, method },
      data.id === undefined ? () => watchSwallowedErrors(deliver) : deliver,
    );
  };
}
