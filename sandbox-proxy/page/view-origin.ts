// Own-origin mode: which origin a view gets, and the copy of this page that turns into the view there.

import { resourceOf, sandboxMessage, sandboxName } from './messages.js';
import { enforce } from './policy.js';
import { whenWide } from './size.js';

// Distinctive, so that no ordinary site which hosts this file has such a name by accident.
const VIEW_LABEL = /^([^.]*)mcpview-[\da-f]{32}/;

/** The one origin that may give HTML to `viewOrigin`, or undefined when that is not a view's origin. */
export const proxyOriginOf = (viewOrigin: string) =>
  VIEW_LABEL.test(viewOrigin) ? viewOrigin.replace(VIEW_LABEL, '$1proxy') : undefined;

/**
 * The same page and app always get the same origin, so storage lasts, and no other page can ask for it.
 * A page that is opaque or insecure cannot be told from others, and gets a new origin each time.
 */
export async function viewOriginFor(pageOrigin: string, template: string, identity: string): Promise<string> {
  const bytes =
    isSecureContext && pageOrigin !== 'null'
      ? new Uint8Array(await crypto.subtle.digest('SHA-256', new TextEncoder().encode(`${pageOrigin} ${identity}`)))
      : crypto.getRandomValues(new Uint8Array(16));
  const hex = Array.from(bytes.slice(0, 16), (byte) => byte.toString(16).padStart(2, '0')).join('');
  const label = `mcpview-${hex}`;
  const viewOrigin = new URL(template.replace('{id}', label)).origin;
  // The page chose the template, and could have written another page's label into it.
  if (viewOrigin.replace(label, 'proxy') !== origin || !proxyOriginOf(viewOrigin)) throw new Error(viewOrigin);
  return viewOrigin;
}

export function becomeView(proxyOrigin: string): void {
  onmessage = (event) => {
    if (event.source !== parent || event.origin !== proxyOrigin || sandboxName(event) !== 'resource-ready') return;
    onmessage = null;
    const { html, policy, size } = resourceOf(event);
    enforce(policy);
    // The value of a `javascript:` URL becomes a new document with this one's origin, URL and policy.
    // `document.write` would do as much, but loses the line numbers of the app's scripts.
    Object.assign(window, { html });
    // A frame that was loaded ahead has only just been given its size.
    whenWide(size?.[0] ?? innerWidth, () => {
      location.replace('javascript:html');
    });
  };
  // Path routers expect to start at the root.
  history.replaceState(null, '', `${origin}/`);
  parent.postMessage(sandboxMessage('proxy-ready'), proxyOrigin);
}
