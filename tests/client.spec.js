// The `client` property, with the official SDK's clients and servers running in the page.

import { buildSync } from 'esbuild';
import { expect, plainTool, rawView, test, viewMimeType, viewUri } from './support/index.js';
import { root } from './support/programs.js';

/** Each defines `connect(setUp)`, where `setUp(handle)` registers the server's handlers. */
const sdks = {
  v1: `
    import { Client } from '@modelcontextprotocol/sdk/client/index.js';
    import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
    import { Server } from '@modelcontextprotocol/sdk/server/index.js';
    import { ClientRequestSchema, ToolListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
    window.connect = async (info, capabilities, handlers, ownHandler) => {
      const server = new Server(info, { capabilities });
      for (const [method, handler] of Object.entries(handlers)) {
        const schema = ClientRequestSchema.options.find((option) => option.shape.method.value === method);
        server.setRequestHandler(schema, ({ params }, extra) => handler(params ?? {}, extra.signal, extra.sendNotification));
      }
      const client = new Client({ name: 'test', version: '1' });
      client.setNotificationHandler(ToolListChangedNotificationSchema, ownHandler);
      const [near, far] = InMemoryTransport.createLinkedPair();
      await Promise.all([server.connect(far), client.connect(near)]);
      return { client, announce: () => server.sendToolListChanged() };
    };`,
  ...Object.fromEntries(
    Object.entries({
      v2: `
        const server = makeServer();
        const [near, far] = InMemoryTransport.createLinkedPair();
        await Promise.all([server.connect(far), client.connect(near)]);
        return { client, announce: () => server.sendToolListChanged() };`,
      'v2 in 2026-07-28': `
        const http = createMcpHandler(makeServer);
        const fetch = (url, init) => http.fetch(new Request(url, init));
        await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', location.href), { fetch }));
        return { client, announce: () => http.notify.toolsChanged() };`,
    }).map(([name, wiring]) => [
      name,
      `import { Client, InMemoryTransport, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
      import { Server, createMcpHandler } from '@modelcontextprotocol/server';
      window.connect = async (info, capabilities, handlers, ownHandler) => {
        const makeServer = () => {
          const server = new Server(info, { capabilities });
          for (const [method, handler] of Object.entries(handlers)) {
            server.setRequestHandler(method, ({ params }, { mcpReq }) => handler(params ?? {}, mcpReq.signal, mcpReq.notify));
          }
          return server;
        };
        const options = ${name === 'v2' ? '{}' : "{ versionNegotiation: { mode: { pin: '2026-07-28' } } }"};
        const client = new Client({ name: 'test', version: '1' }, options);
        client.setNotificationHandler('notifications/tools/list_changed', ownHandler);
        ${wiring}
      };`,
    ]),
  ),
};

/** Runs in the page. The server lists one tool a page, and lets any answer be cached for an hour. */
async function attachClient(element, state) {
  Object.assign(window, { state });
  const fresh = { ttlMs: 3_600_000, cacheScope: 'private' };
  const handlers = {
    'tools/list': ({ cursor = '0' }) => {
      const next = Number(cursor) + 1;
      const nextCursor = state.stuck ? '1' : next < state.tools.length ? String(next) : undefined;
      return { tools: state.tools.slice(next - 1, next), nextCursor, ...fresh };
    },
    'resources/list': () => ({ resources: [] }),
    'resources/read': ({ uri }) => {
      state.reads++;
      return { contents: [{ uri, mimeType: state.mimeType, text: state.html }], ...fresh };
    },
    'tools/call': async ({ name, _meta }, signal, notify) => {
      state.calls.push(name);
      if (name !== 'slow') return { content: [{ type: 'text', text: `${name} ran` }] };
      const params = { progressToken: _meta.progressToken, progress: 1, message: 'Half way there' };
      await notify({ method: 'notifications/progress', params });
      await new Promise((resolve) => signal.addEventListener('abort', resolve));
      state.aborted = true;
      return { content: [] };
    },
  };
  const capabilities = { tools: { listChanged: true }, resources: {} };
  window.link = await window.connect(
    { name: 'Paged server', version: '1' },
    capabilities,
    handlers,
    () => state.heard++,
  );
  element.client = window.link.client;
}

