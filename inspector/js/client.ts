// Presents an official SDK client, v1 or v2, or an object like one, as the element's two callbacks. No SDK is imported.

import type { CallToolCallback, CallToolResult, JsonObject, McpClient, Progress, RequestCallback } from './types.js';

interface Transport {
  onmessage?: ((message: { method?: string }, ...rest: unknown[]) => void) | undefined;
}

interface RequestOptions {
  signal: AbortSignal;
  timeout?: number;
  onprogress?: (progress: Progress) => void;
}

type Capability = 'tools' | 'resources' | 'prompts';

/** What both versions share, and the two methods with which v2 hears a 2026 server. */
interface SdkClient {
  transport?: Transport | undefined;
  request(request: { method: string; params: object }, schema: object, options: RequestOptions): Promise<unknown>;
  getServerCapabilities(): Partial<Record<Capability, { listChanged?: boolean }>> | undefined;
  getServerVersion(): { name: string; title?: string } | undefined;
  getProtocolEra?(): string | undefined;
  listen?(filter: JsonObject, options: RequestOptions): Promise<unknown>;
}

export interface AdaptedClient {
  name: string | undefined;
  callTool: CallToolCallback;
  request: RequestCallback;
  /** Stops the notifications. The client stays connected: it is the embedder's. */
  release(): void;
}

const CAPABILITY_OF = new Map<string, Capability>([
  ['tools/list', 'tools'],
  ['resources/list', 'resources'],
  ['resources/templates/list', 'resources'],
  ['resources/read', 'resources'],
  ['prompts/list', 'prompts'],
]);

const LIST_CHANGED = /^notifications\/(tools|resources|prompts)\/list_changed$/;

/** The SDKs always set a timer, and this is the longest that `setTimeout` takes: 24 days. */
const NO_TIMEOUT = 2 ** 31 - 1;

/** Accepts any result, as a Zod schema for v1 and a Standard Schema for v2, so the element can say what is wrong. */
const AS_SENT = {
  safeParse: (data: unknown) => ({ success: true, data }),
  '~standard': { version: 1, vendor: 'mcp-inspector', validate: (value: unknown) => ({ value }) },
};

const METHOD_OF: Record<string, keyof McpClient> = {
  'tools/list': 'listTools',
  'tools/call': 'callTool',
  'resources/list': 'listResources',
  'resources/templates/list': 'listResourceTemplates',
  'resources/read': 'readResource',
  'prompts/list': 'listPrompts',
};

const notOffered = (method: string): Error =>
  Object.assign(new Error(`The server does not offer ${method}.`), { code: -32601 });

/** A wrapper or a stub gets only the params: the two SDKs disagree on where options go, and it may pass them on. */
function asSdkClient(client: McpClient): SdkClient {
  const sdk = client as Partial<SdkClient>;
  if (typeof sdk.request === 'function' && typeof sdk.getServerCapabilities === 'function') return sdk as SdkClient;
  if ([client.listTools, client.callTool, client.readResource].some((method) => typeof method !== 'function')) {
    throw new TypeError('client must be a Client of the official SDK, or have listTools, callTool and readResource.');
  }
  return {
    getServerCapabilities: () => undefined,
    getServerVersion: () => sdk.getServerVersion?.(),
    async request({ method, params }) {
      const name = METHOD_OF[method];
      if (!name || !client[name]) throw notOffered(method);
      return client[name](params as never);
    },
  };
}

export function adaptClient(client: McpClient, onNotification: (method: string) => void): AdaptedClient {
  const sdk = asSdkClient(client);
  let listening: { transport: Transport | undefined; stop: AbortController } | undefined;
  let released = false;

  // A client that connects again has a new transport, so every request looks.
  const followTransport = () => {
    if (released || listening?.transport === sdk.transport) return;
    listening?.stop.abort();
    listening = { transport: sdk.transport, stop: new AbortController() };
    hearListChanges(sdk, onNotification, listening.stop.signal);
  };

  // `request` rather than `listTools` and its kin, which page, cache and validate on their own.
  const send = (method: string, params: object, options: RequestOptions) => {
    followTransport();
    return sdk.request({ method, params }, AS_SENT, { ...options, timeout: NO_TIMEOUT });
  };

  followTransport();
  return {
    get name() {
      const server = sdk.getServerVersion();
      return server?.title ?? server?.name;
    },
    callTool: (params, { signal, onProgress }) =>
      send('tools/call', params, { signal, onprogress: onProgress }) as Promise<CallToolResult>,
    async request({ method, params }, { signal }) {
      const needed = CAPABILITY_OF.get(method);
      const offered = sdk.getServerCapabilities();
      if (!needed || (offered && !offered[needed])) throw notOffered(method);
      return send(method, params, { signal });
    },
    release() {
      released = true;
      listening?.stop.abort();
    },
  };
}

/** Listens on the transport, because the client keeps one handler per notification and that one is the embedder's. */
function hearListChanges(sdk: SdkClient, onNotification: (method: string) => void, signal: AbortSignal): void {
  const { transport } = sdk;
  if (!transport) return;
  const deliver = transport.onmessage;
  const tap: Transport['onmessage'] = (message, ...rest) => {
    deliver?.call(transport, message, ...rest);
    if (!signal.aborted && message.method && LIST_CHANGED.test(message.method)) onNotification(message.method);
  };
  transport.onmessage = tap;
  signal.addEventListener('abort', () => {
    if (transport.onmessage === tap) transport.onmessage = deliver;
  });

  // From 2026-07-28 a server sends changes only to those who ask.
  if (sdk.getProtocolEra?.() !== 'modern') return;
  const offered = sdk.getServerCapabilities();
  const changing = [...new Set(CAPABILITY_OF.values())].filter((list) => offered?.[list]?.listChanged);
  if (changing.length === 0) return;
  const filter = Object.fromEntries(changing.map((list) => [`${list}ListChanged`, true]));
  sdk.listen?.(filter, { signal }).catch(() => {
    // The lists still work; they are only not refreshed.
  });
}
