// One connected element's life: loading the engine, starting the wasm's inspector, and stopping or restarting it.

import { Container } from './container.js';
import { Frames } from './frames.js';
import type { Engine, Loader } from './loader.js';
import { crash, drawNotice, loadFailure } from './notice.js';
import type { FrameListener } from './proxy-frame.js';
import { chooseSandbox } from './sandbox-url.js';
import { Spare } from './spare.js';
import type { Finding, JsonObject, McpClient, Report } from './types.js';

export type CallbackName = 'oncalltool' | 'onrequest' | 'onchat';
type Inspector = InstanceType<Engine['Inspector']>;
type Task = (inspector: Inspector) => void;

/** What a session needs from its element. */
export interface Owner {
  element: HTMLElement;
  root: ShadowRoot;
  /** The present value of an attribute, or of a property that has none. */
  read(name: string): unknown;
  callback(name: CallbackName): ((argument: never, context: never) => unknown) | undefined;
  reflect(attribute: string, value: string): void;
}

export const CALLBACKS: readonly CallbackName[] = ['oncalltool', 'onrequest', 'onchat'];

/** What says which server the element is showing. */
const SERVER = ['app', 'client', 'server-url'];

/** The server that a request is meant for, if there is one yet. */
export const serverOf = (read: Owner['read']): JsonObject | undefined =>
  read('app') || read('client') ? Object.fromEntries(SERVER.map((name) => [name, read(name)])) : undefined;

const HEARTBEAT_MS = 200;

export class Session {
  readonly #container = new Container();
  readonly #frames: Frames;
  readonly #darkness = matchMedia('(prefers-color-scheme: dark)');
  readonly #waiters = new Set<(report: Report) => void>();
  #running: { engine: Engine; inspector: Inspector } | undefined;
  #client: ReturnType<Engine['adaptClient']> | undefined;
  #changed = new Set<string>();
  /** The values of `SERVER` that the host has. */
  #server: JsonObject = {};
  /** What was asked for before the wasm was ready, and of which server. */
  #backlog: [task: Task, server: JsonObject | undefined][] = [];
  #failure: Finding | undefined;
  #healthCheck: ReturnType<typeof setTimeout> | undefined;
  #isOpen = true;