for (const [sdk, source] of Object.entries(sdks)) {
  test.describe(sdk, () => {
    let bundle;
    async function mountWithClient(mount, page, changes) {
      const inspector = await mount();
      const build = { stdin: { contents: source, resolveDir: root }, bundle: true, write: false, minify: true };
      await page.addScriptTag({ content: (bundle ??= buildSync(build).outputFiles[0].text) });
      const tools = [
        plainTool('slow'),
        plainTool('other'),
        plainTool('show', { _meta: { ui: { resourceUri: viewUri } } }),
      ];
      const state = { tools, html: rawView(), mimeType: viewMimeType, reads: 0, heard: 0, calls: [], ...changes };
      await inspector.element.evaluate(attachClient, state);
      return { ...inspector, state: () => page.evaluate(() => window.state) };
    }

    test('the view on the last page renders, and reload() reads it afresh', async ({ mount, page }) => {
      const inspector = await mountWithClient(mount, page);
      expect((await inspector.settled()).status).toBe('idle');
      expect((await inspector.state()).calls).toEqual([]);
      expect(await inspector.run({})).toMatchObject({ status: 'rendered', findings: [] });
      expect(await inspector.state()).toMatchObject({ calls: ['show'], reads: 1 });

      const ask = (method, params) =>
        inspector.inView(([method, params]) => window.request(method, params), [method, params]);
      expect((await ask('tools/call', { name: 'other' })).result.content[0].text).toBe('other ran');
      expect((await ask('prompts/list', {})).error.code).toBe(-32601);

      await page.evaluate((html) => (window.state.html = html), rawView({ body: '<p>Edited</p>' }));
      await inspector.call('reload');
      await expect(inspector.view.getByText('Edited')).toBeVisible();
    });

    test('a repeated cursor ends the listing', async ({ mount, page }) => {
      const inspector = await mountWithClient(mount, page, { stuck: true });
      await inspector.settled();
      expect(await inspector.codes()).toContain('cursor-repeated');
    });

    test("a list change is followed, and the embedder's handler still hears it", async ({ mount, page }) => {
      const inspector = await mountWithClient(mount, page);
      await inspector.settled();
      await page.evaluate((tool) => window.state.tools.push(tool), plainTool('added'));
      await page.evaluate(() => window.link.announce());

      await expect.poll(async () => (await inspector.state()).heard).toBe(1);
      expect((await inspector.settled()).status).toBe('idle');
      expect((await inspector.run({ tool: 'added' })).status).toBe('no-view');
    });

    test.describe(() => {
      // A fake clock stays with its context, so this one is not handed on.
      test.use({ ownProcesses: true });

      test('a call shows progress, outlasts a minute, and can be cancelled', async ({ mount, page }) => {
        await page.clock.install();
        const inspector = await mountWithClient(mount, page);
        await inspector.element.evaluate((element) => void element.run({ tool: 'slow' }));
        await expect(inspector.element.getByText('Half way there').first()).toBeVisible();
        await page.clock.fastForward('10:00');
        expect((await inspector.report()).status).toBe('pending');

        await inspector.element.getByRole('button', { name: 'Cancel' }).first().click();
        await expect.poll(async () => (await inspector.state()).aborted).toBe(true);
      });
    });
  });
}

test('something that is not a client is named as such', async ({ mount }) => {
  const inspector = await mount({ properties: { client: { url: 'https://example.com' } } });
  expect(JSON.stringify((await inspector.settled()).findings)).toContain('client must be a Client of');
});

test('an object with only the methods of the McpClient type is a client', async ({ mount }) => {
  const inspector = await mount();
  const server = {
    tool: plainTool('show', { _meta: { ui: { resourceUri: viewUri } } }),
    html: rawView(),
    viewMimeType,
  };
  await inspector.element.evaluate((element, { tool, html, viewMimeType }) => {
    element.client = {
      html,
      listTools: async ({ cursor }) => (cursor ? { tools: [tool] } : { tools: [], nextCursor: 'more' }),
      callTool: async (params) => ({ content: [{ type: 'text', text: `Hello, ${params.arguments.name}` }] }),
      async readResource({ uri }) {
        return { contents: [{ uri, mimeType: viewMimeType, text: this.html }] };
      },
    };
  }, server);
  const report = await inspector.run({ tool: 'show', arguments: { name: 'Ada' } });
  expect(report).toMatchObject({ status: 'rendered', findings: [] });
  expect(JSON.stringify(await inspector.inView(() => window.received))).toContain('Hello, Ada');
});
