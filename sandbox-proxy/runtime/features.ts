// Notices the features that some hosts' policies allow and others block: eval, WebAssembly and blob workers.

import { reportUsed } from './channel.js';
import { noteCaller } from './errors.js';
import { beforeCall, beforeRead } from './intercept.js';

/** How the stack ends when a test driver runs code in the view: in Chromium, then Playwright's in Firefox. */
const DRIVER_STACK = /<anonymous>:\d+:\d+\)?$|\nevaluate@.*(\n@.*:1:\d+){2}\s*$/;

function noteUse(feature: Parameters<typeof reportUsed>[0]): void {
  noteCaller();
  reportUsed(feature);
}

/**
 * Zod, which the official SDK bundles, tries `new Function('')` and does without when that throws. Only what it does
 * just before, looking for "Cloudflare" in the user agent, tells that probe from an app's own call. Failing the
 * probe here raises no violation, and keeps Zod from using eval where a host allows it. tests/defaults/sdk.spec.js pins it.
 */
function watchFunctionConstructor(): void {
  const { includes } = String.prototype;
  let probing = false;
  const restore = () => {
    String.prototype.includes = includes;
    probing = false;
  };
  beforeRead(navigator, 'userAgent', () => {
    queueMicrotask(restore);
    String.prototype.includes = function (this: string, text, position) {
      restore();
      probing = text === 'Cloudflare';
      return includes.call(this, text, position);
    };
  });
  beforeCall(window, 'Function', ([source]) => {
    if (probing && source === '') {
      probing = false;
      throw new EvalError();
    }
    noteUse('eval');
  });
}

/** A wrapped `eval` would lose its caller's scope, so a read of it stands for a call. Two kinds of read do not. */
function watchEval(): void {
  // Polyfills list every built-in, in alphabetical order.
  let listing = false;
  beforeRead(window, 'decodeURI', () => {
    listing = true;
    queueMicrotask(() => (listing = false));
  });
  beforeRead(window, 'eval', () => {
    const injected = DRIVER_STACK.test(new Error().stack ?? '');
    if (!listing && !injected) reportUsed('eval');
  });
}

export function watchFeatures(): void {
  watchFunctionConstructor();
  watchEval();
  for (const name of ['compile', 'compileStreaming', 'instantiate', 'instantiateStreaming', 'Module']) {
    beforeCall(window.WebAssembly, name, () => {
      noteUse('wasm');
    });
  }
  beforeCall(window, 'Worker', ([url]) => {
    if (String(url).startsWith('blob:')) noteUse('blob-worker');
  });
}
