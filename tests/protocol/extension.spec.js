// Conformance: what a server sees. The element has no MCP client of its own, so this is the example's.

import { expect } from '../support/index.js';
import { test } from '../support/demo.js';

test('the server is told of the extension and its MIME type', async ({ demo, page }) => {
  const opening = page.waitForRequest((request) => request.method() === 'POST' && request.url().endsWith('/mcp'));
  await page.goto(demo);

  const { params } = (await opening).postDataJSON();
  const capabilities = params.capabilities ?? params._meta['io.modelcontextprotocol/clientCapabilities'];
  expect(capabilities.extensions['io.modelcontextprotocol/ui']).toEqual({ mimeTypes: ['text/html;profile=mcp-app'] });
});
