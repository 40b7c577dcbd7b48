// The element that Yew draws in. Yew never removes or frees the listeners it adds there, and through them the wasm
// would hold every container, and the state behind it, for ever.

/** `_wbg_cb_unref` is how wasm-bindgen drops a closure. The build fails if that name goes, as does the test of 100 mounts. */
type WasmListener = EventListener & { _wbg_cb_unref?: () => void };

export class Container {
  readonly element = document.createElement('div');
  #listeners: [type: string, listener: WasmListener, options: AddEventListenerOptions | undefined][] = [];

  constructor() {
    const listen = this.element.addEventListener.bind(this.element);
    this.element.className = 'mount';
    this.element.addEventListener = (type: string, listener: WasmListener, options?: AddEventListenerOptions) => {
      this.#listeners.push([type, listener, options]);
      listen(type, listener, options);
    };
  }

  /** Removes the listeners, and frees them later if the wasm memory that they live in is still the same one. */
  release(isMemoryIntact: () => boolean): void {
    const listeners = this.#listeners.splice(0);
    for (const [type, listener, options] of listeners) this.element.removeEventListener(type, listener, options);
    setTimeout(() => {
      if (isMemoryIntact()) for (const [, listener] of listeners) listener._wbg_cb_unref?.();
    });
  }
}
