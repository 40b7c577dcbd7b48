// Uncaught errors, failed loads and CSP violations, placed in the app's own source.

import { report } from './channel.js';
import { listen } from './intercept.js';
import { preview } from './preview.js';
import { refusals } from './refusals.js';

interface Place {
  line: number;
  column: number;
  source?: string;
}

const documentUrl = location.href;
/** How far the runtime pushes the app's first line to the right. */
const prefixLength = '<!doctype html><script></script>'.length + (document.currentScript?.textContent ?? '').length;
let lastCaller: Place | undefined;

/** Undefined for a position that is unknown, or inside the runtime. */
function place(url: string, line: number, column: number): Place | undefined {
  if (/^(https?|blob):/.test(url) && url.replace(/#.*/, '') !== documentUrl) return { line, column, source: url };
  if (line === 1) column -= prefixLength;
  return line && column >= 0 ? { line, column } : undefined;
}

function placeOf(error: unknown): Place | undefined {
  const stack = error instanceof Error ? (error.stack ?? '') : '';
  for (const [, url = '', line, column] of stack.slice(-8000).matchAll(/[ (@]([^ (@]+):(\d+):(\d+)\)?$/gm)) {
    const found = place(url, Number(line), Number(column));
    if (found) return found;
  }
  return undefined;
}

/** A violation inside a watched API points at the runtime, so its watcher notes who called. */
export function noteCaller(): void {
  lastCaller = placeOf(new Error());
}

export function reportError(error: unknown, details?: object, where = placeOf(error)): void {
  if (!refusals.has(error as object)) report('error', { message: preview(error), ...details, ...where });
}

export function watchErrors(): void {
  listen('error', (event) => {
    const { target } = event;
    if (target instanceof Element) {
      const url = target.getAttribute('src') ?? target.getAttribute('href') ?? target.getAttribute('srcset');
      // An inline module has no URL of its own; one of its imports failed.
      if (url || target.localName === 'script') {
        report('load-failed', { tag: target.localName, url: preview(url ?? '') });
      }
    } else if (event instanceof ErrorEvent && !event.message.startsWith('ResizeObserver loop')) {
      const where = place(event.filename, event.lineno, event.colno);
      reportError(event.error, { message: preview(event.message.replace(/^Uncaught /, '')) }, where);
    }
  });
  // In an opaque origin a relative URL does not parse, and a stylesheet then fails with no event.
  listen('DOMContentLoaded', () => {
    for (const link of document.querySelectorAll('link[rel=stylesheet][href]')) {
      const url = link.getAttribute('href');
      if (url && !URL.canParse((link as HTMLLinkElement).href))
        report('load-failed', { tag: 'link', url: preview(url) });
    }
  });
  listen('unhandledrejection', ({ reason }) => reportError(reason));
  listen('securitypolicyviolation', (event) => {
    if (event.disposition !== 'enforce') return;
    const where = place(event.sourceFile, event.lineNumber, event.columnNumber);
    report('csp', {
      directive: event.effectiveDirective,
      blocked: preview(event.blockedURI),
      line: (where ?? (/^(eval|wasm-eval|blob)/.test(event.blockedURI) ? lastCaller : undefined))?.line,
      policy: event.originalPolicy,
    });
  });
}
