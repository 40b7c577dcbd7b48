// Views on each SDK that an app may have today, and a tap on what the view runtime reports.

import { buildSync } from 'esbuild';
import { root } from '../support/programs.js';

/** `zod` is replaced in the whole bundle, the MCP SDK included, as a fresh install would have it. */
export const sdks = {
  'SDK 1': { sdk: 'ext-apps-v1', zod: 'zod' },
  'SDK 2': { sdk: '@modelcontextprotocol/ext-apps', zod: 'zod' },
  'SDK 1 with the newest zod': { sdk: 'ext-apps-v1', zod: 'zod-newest' },
  'the newest SDK and zod': { sdk: 'ext-apps-newest', zod: 'zod-newest' },
};

const views = new Map();

/** A React view as the SDK's quickstart has it. It shows its theme and result, and its globals are `app` and `zod`. */
export function useAppView({ sdk, zod }) {
  const contents = `
    import { createElement, useState } from 'react';
    import { createRoot } from 'react-dom/client';
    import { useApp } from '${sdk}/react';
    import { z } from 'zod';
    function View() {
      const [text, setText] = useState('Waiting');
      const [, setContext] = useState();
      const { app } = useApp({
        appInfo: { name: 'fresh', version: '1.0.0' },
        capabilities: {},
        onAppCreated(app) {
          Object.assign(window, { app, zod: z });
          app.ontoolresult = ({ content }) => setText(content[0].text);
          app.onhostcontextchanged = setContext;
        },
      });
      return createElement('p', null, app ? app.getHostContext().theme + ': ' + text : 'Connecting');
    }
    createRoot(document.querySelector('main')).render(createElement(View));`;
  if (!views.has(sdk + zod)) {
    const build = { stdin: { contents, resolveDir: root }, alias: { zod }, bundle: true, minify: true, write: false };
    const script = buildSync(build).outputFiles[0].text;
    views.set(
      sdk + zod,
      `<!doctype html><html lang="en"><meta name="color-scheme" content="light dark"><main></main><script>${script}</script>`,
    );
  }
  return views.get(sdk + zod);
}

/** Call it before `mount`. `items` is all that views have sent on their ports, and `post` sends one a message. */
export async function tapPorts(page) {
  await page.addInitScript(() => {
    if (window !== top) return;
    window.fromViews = [];
    addEventListener('message', ({ data, ports }) => {
      if (!data?.method?.endsWith('view-started')) return;
      window.viewPort = ports[0];
      ports[0].addEventListener('message', ({ data }) => window.fromViews.push(...data));
    });
  });
  const items = () => page.evaluate(() => window.fromViews);
  return {
    items,
    reports: async (kind) => (await items()).filter(({ report }) => report === kind),
    post: (message) =>
      page.evaluate((text) => window.viewPort.postMessage(text), JSON.stringify({ jsonrpc: '2.0', ...message })),
  };
}
