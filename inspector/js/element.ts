// The <mcp-inspector> class: its attributes, properties, callbacks and methods. It holds no logic of the host's.

import { SETTINGS } from './generated/settings.js';
import type { Loader } from './loader.js';
import { movesKeepFrames } from './proxy-frame.js';
import { CALLBACKS, Session, bareReport, serverOf, type CallbackName } from './session.js';
import type { McpInspectorElement, Report, RunOptions } from './types.js';

const OBJECTS = ['app', 'client', 'hostContext', 'hosts'];
const NAMES = [...SETTINGS, ...OBJECTS, ...CALLBACKS];

/** The box, before the engine's own sheet arrives, so that the page does not shift. */
const BOX = `:host{display:block;position:relative;height:100%;container-type:size;contain-intrinsic-size:960px 640px}
:host([hidden]){display:none}:host([chrome=none]){container-type:inline-size}`;

const camelCase = (name: string): string => name.replace(/-./g, (pair) => pair.charAt(1).toUpperCase());
const isSetting = (name: string): boolean => (SETTINGS as readonly string[]).includes(name);
const isCallback = (name: string): name is CallbackName => (CALLBACKS as readonly string[]).includes(name);

/** Makes the class only when called, because a server has no HTMLElement to extend. */
export function elementClass(loader: Loader): new () => McpInspectorElement {
  const box = new CSSStyleSheet();
  box.replaceSync(BOX);

  class McpInspector extends HTMLElement {
    static readonly observedAttributes = [...SETTINGS, 'app', ...CALLBACKS];

    readonly #root = this.attachShadow({ mode: 'open' });
    readonly #values = new Map<string, unknown>();
    #session: Session | undefined;
    #isReflecting = false;
    /** Calls made before the element was in a document. */
    #early: ((session: Session) => void)[] = [];

    static {
      for (const name of NAMES) {
        Object.defineProperty(this.prototype, camelCase(name), {
          configurable: true,
          get(this: McpInspector): unknown {
            if (isSetting(name)) return this.getAttribute(name) ?? this.#session?.settings()?.[name] ?? '';
            return isCallback(name) ? this.#callback(name) : this.#values.get(name);
          },
          set(this: McpInspector, value: unknown): void {
            if (!isSetting(name)) this.#store(name, value);
            else if (value === undefined || value === null || value === '') this.removeAttribute(name);
            else this.setAttribute(name, Array.isArray(value) ? value.join(' ') : String(value));
          },
        });
      }
    }

    constructor() {
      super();
      this.#root.adoptedStyleSheets = [box];
    }

    readonly #read = (name: string): unknown => (isSetting(name) ? this.getAttribute(name) : this.#values.get(name));

    #store(name: string, value: unknown): void {
      if (name === 'client' && value === this.#values.get(name)) return;
      this.#values.set(name, value ?? undefined);
      this.#session?.changed(name);
    }

    /** A string names a global function. It is looked up at each call, and never evaluated. */
    #callback(name: CallbackName): ((argument: never, context: never) => unknown) | undefined {
      const value = this.#values.get(name);
      const named: unknown = typeof value === 'string' ? Reflect.get(globalThis, value) : value;
      return typeof named === 'function' ? (named as () => unknown) : undefined;
    }

    attributeChangedCallback(name: string, before: string | null, value: string | null): void {
      if (!isSetting(name)) this.#store(name, value || undefined);
      else if (before !== value && !this.#isReflecting) this.#session?.changed(name);
    }

    connectedCallback(): void {
      // Properties that were set before the class was defined hide its accessors.
      for (const name of NAMES.map(camelCase).filter((name) => Object.hasOwn(this, name))) {
        const value: unknown = Reflect.get(this, name);
        Reflect.deleteProperty(this, name);
        Reflect.set(this, name, value);
      }
      if (this.#session) return this.#session.moved();
      const owner = {
        element: this,
        root: this.#root,
        read: this.#read,
        callback: (name: CallbackName) => this.#callback(name),
        reflect: (attribute: string, value: string) => {
          this.#isReflecting = true;
          Reflect.set(this, camelCase(attribute), value);
          this.#isReflecting = false;
        },
      };
      const session = (this.#session = new Session(owner, loader, NAMES));
      for (const task of this.#early.splice(0)) task(session);
    }

    connectedMoveCallback(): void {
      if (!movesKeepFrames) this.#session?.moved();
    }

    disconnectedCallback(): void {
      // A move is a removal and an insertion in one tick, and the conversation should outlive it.
      queueMicrotask(() => {
        if (this.isConnected) return;
        this.#session?.close();
        this.#session = undefined;
      });
    }

    // React 19 turns `oncalltool={fn}` into a listener for "calltool", and would throw its result away.
    override addEventListener(
      type: string,
      listener: EventListenerOrEventListenerObject,
      options?: boolean | AddEventListenerOptions,
    ): void {
      if (isCallback(`on${type}`)) this.#store(`on${type}`, listener);
      else super.addEventListener(type, listener, options);
    }

    override removeEventListener(
      type: string,
      listener: EventListenerOrEventListenerObject,
      options?: boolean | EventListenerOptions,
    ): void {
      if (!isCallback(`on${type}`)) super.removeEventListener(type, listener, options);
      else if (this.#values.get(`on${type}`) === listener) this.#store(`on${type}`, undefined);
    }

    #act(action: string, argument?: unknown): Promise<Report> {
      const server = serverOf(this.#read);
      return new Promise((resolve) => {
        const task = (session: Session): void => {
          session.act(action, argument, server);
          resolve(session.when('whenSettled'));
        };
        if (this.#session) task(this.#session);
        else this.#early.push(task);
      });
    }

    run(options?: RunOptions): Promise<Report> {
      return this.#act('run', options);
    }

    probe(options?: RunOptions): Promise<Report> {
      return this.#act('probe', options);
    }

    send(text: string): Promise<Report> {
      return this.#act('send', String(text));
    }

    reload(): Promise<Report> {
      return this.#act('reload');
    }

    reset(): Promise<Report> {
      return this.#act('reset');
    }

    async settled(): Promise<Report> {
      // It may be about to be put in the page, in this same tick.
      if (!this.#session) await Promise.resolve();
      return this.#session?.when('whenSettled') ?? this.report();
    }

    report(): Report {
      return this.#session?.report() ?? bareReport(this, 'idle');
    }

    async teardown(): Promise<void> {
      this.#session?.act('teardown');
      await this.#session?.when('whenTornDown');
    }
  }

  return McpInspector as unknown as new () => McpInspectorElement;
}
