// Notices the SDK refusing what the host sent. It says so only by an error, which `useApp()` and its own handlers
// swallow, so errors are seen as they are made: each one of zod's or the SDK's sets its own `name`.

import { report, type Message } from './channel.js';
import { preview } from './preview.js';

interface Issue {
  path: unknown[];
  message: string;
  /** For a union, the issues of each member. */
  errors?: Issue[][];
}

interface Delivery {
  message: Message;
  /** For a reply, that of its request. */
  method: unknown;
  isRefused?: boolean;
}

/** SDK 2.x keeps only the text of zod's issues. tests/defaults/sdk.spec.js pins this wording. */
const SDK_WORDING = /^Invalid (?:result|params) for (?:notification )?\S+: (?:(\S+): )?(.*?)(?:, \S+: |$)/s;
/** The SDK has judged a message this many microtasks after it arrives. */
const JUDGING_MICROTASKS = 12;

/** These errors are not the app's, wherever they surface. */
export const refusals = new WeakSet<object>();

let delivery: Delivery | undefined;
let isDispatching = false;

/** The issue that got furthest into the value, which is of the member of a union that was meant. */
function deepest({ path, message, errors = [] }: Issue): Issue {
  const [inner] = errors
    .flat()
    .map(deepest)
    .sort((a, b) => b.path.length - a.path.length);
  return inner?.path.length ? { path: [...path, ...inner.path], message: inner.message } : { path, message };
}

/** The field and the reason. The SDK also tries schemas that it expects to fail, and so may the app. */
function causeOf(error: Error, { result }: Message, wasDispatching: boolean): (string | undefined)[] | undefined {
  const [issue] = (error as { issues?: Issue[] }).issues ?? [];
  if (!issue) return SDK_WORDING.exec(error.message)?.slice(1);
  const { path, message } = deepest(issue);
  const [first, ...rest] = path;
  if (result && !wasDispatching) return undefined;
  if (first === (result ? 'result' : 'params') && rest.length) return [rest.join('.'), message];
  return result && String(first) in Object(result) ? [path.join('.'), message] : undefined;
}

function examine(error: Error, judged: Delivery, wasDispatching: boolean): void {
  try {
    // An error reply is the server's word, whatever it says.
    const cause = !judged.message.error && causeOf(error, judged.message, wasDispatching);
    if (!cause) return;
    refusals.add(error);
    // The SDK may wrap zod's error in one of its own.
    if (judged.isRefused) return;
    judged.isRefused = true;
    report('refused', { method: preview(judged.method), field: preview(cause[0] ?? ''), detail: preview(cause[1]) });
  } catch {
    // It only looked like one of zod's.
  }
}

export function watchErrorNames(): void {
  Object.defineProperty(Error.prototype, 'name', {
    get: () => 'Error',
    set(this: Error, value: unknown) {
      Reflect.defineProperty(this, 'name', { value, configurable: true, enumerable: true, writable: true });
      // Its constructor has yet to finish.
      if (delivery) queueMicrotask(examine.bind(null, this, delivery, isDispatching));
    },
  });
}

export async function watchRefusals(current: Delivery, deliver: () => void): Promise<void> {
  [delivery, isDispatching] = [current, true];
  deliver();
  isDispatching = false;
  for (let waited = 0; waited < JUDGING_MICROTASKS; waited++) await undefined;
  delivery = undefined;
}
