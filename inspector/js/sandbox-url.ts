// What `sandbox-url` comes to, for the time before the wasm has loaded. The host's own choice is the one that is
// enforced, and tests/defaults/isolation.spec.js holds the two together.

import type { Report } from './types.js';

const siteOf = (host: string): string => host.replace(/\.+$/, '').split('.').slice(-2).join();

export function chooseSandbox(element: Element): { isolation: Report['isolation']; url?: string } {
  const given = element.getAttribute('sandbox-url')?.trim() ?? '';
  const resolve = (label: string): URL => new URL(given.replaceAll('{id}', label), document.baseURI);
  try {
    const { href: url, protocol, hostname, username, password } = resolve('proxy');
    const isPlain = protocol === 'http:' && !/^(127\.0\.0\.1|\[::1]|(.*\.)?localhost)$/.test(hostname);
    const ids = given.split('{id}').length - 1;
    const isIdPlaced = ids === 1 && /^[^.]*0id0mark0[^.]*\./.test(resolve('0id0mark0').hostname);
    const isRefused = username || password || (isPlain && origin.startsWith('https:')) || (ids && !isIdPlaced);
    if (given && /^https?:$/.test(protocol) && !isRefused) {
      const isApart = origin === 'null' || siteOf(new URL(origin).hostname) !== siteOf(hostname);
      return { isolation: ids && isApart && isSecureContext && !isPlain ? 'own-origin' : 'shared-origin', url };
    }
  } catch {
    // It is not a URL, which the host reports.
  }
  return { isolation: 'srcdoc' };
}
