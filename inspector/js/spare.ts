// The spare frame: a proxy that loads out of sight before there is a view for it, so that the view starts sooner.

import { ProxyFrame, movesKeepFrames, type FrameListener, type Signal } from './proxy-frame.js';

const MOST_SIGNALS = 8;

export class Spare {
  static readonly #all = new Set<Spare>();
  readonly #offscreen: ParentNode;
  #frame: ProxyFrame | undefined;
  /** What it has said so far. */
  #signals: Signal[] = [];
  /** To be posted once it speaks. */
  #preparation: unknown;

  constructor(offscreen: ParentNode) {
    this.#offscreen = offscreen;
  }

  static dropAll(): void {
    for (const spare of Spare.#all) spare.drop();
  }

  /** One that loaded and never spoke is no use, though its URL may work by now. */
  #suits(url: string | undefined): boolean {
    const isMute = this.#signals.length > 0 && this.#signals.every(([name]) => name === 'load');
    return this.#frame !== undefined && this.#frame.url === url && !isMute;
  }

  warm(url: string | undefined): void {
    if (!movesKeepFrames || this.#suits(url)) return;
    this.drop();
    Spare.#all.add(this);
    try {
      this.#frame = new ProxyFrame(url, '', this.#offscreen, this.#offscreen);
      const signals = this.#signals;
      this.#frame.listener = (...signal) => {
        if (signals.length < MOST_SIGNALS) signals.push(signal);
        if (this.#preparation) this.prepare(this.#preparation);
      };
    } catch {
      // The page forbids it. The same error is reported when a view needs a frame.
    }
  }

  /** Has it load the view origins that the message names. */
  prepare(message: unknown): void {
    const hasSpoken = this.#signals.some(([name]) => name === 'message');
    this.#preparation = hasSpoken ? undefined : message;
    if (hasSpoken) this.#frame?.post(message);
  }

  take(url: string | undefined, slot: Element, listener: FrameListener): ProxyFrame | undefined {
    const [frame, signals] = [this.#frame, this.#signals];
    if (!frame || !this.#suits(url)) return undefined;
    this.#frame = undefined;
    this.drop();
    frame.moveTo(slot);
    // The listener's owner is still being built.
    queueMicrotask(() => {
      if (frame.isRemoved) return;
      frame.listener = listener;
      for (const signal of signals) frame.listener?.(...signal);
    });
    return frame;
  }

  drop(): void {
    Spare.#all.delete(this);
    this.#frame?.remove();
    this.#frame = this.#preparation = undefined;
    this.#signals = [];
  }
}
