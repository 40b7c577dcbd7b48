// The page's socket to `mcp-apps`, and the element's callbacks on top of it.

import type {
  App,
  CallToolCallback,
  CallToolParams,
  CallToolResult,
  ChatCallback,
  JsonObject,
  Progress,
  Report,
  RequestCallback,
} from '../../inspector/js/types.js';

/** The members of `<mcp-inspector>` that these pages use. */
export interface Inspector extends HTMLElement {
  app: App;
  hostContext: object;
  oncalltool: CallToolCallback;
  onrequest: RequestCallback;
  onchat: ChatCallback;
  run(call: { arguments?: JsonObject }): Promise<Report>;
  probe(call: { tool?: string }): Promise<Report>;
  settled(): Promise<Report>;
  report(): Report;
  reload(): unknown;
}

interface Reply {
  id?: number;
  result?: unknown;
  progress?: Progress;
  error?: { code: number; message: string; data?: unknown };
}

interface RequestOptions {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

export class Bridge<Update = never> {
  readonly closed: Promise<unknown>;
  readonly #socket: WebSocket;
  readonly #opened: Promise<unknown>;
  readonly #waiting = new Map<number, (reply: Reply) => void>();
  #lastId = 0;

  constructor(onUpdate?: (update: Update) => void) {
    const token = new URLSearchParams(location.hash.slice(1)).get('token') ?? '';
    const socket = new WebSocket(`ws://${location.host}/socket?${new URLSearchParams({ token })}`);
    this.#socket = socket;
    this.closed = new Promise((resolve) => socket.addEventListener('close', resolve));
    this.#opened = Promise.race([this.closed, new Promise((resolve) => socket.addEventListener('open', resolve))]);
    socket.addEventListener('message', ({ data }: MessageEvent<string>) => {
      const message = JSON.parse(data) as Reply;
      if (message.id === undefined) onUpdate?.(message as Update);
      else this.#waiting.get(message.id)?.(message);
    });
    void this.closed.then(() => this.#waiting.forEach((answer) => answer(STOPPED)));
  }

  async request<Result>(method: string, params: object, { signal, onProgress }: RequestOptions = {}): Promise<Result> {
    await this.#opened;
    signal?.throwIfAborted();
    const id = ++this.#lastId;
    const text = JSON.stringify({ id, method, params });
    return new Promise((resolve, reject) => {
      const cancel = () => {
        this.#waiting.delete(id);
        this.#socket.send(JSON.stringify({ cancel: id }));
        reject(signal?.reason as Error);
      };
      const answer = ({ result, progress, error }: Reply) => {
        if (progress) return onProgress?.(progress);
        this.#waiting.delete(id);
        signal?.removeEventListener('abort', cancel);
        if (error) reject(Object.assign(new Error(error.message), error));
        else resolve(result as Result);
      };
      if (this.#socket.readyState !== WebSocket.OPEN) return answer(STOPPED);
      this.#waiting.set(id, answer);
      signal?.addEventListener('abort', cancel);
      this.#socket.send(text);
    });
  }

  readonly callTool = (params: CallToolParams, context: RequestOptions) =>
    this.request<CallToolResult & { _meta?: JsonObject }>('tools/call', params, context);

  readonly relay: RequestCallback = ({ method, params }, context) => this.request(method, params, context);
}

const STOPPED: Reply = { error: { code: -32603, message: 'mcp-apps has stopped.' } };
