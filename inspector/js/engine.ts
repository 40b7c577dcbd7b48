// The lazily loaded part of the package: the wasm's bindings, and what only a running inspector needs.

import init, { Inspector, __wbg_reset_state, shellStyles } from './generated/mcp_inspector.js';
import styles from './generated/styles.txt';

export { viewDocument } from '../../sandbox-proxy/runtime/document.js';
export { sendInParts } from '../../sandbox-proxy/runtime/parts.js';
export { adaptClient } from './client.js';
export { validate } from './validate.js';
export { Inspector };

/** One sheet serves every element, and a page's `style-src` does not apply to it. */
export const sheet = new CSSStyleSheet();

const fillSheet = () => sheet.replaceSync(styles + shellStyles());

export async function start(wasm: WebAssembly.Module): Promise<void> {
  await init({ module_or_path: wasm });
  fillSheet();
}

/** Gives the wasm fresh memory, where the shells get their class names anew. */
export function reset(): void {
  __wbg_reset_state();
  fillSheet();
}
