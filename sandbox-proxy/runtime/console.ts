// Copies the app's console to the trace.

import { report } from './channel.js';
import { preview, TEXT_LIMIT } from './preview.js';

/**
 * The official SDK logs each message whole. The trace has them already, and a console would keep them all alive.
 * tests/defaults/sdk.spec.js pins the wording.
 */
function isSdkChatter([label, message, ...rest]: unknown[]): boolean {
  const isLabelled = label === 'Parsed message' || label === 'Sending message';
  return isLabelled && !rest.length && (message as { jsonrpc?: unknown } | undefined)?.jsonrpc === '2.0';
}

function format([first = '', ...rest]: unknown[]): string {
  const head = preview(first).replace(/%[sdifoOc]/g, (specifier) => {
    if (!rest.length) return specifier;
    const value = rest.shift();
    return specifier === '%c' ? '' : preview(value);
  });
  return [head, ...rest.map(preview)].join(' ').slice(0, TEXT_LIMIT);
}

export function watchConsole(): void {
  for (const level of ['debug', 'log', 'info', 'warn', 'error'] as const) {
    const original = console[level].bind(console);
    console[level] = (...values: unknown[]) => {
      if (level === 'debug' && isSdkChatter(values)) return;
      report('console', { level, text: format(values) });
      original(...values);
    };
  }
}
