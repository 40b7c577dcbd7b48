// `report().isolation` is the same before the wasm has loaded as after.

import { expect, test } from '../support/index.js';

const modes = {
  '': 'srcdoc',
  ' http://{id}.sandbox.localhost:1/ ': 'own-origin',
  'http://view-{id}.sandbox.localhost:1/': 'own-origin',
  'http://sandbox.localhost:1/': 'shared-origin',
  '/sandbox-proxy.html': 'shared-origin',
  'http://{id}.app.localhost:1/': 'shared-origin',
  'http://{id}.sandbox.invalid/': 'shared-origin',
  'http://sandbox.localhost:1/{id}': 'srcdoc',
  'http://a.{id}.localhost:1/': 'srcdoc',
  'http://{id}.sandbox.localhost:1/{id}': 'srcdoc',
  'http://user@sandbox.localhost:1/': 'srcdoc',
  'ftp://sandbox.localhost/': 'srcdoc',
  'http://': 'srcdoc',
};

test('the isolation mode is right from the first, for any sandbox-url', async ({ page, site }) => {
  await page.goto(site.origin.replace('localhost', 'www.app.localhost'));
  const seen = await page.evaluate(async (urls) => {
    const rows = {};
    for (const url of urls) {
      const node = Object.assign(document.createElement('mcp-inspector'), { sandboxUrl: url, chrome: 'none' });
      const detached = node.report().isolation;
      document.body.replaceChildren(node);
      rows[url] = [...new Set([detached, node.report().isolation, (await node.settled()).isolation])].join();
    }
    return rows;
  }, Object.keys(modes));
  expect(seen).toEqual(modes);
});
