// The port to the element. Payloads cross it as JSON text, since cloning object graphs costs several times more.

import { sandboxMessage } from '../page/messages.js';
import { listen } from './intercept.js';

type Outgoing = string | { openai: string } | { report: string };

/** What the element may send, beside a plain string, which is a message for the app. */
interface Handlers {
  message?: (data: { id?: unknown }) => void;
  openai?: (text: string) => void;
  globals?: (text: string) => void;
  measure?: () => void;
}

/** Some items of a large result's array, as JSON text. The first part has the result without them, and their place. */
export interface Part {
  items: string;
  outline?: string;
  path?: string[];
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
let batch: Outgoing[] = [];
/** Microtasks left until the batch goes. */
let countdown = 0;

let gathered: { result: unknown; array: unknown[] } | undefined;

function gather({ items, outline, path = [] }: Part): void {
  if (outline) {
    const result = parse(outline) as unknown;
    const array = path.reduce((value, key) => (value as Record<string, unknown>)[key], result) as unknown[];
    gathered = { result, array };
  }
  for (const item of parse(items) as unknown[]) gathered?.array.push(item);
}

function complete(reply: string): void {
  const result = gathered?.result;
  gathered = undefined;
  handlers.message?.({ ...parse(reply), result });
}

function receive({ data }: MessageEvent<Incoming>): void {
  if (typeof data === 'string') handlers.message?.(parse(data));
  else if (data.items) gather(data as Part);
  else if (data.reply) complete(data.reply);
  else if (data.openai) handlers.openai?.(data.openai);
  else if (data.globals) handlers.globals?.(data.globals);
  else handlers.measure?.();
}

function flush(): void {
  if (batch.length) post(batch);
  batch = [];
}

async function flushWhenQuiet(): Promise<void> {
  do await Promise.resolve();
  while (--countdown);
  flush();
}

export function send(item: Outgoing): void {
  if (batch.push(item) === BATCH_LIMIT) flush();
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

export function openChannel(): void {
  port.onmessage = receive;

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
