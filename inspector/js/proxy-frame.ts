// One proxy frame. It is made here, and not in Rust, so that the first can load while the wasm compiles.

import proxyPage from './generated/sandbox-proxy.html';
import { sandboxName } from '../../sandbox-proxy/page/messages.js';

/** `load` and `message` come from the proxy; `top` means that its view posted to this page directly. */
export type Signal = [name: 'load' | 'message' | 'top', data?: unknown, port?: MessagePort];
export type FrameListener = (...signal: Signal) => void;

/** Firefox has `moveBefore`, but reloads a frame that it moves. */
export const movesKeepFrames =
  typeof Element !== 'undefined' && 'moveBefore' in Element.prototype && !CSS.supports('-moz-appearance', 'none');

export class ProxyFrame {
  readonly #element = document.createElement('iframe');
  readonly #origin: string;
  readonly #offscreen: ParentNode;
  /** The port of a proxy that offers one, which is quicker than its window. */
  #shortcut: MessagePort | undefined;
  listener: FrameListener | undefined;

  constructor(
    readonly url: string | undefined,
    allow: string,
    parent: ParentNode,
    offscreen: ParentNode,
  ) {
    const element = this.#element;
    this.#offscreen = offscreen;
    this.#origin = url ? new URL(url).origin : 'null';
    element.title = 'App sandbox';
    element.referrerPolicy = 'no-referrer';
    // A srcdoc frame would take this page's origin, so only a frame with a URL may keep its own.
    element.sandbox = url ? 'allow-scripts allow-same-origin allow-forms' : 'allow-scripts allow-forms';
    // An opaque origin matches no allowlist but `*`.
    if (allow) element.allow = url ? allow : allow.replace(/(?=;)|$/g, ' *');
    if (url) element.src = url;
    else element.srcdoc = proxyPage;
    element.onload = () => this.listener?.('load');
    addEventListener('message', this);
    parent.append(element);
  }

  get isRemoved(): boolean {
    return !this.#element.parentNode;
  }

  handleEvent(event: MessageEvent): void {
    const { source, origin, ports } = event;
    const proxy = this.#element.contentWindow;
    if (!proxy || !source) return;
    if (source !== proxy || origin !== this.#origin) {
      if ((source as Window).parent === proxy) this.listener?.('top');
      return;
    }
    const name = sandboxName(event);
    // A proxy that has reloaded has lost its end of the port.
    if (name === 'prepared' || name === 'proxy-ready') this.#shortcut = ports[0];
    if (name !== 'prepared') this.listener?.('message', event.data, ports[0]);
  }

  moveTo(parent: ParentNode): void {
    parent.moveBefore(this.#element, null);
  }

  post(message: unknown): void {
    if (this.#shortcut) this.#shortcut.postMessage(message);
    else this.#element.contentWindow?.postMessage(message, this.url ? this.#origin : '*');
  }

  park(): void {
    if (movesKeepFrames && this.#element.isConnected) this.moveTo(this.#offscreen);
  }

  remove(): void {
    this.listener = undefined;
    removeEventListener('message', this);
    this.#shortcut?.close();
    this.#element.remove();
  }
}
