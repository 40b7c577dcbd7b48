// The frame that holds a view.

import { whenWide } from './size.js';

export class ViewFrame {
  // The runtime reads its parent's origin from the frame's name.
  readonly element = Object.assign(document.createElement('iframe'), { name: window.origin });
  /** Loads of the frame that the view's runtime has not claimed as its own. */
  strangeLoads = 0;
  /** The copy of this page at the view's origin has asked for its HTML. */
  isReady = false;
  /** Its first document has loaded, or failed to. */
  loaded: Promise<unknown> | undefined;

  constructor(readonly origin = 'null') {
    this.element.sandbox.add('allow-scripts', 'allow-forms');
    if (origin === 'null') return;
    this.strangeLoads--;
    this.element.sandbox.add('allow-same-origin');
  }

  /** An opaque frame loads `html`. Any other loads the copy of this page at its origin. */
  load(parent: ParentNode, html = ''): void {
    const { element, origin } = this;
    parent.append(element);
    // A frame that navigates before it is laid out may run its first script with no size.
    element.getBoundingClientRect();
    // The blank document has had its `load` by now.
    element.addEventListener('load', () => this.strangeLoads++);
    this.loaded = new Promise((resolve) => element.addEventListener('load', resolve));
    if (origin === 'null') element.srcdoc = html;
    else element.src = origin + location.pathname + location.search;
  }

  sent(event: MessageEvent): boolean {
    return event.source !== null && event.source === this.element.contentWindow && event.origin === this.origin;
  }

  /** The element's word on the size stands until this window has it too. */
  startAt([width, height]: [number, number]): void {
    const { style } = this.element;
    Object.assign(style, { width: `${width}px`, height: `${height}px` });
    whenWide(width, () => (style.cssText = ''));
  }
}
