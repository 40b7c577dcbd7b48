// The port to the element. Payloads cross it as JSON text, since cloning object graphs costs several times more.

import { sandboxMessage } from '../page/messages.js';
import { defineGetter, getterOf, listen } from './intercept.js';
import { gather, takeGathered, type Part } from './parts.js';

type Outgoing = string | { openai: string } | { report: string };

export interface Message {
  id?: unknown;
  method?: unknown;
  result?: unknown;
  error?: unknown;
}

/** What the element may send, beside a plain string, which is a message for the app. */
interface Handlers {
  message?: (data: Message) => void;
  openai?: (text: string) => void;
  globals?: (text: string) => void;
  measure?: () => void;
}

/** `reply` is the envelope for the result that came in parts. */
type Incoming = string | (Partial<Part> & { reply?: string; openai?: string; globals?: string });

const BATCH_LIMIT = 500;
/** An app that awaits each send leaves a few microtasks between them. Waiting this many keeps them in one batch. */
const QUIET_MICROTASKS = 12;

export const realParent = parent;
export const handlers: Handlers = {};

const { port1: port, port2: elementPort } = new MessageChannel();
const post = port.postMessage.bind(port);
const { parse } = JSON;
const used = new Set<string>();
// The host believes a report, so neither the port nor a batch passes through anything that the app can redefine.
const { setPrototypeOf } = Object;
const dataOf = getterOf(MessageEvent.prototype, 'data');
const newBatch = (): Outgoing[] => setPrototypeOf([], null) as Outgoing[];
let batch = newBatch();
/** Microtasks left until the batch goes. */
let countdown = 0;

function receive(event: MessageEvent): void {
  const data = dataOf(event) as Incoming;
  if (typeof data === 'string') handlers.message?.(parse(data));
  else if (data.items) gather(data as Part, parse);
  else if (data.reply) handlers.message?.({ ...parse(data.reply), result: takeGathered() });
  else if (data.openai) handlers.openai?.(data.openai);
  else if (data.globals) handlers.globals?.(data.globals);
  else handlers.measure?.();
}

function flush(): void {
  if (batch.length) post(batch);
  batch = newBatch();
}

async function flushWhenQuiet(): Promise<void> {
  do await Promise.resolve();
  while (--countdown);
  flush();
}

export function send(item: Outgoing): void {
  batch[batch.length] = item;
  if (batch.length === BATCH_LIMIT) flush();
  if (!countdown) void flushWhenQuiet();
  countdown = QUIET_MICROTASKS;
}

export function report(kind: string, details?: object): void {
  send({ report: kind, ...details });
}

export function reportUsed(feature: 'eval' | 'wasm' | 'blob-worker' | 'storage' | 'openai'): void {
  if (!used.has(feature)) report('used', { feature });
  used.add(feature);
}

/** `window.event` would hand the port to any microtask that follows a message. */
function hidePort(): void {
  const [eventOf, targetOf] = [getterOf(window, 'event'), getterOf(Event.prototype, 'target')];
  defineGetter(window, 'event', () => {
    const event = eventOf(window);
    return event && targetOf(event) === port ? undefined : event;
  });
}

export function openChannel(): void {
  port.onmessage = receive;
  hidePort();

  // The proxy keeps this second channel, to tell this document's loads from a navigation.
  const { port1: lifeline, port2: proxyPort } = new MessageChannel();
  const tellProxy = lifeline.postMessage.bind(lifeline);
  listen('load', ({ isTrusted }) => {
    if (!isTrusted) return;
    tellProxy(true);
    report('loaded');
  });
  listen('pagehide', ({ isTrusted, persisted }) => {
    if (isTrusted && !persisted) tellProxy(false);
  });
  realParent.postMessage(sandboxMessage('view-started'), '*', [elementPort, proxyPort]);
}