  constructor(
    private readonly owner: Owner,
    private readonly loader: Loader,
    private readonly names: readonly string[],
  ) {
    this.#frames = new Frames(owner.root);
    loader.crashListeners.add(this.#crashed);
    addEventListener('error', this.#checkHealth);
    this.#darkness.onchange = ({ matches }) => this.act('prefersDark', matches);
    this.#load();
  }

  #load(): void {
    this.#failure = undefined;
    this.loader.load().then(
      (engine) => this.#isOpen && this.#start(engine),
      (error: unknown) => this.#isOpen && this.#fail(loadFailure(error)),
    );
    this.#frames.spare.warm(chooseSandbox(this.owner.element).url);
  }

  #start(engine: Engine): void {
    const { element, root } = this.owner;
    if (!root.adoptedStyleSheets.includes(engine.sheet)) root.adoptedStyleSheets.push(engine.sheet);
    this.#container.element.replaceChildren();
    root.append(this.#container.element);
    const peers = [...(element.getRootNode() as ParentNode).querySelectorAll(element.localName)];
    const bridge = {
      storageScope: `${location.pathname}#${element.id || peers.indexOf(element)}`,
      prefersDark: this.#darkness.matches,
      onPanic: this.loader.crash,
      invoke: async (name: CallbackName, argument: never, context: { signal: AbortSignal }) => {
        // The embedder may have changed servers in this tick. The host hears of that first, and aborts the job.
        await Promise.resolve();
        this.#flush();
        context.signal.throwIfAborted();
        const callback = this.#callback(name);
        if (!callback) throw new Error(`${name} is not a function, nor the name of a global one`);
        const result: unknown = await callback.call(element, argument, context as never);
        // A Response or a Map would pass for an empty result, so it is named in place of being sent.
        const tag = Object.prototype.toString.call(result);
        return result instanceof Object && !Array.isArray(result) && tag !== '[object Object]' ? tag : result;
      },
      sendInParts: engine.sendInParts,
      validate: engine.validate,
      reflect: this.owner.reflect,
      viewDocument: engine.viewDocument,
      warmFrame: (url?: string) => this.#frames.spare.warm(url),
      prepareSpare: (message: unknown) => this.#frames.spare.prepare(message),
      dropSpares: () => Spare.dropAll(),
      destroyed: () => this.#container.release(() => this.loader.engine !== undefined),
      openFrame: (url: string | undefined, allow: string, slot: Element, listener: FrameListener) =>
        this.#frames.open(url, allow, slot, listener),
    };
    this.#guard(
      () => (this.#running = { engine, inspector: new engine.Inspector(element, this.#container.element, bridge) }),
    );
    this.#changed = new Set(this.names);
    for (const [task, server] of this.#backlog.splice(0)) this.#ask(task, server);
    this.#flush();
  }

  /** The embedder's own callback wins over the client's. */
  #callback(name: CallbackName): ReturnType<Owner['callback']> {
    const ofClient = { oncalltool: this.#client?.callTool, onrequest: this.#client?.request, onchat: undefined };
    return this.owner.callback(name) ?? ofClient[name];
  }

  /** Changes made in one tick reach the host together. */
  changed(name: string): void {
    if (this.#changed.size === 0) queueMicrotask(() => this.#flush());
    this.#changed.add(name);
  }

  /** `server` stands in for the present one, for a request that was made before that was set. */
  #flush(server?: JsonObject): void {
    const running = this.#running;
    if (!running) return;
    const read = (name: string): unknown => (server && name in server ? server[name] : this.owner.read(name)) ?? null;
    for (const name of SERVER) {
      if (this.#server[name] !== read(name)) this.#changed.add(name);
      this.#server[name] = read(name);
    }
    if (this.#changed.size === 0) return;
    const changes: JsonObject = Object.fromEntries([...this.#changed].map((name) => [name, read(name)]));
    this.#changed.clear();
    if ('client' in changes) {
      changes.client = this.#adopt(running.engine, changes.client as McpClient | null);
      changes.app = read('app');
    }
    for (const name of CALLBACKS) changes[name] = Boolean(this.owner.read(name) ?? this.#callback(name));
    changes.clientRequests = !this.owner.read('onrequest');
    this.#guard(() => running.inspector.configure(changes));
  }

  #adopt(engine: Engine, client: McpClient | null): JsonObject | null {
    this.#client?.release();
    this.#client = undefined;
    try {
      this.#client = client ? engine.adaptClient(client, (method) => this.act('serverNotified', method)) : undefined;
      return client && { name: this.#client?.name };
    } catch (error) {
      return { problem: error instanceof Error ? error.message : String(error) };
    }
  }

  /** An exception that escapes the wasm leaves its memory in an unknown state. */
  #guard<T>(task: () => T): T | undefined {
    try {
      return task();
    } catch (error) {
      this.loader.crash(String(error));
      return undefined;
    }
  }

  /** Asks the inspector now, with every change applied. Undefined while it is not running. */
  #ask<T>(question: (inspector: Inspector) => T, server?: JsonObject): T | undefined {
    this.#flush(server);
    const running = this.#running;
    return running && this.#guard(() => question(running.inspector));
  }

  #use(task: Task, server?: JsonObject): void {
    if (this.#running) this.#ask(task);
    else if (!this.#failure) this.#backlog.push([task, server]);
  }

  act(action: string, argument?: unknown, server?: JsonObject): void {
    this.#use((inspector) => inspector.act(action, argument), server);
  }

  /** Moving the element in the page unloads every frame in it. */
  moved(): void {
    this.#frames.spare.drop();
    if (this.#running) this.act('moved');
  }

  settings(): Record<string, string> | undefined {
    return this.#ask((inspector) => inspector.settings() as Record<string, string>);
  }

  report(): Report {
    const status = this.#failure ? 'failed' : this.owner.read('app') || this.owner.read('client') ? 'pending' : 'idle';
    return (
      this.#ask((inspector) => inspector.report() as Report) ?? bareReport(this.owner.element, status, this.#failure)
    );
  }

  when(condition: 'whenSettled' | 'whenTornDown'): Promise<Report> {
    return new Promise((resolve) => {
      if (this.#failure) return resolve(this.report());
      this.#waiters.add(resolve);
      this.#use((inspector) =>
        inspector[condition]((report: Report) => this.#waiters.delete(resolve) && resolve(report)),
      );
    });
  }

  /** An exception inside a timer or a listener of the wasm's passes no guard, and shows only as the page's error. */
  readonly #checkHealth = ({ message }: ErrorEvent): void => {
    const running = this.#running;
    const check = (first: number | undefined, chances: number): void => {
      const beat = running && this.#running === running ? running.inspector.heartbeat() : undefined;
      this.#healthCheck = undefined;
      if (beat === undefined || beat !== (first ?? beat)) return;
      if (chances === 0) this.loader.crash(message);
      else this.#healthCheck = setTimeout(check, HEARTBEAT_MS, beat, chances - 1);
    };
    if (this.#healthCheck === undefined) this.#healthCheck = setTimeout(check, 0, undefined, 5);
  };

  readonly #crashed = (cause: string): void => {
    this.#running = undefined;
    this.#fail(crash(cause));
  };

  #fail(failure: Finding): void {
    this.#failure = failure;
    this.#backlog = [];
    this.#container.release(() => false);
    this.#frames.close();
    this.#container.element.replaceChildren(drawNotice(failure, () => this.#load()));
    this.owner.root.append(this.#container.element);
    this.#release(this.report());
    // A panic is reported from inside the wasm, where page code must not run.
    queueMicrotask(() =>
      this.owner.element.dispatchEvent(new CustomEvent('finding', { detail: failure, bubbles: true, composed: true })),
    );
  }

  #release(report: Report): void {
    for (const resolve of this.#waiters) resolve(report);
    this.#waiters.clear();
  }

  close(): void {
    const running = this.#running;
    this.#isOpen = false;
    this.#running = undefined;
    this.#darkness.onchange = null;
    this.loader.crashListeners.delete(this.#crashed);
    this.#client?.release();
    this.#guard(() => running?.inspector.free());
    removeEventListener('error', this.#checkHealth);
    this.#frames.close();
    this.owner.root.replaceChildren();
    this.#release(bareReport(this.owner.element, 'idle'));
  }
}

/** The report when there is no host to ask. */
export function bareReport(element: Element, status: Report['status'], failure?: Finding): Report {
  const { isolation } = chooseSandbox(element);
  return { status, isolation, stage: 'none', modelContext: null, findings: failure ? [failure] : [], calls: [] };
}
