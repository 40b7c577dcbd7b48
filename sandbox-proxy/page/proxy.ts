// The proxy: frames one view under the policy it is given, relays its messages, and says when it is lost.

import { originsOf, resourceOf, sandboxMessage, sandboxName, themeOf, type ViewResource } from './messages.js';
import { patience } from './patience.js';
import { enforce } from './policy.js';
import { noteReady, prepare, takePrepared } from './prepared.js';
import { GRACE_MS, outwait } from './silence.js';
import { ViewFrame } from './view-frame.js';
import { viewOriginFor } from './view-origin.js';

/** The view's last reports often say why it failed, and go by another route. They get this head start. */
const LAST_WORDS_MS = 100;

let view: ViewFrame | undefined;
let pageOrigin: string | undefined;
let hasResource = false;
/** Held until the copy of this page at the view's origin asks for it. */
let undelivered: ViewResource | undefined;
let started = false;
let failed = false;

const targetOf = (peerOrigin = 'null') => (peerOrigin === 'null' ? '*' : peerOrigin);

function toPage(message: unknown, transfer: Transferable[] = []): void {
  parent.postMessage(message, targetOf(pageOrigin), transfer);
}

function toView(message: unknown): void {
  view?.element.contentWindow?.postMessage(message, targetOf(view.origin));
}

function fail(reason: 'base-uri' | 'view-origin' | 'navigated', detail?: string): void {
  if (!failed) setTimeout(toPage, LAST_WORDS_MS, sandboxMessage('failed', { reason, detail }));
  failed = true;
  view?.element.remove();
}

function deliver(): void {
  toView(sandboxMessage('resource-ready', undelivered));
  undelivered = undefined;
}

async function frameView(resource: ViewResource, embedder: string): Promise<void> {
  const { html, policy, allow, title, size, ownOrigin } = resource;
  // Permissions are fixed when a frame loads.
  view = takePrepared(allow ? undefined : ownOrigin?.identity);
  if (ownOrigin) {
    try {
      view ??= new ViewFrame(await viewOriginFor(embedder, ownOrigin.template, ownOrigin.identity));
    } catch {
      return fail('view-origin', ownOrigin.template);
    }
    undelivered = resource;
    enforce(`frame-src ${view.origin}`);
  } else {
    // The view inherits this base. Otherwise it would be the page's full URL, and `#x` links would leave the app.
    document.head.append(Object.assign(document.createElement('base'), { href: 'about:srcdoc' }));
    if (document.baseURI !== 'about:srcdoc') return fail('base-uri');
    // On this document the policy also decides where the view may navigate; the view inherits it.
    enforce(policy);
    view = new ViewFrame();
  }
  Object.assign(view.element, { allow, title });
  if (size) view.startAt(size);
  if (view.isReady) deliver();
  if (!view.element.isConnected) view.load(document.body, html);
  view.element.onload = checkLoad.bind(null, view);
  await outwait(view, () => undelivered);
  if (undelivered) fail('view-origin', view.origin);
}

async function checkLoad(frame: ViewFrame): Promise<void> {
  const isStrange = (): boolean => frame.strangeLoads > 0;
  await patience(GRACE_MS, isStrange);
  if (started && isStrange()) fail('navigated');
}

/** The runtime says on `lifeline` when its document loads (true) and when it leaves (false). */
function watchView(frame: ViewFrame, lifeline: MessagePort): void {
  // The view has its own copy of the policy by now, so this only stops it going to a frame domain that it declared.
  enforce("frame-src 'none'");
  lifeline.onmessage = ({ data }) => {
    if (data) frame.strangeLoads--;
    else fail('navigated');
  };
  // Firefox leaves a view in place when its navigation is blocked, so this is the only sign there.
  document.addEventListener('securitypolicyviolation', () => fail('navigated'));
}

/** A message to this window waits for the page to paint, and passes through the browser's process. A port's does not. */
function openShortcut(sender: string): void {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = (event) => fromPage(sender, event);
  toPage(sandboxMessage('prepared'), [port2]);
}

function fromPage(sender: string, event: MessageEvent): void {
  if (sender !== (pageOrigin ?? sender)) return;
  const name = sandboxName(event);
  if (name === 'resource-ready' && !hasResource) {
    [pageOrigin, hasResource] = [sender, true];
    void frameView(resourceOf(event), sender);
  } else if (name === 'prepare' && !hasResource) {
    const { template, identities } = originsOf(event);
    void prepare((pageOrigin = sender), template, identities);
    openShortcut(sender);
  } else if (name === 'theme') {
    // `light dark` follows the element by itself, unless a test driver or developer tools emulate a preference.
    document.documentElement.style.colorScheme = themeOf(event);
  } else if (name === undefined) {
    toView(event.data);
  }
}

function fromView(frame: ViewFrame, event: MessageEvent): void {
  const name = sandboxName(event);
  const [port, lifeline] = event.ports;
  if (name === undefined) {
    toPage(event.data);
  } else if (name === 'proxy-ready' && undelivered) {
    deliver();
  } else if (name === 'view-started' && !started && port && lifeline) {
    started = true;
    watchView(frame, lifeline);
    toPage(sandboxMessage('view-started', { origin: frame.origin }), [port]);
  }
}

export function runProxy(): void {
  onmessage = (event) => {
    // Chromium slows down the reading of a large message until its origin has been read.
    if (event.source === parent) fromPage(event.origin, event);
    else if (view?.sent(event)) fromView(view, event);
    else noteReady(event);
  };
  toPage(sandboxMessage('proxy-ready'));
}
