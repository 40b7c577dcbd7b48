// The fixtures that every browser test shares.

import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { test as base } from '@playwright/test';
import { addInspector } from './inspector.js';
import { root } from './programs.js';
import { readFolder, startSandbox, startServer } from './servers.js';
import { WarmContext } from './warm-context.js';

export { expect } from '@playwright/test';
export * from './apps.js';
export { drive } from './inspector.js';
export { isolations, readFolder } from './servers.js';

const blankPage = `<!doctype html>
<html lang="en">
<title>Embedding page</title>
<meta name="viewport" content="width=device-width">
<link rel="icon" href="data:,">
<link rel="stylesheet" href="/page.css">
<script type="module" src="/dist/cdn.js"></script>
<body></body>
</html>`;

export const test = base.extend({
  /** For a test that hangs a process, measures one, or changes its context for good. */
  ownProcesses: [false, { option: true }],

  warmContext: [
    async ({ browser }, use, { project }) => {
      const warm = new WarmContext(browser, { viewport: project.use.viewport });
      await use(warm);
      await warm.close();
    },
    { scope: 'worker' },
  ],

  context: async ({ browser, browserName, warmContext, ownProcesses, hasTouch, viewport }, use) => {
    const needsOwn = hasTouch || (ownProcesses && browserName === 'chromium');
    const own = needsOwn && (await browser.newContext({ hasTouch, viewport }));
    await use(own || (await warmContext.borrow()));
    await (own ? own.close() : warmContext.giveBack());
  },

  page: async ({ context, viewport }, use) => {
    const page = await context.newPage();
    if (!isDeepStrictEqual(page.viewportSize(), viewport)) await page.setViewportSize(viewport);
    await use(page);
  },

  dist: [({}, use) => use(readFolder(path.join(root, 'dist'), '/dist')), { scope: 'worker' }],

  /** `serve(routes, hostname)` starts a server that closes with the test. */
  serve: async ({}, use) => {
    const servers = [];
    await use(async (...parameters) => {
      const server = await startServer(...parameters);
      servers.push(server);
      return server;
    });
    await Promise.all(servers.map((server) => server.close()));
  },

  /** The embedding page's origin: a blank page at `/`, and the package under `/dist/`. */
  site: async ({ serve, dist }, use) =>
    use(await serve({ ...dist, '/index.html': blankPage, '/page.css': 'body { margin: 0 }' }, 'localhost')),

  sandbox: async ({ dist }, use) => {
    const sandbox = await startSandbox(dist['/dist/sandbox-proxy.html']);
    await use(sandbox);
    await sandbox.close();
  },

  /** A third party that answers every request, from any origin, and logs it. */
  outsider: async ({ serve }, use) => use(await serve({ '*': { headers: { 'access-control-allow-origin': '*' } } })),

  /** In a view that declares `ui`, `script` holds the thread until `release()`: a busy loop that costs nothing. */
  blocker: async ({ serve }, use) => {
    let release;
    const released = new Promise((resolve) => (release = resolve));
    const { origin } = await serve({
      '*': (_, response) => released.then(() => response.writeHead(204, { 'access-control-allow-origin': '*' }).end()),
    });
    const script = `const held = new XMLHttpRequest(); held.open('GET', '${origin}', false); held.send();`;
    await use({ script, ui: { csp: { connectDomains: [origin] } }, release });
  },

  /** Opens the blank page, with `headers` on its response, unless it is open already; then adds an element. */
  mount: ({ page, site, sandbox }, use) =>
    use(async ({ isolation = 'own-origin', headers, attributes, ...options } = {}) => {
      if (!(isolation in sandbox.urls)) throw new Error(`There is no isolation mode ${isolation}`);
      if (!page.url().startsWith(site.origin)) {
        site.routes['/index.html'] = { body: blankPage, headers };
        await page.goto(site.origin);
      }
      return addInspector(page, { ...options, attributes: { 'sandbox-url': sandbox.urls[isolation], ...attributes } });
    }),
});
