// The demo as a newcomer meets it, and its server as other MCP clients do.

import path from 'node:path';
import { text } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Client as ClientV1 } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport as TransportV1 } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { drillDown, startDemo, test } from './support/demo.js';
import { drive, expect } from './support/index.js';
import { binary, root, startProgram } from './support/programs.js';

test(
  'the demo shows a chart, drills down, and tells the model what is on screen',
  { tag: '@firefox' },
  async ({ page, demo }) => {
    await page.addInitScript(() => {
      const send = window.fetch;
      window.posted = [];
      window.fetch = (url, options) => {
        if (options?.body) window.posted.push(JSON.parse(options.body));
        return send(url, options);
      };
    });
    const calls = async () =>
      (await page.evaluate(() => window.posted))
        .filter(({ method }) => method === 'tools/call')
        .map(({ params }) => params);
    await page.goto(demo);
    const inspector = drive(page.locator('mcp-inspector'));

    await test.step('it opens on the question, with the chart inline', async () => {
      await expect(inspector.element.getByText('show me sales by region').first()).toBeVisible();
      for (const name of ['North America', 'EMEA', 'APAC', 'LATAM']) {
        await expect(inspector.view.getByRole('button', { name, exact: true })).toBeVisible();
      }
      const report = await inspector.settled();
      expect(report).toMatchObject({ status: 'rendered', isolation: 'own-origin' });
      expect(report.findings.filter(({ code }) => code !== 'not-portable')).toEqual([]);
      expect(await calls()).toMatchObject([{ name: 'get_sales' }]);
    });

    await test.step('a click on a bar calls the server and redraws the same view', async () => {
      await drillDown(inspector);
      expect(await calls()).toMatchObject([{}, { name: 'get_sales', arguments: { region: 'EMEA' } }]);
      await expect(inspector.element.locator('[part~=view]')).toHaveCount(1);
    });

    await test.step('the next message shows what a model would receive', async () => {
      const composer = inspector.element.getByRole('textbox', { name: /message/i }).last();
      await composer.fill('email this to my team');
      await composer.press('Enter');
      await expect(inspector.element.getByText('email this to my team').first()).toBeVisible();
      const context = inspector.element.getByText(/looking at a bar chart: EMEA sales by country/);
      await expect(context.locator('visible=true').first()).toBeVisible();
      expect(await calls()).toHaveLength(2);
    });
  },
);

test('with --model, the provider gets what the view shows', async ({ page, serve }) => {
  let asked;
  const provider = await serve({
    '/v1/chat/completions': async (request, response) => {
      asked = await text(request);
      response.writeHead(503).end('The stand-in provider has no model.');
    },
  });
  const demo = await startDemo('--model', 'stand-in', '--model-url', `${provider.origin}/v1`);
  try {
    await page.goto(demo.match);
    const inspector = drive(page.locator('mcp-inspector'));
    await drillDown(inspector);
    await inspector.call('send', 'email this to my team');
    await expect(inspector.element.getByText('The stand-in provider has no model.').first()).toBeVisible();
    expect(asked).toContain('email this to my team');
    expect(asked).toContain('looking at a bar chart: EMEA');
  } finally {
    await demo.stop();
  }
});

test('a view cannot reach the MCP endpoint through its own origin', async ({ page, demo }) => {
  const post = (url) =>
    fetch(url, { method: 'POST', body: '{"jsonrpc":"2.0","id":1,"method":"tools/list"}' }).then(({ status }) => status);
  await page.goto(demo);
  expect(await page.evaluate(post, '/mcp')).toBe(200);
  await page.goto(`http://view.sandbox.localhost:${new URL(demo).port}/sandbox-proxy.html`);
  expect(await page.evaluate(post, '/mcp')).toBe(404);
  expect((await fetch(`${demo}mcp`, { method: 'POST', headers: { origin: new URL(page.url()).origin } })).status).toBe(
    403,
  );
});

test('a port in use is named, with the cure', async ({ demo }) => {
  const { port } = new URL(demo);
  await expect(startProgram(binary('demo-server'), ['--port', port])).rejects.toThrow(
    `cannot listen on port ${port} (choose another with --port)`,
  );
});

for (const [name, Connector, transport] of [
  ['v2 over stdio', Client, () => new StdioClientTransport({ command: binary('demo-server'), args: ['--stdio'] })],
  ['v1 over HTTP', ClientV1, (demo) => new TransportV1(new URL('mcp', demo))],
]) {
  test(`the official client, ${name}, accepts the results against the output schema`, async ({ demo }) => {
    const client = new Connector({ name: 'test', version: '1.0.0' });
    await client.connect(transport(demo));
    const { tools } = await client.listTools();
    const { contents } = await client.readResource({ uri: tools[0]._meta.ui.resourceUri });
    expect(contents[0].text).toContain('<title>Sales Explorer</title>');
    const result = await client.callTool({ name: 'get_sales', arguments: { region: 'APAC' } });
    expect(result.structuredContent.rows[0]).toEqual({ name: 'Japan', revenue: 968_000, previousRevenue: 921_000 });
    await client.close();
  });
}

test('the vanilla example works when opened from disk', { tag: '@firefox' }, async ({ page }) => {
  await page.goto(pathToFileURL(path.join(root, 'examples/vanilla/index.html')).href);
  const inspector = drive(page.locator('mcp-inspector'));
  expect(await inspector.settled()).toMatchObject({ status: 'rendered', isolation: 'srcdoc', findings: [] });
  await expect(inspector.view.getByRole('status')).toHaveText('Rolled 6 + 3 + 5 = 14');

  await page.evaluate(() => (Math.random = () => 0));
  await inspector.view.getByRole('button', { name: 'Roll again' }).click();
  await expect(inspector.view.getByRole('status')).toHaveText('Rolled 1 + 1 + 1 = 3');
});
