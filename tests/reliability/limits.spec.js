// Each limit: what is just inside it works, and what is past it is refused with a finding that harms no other view.
/* global notify, openai, request */

import { doing, expectCases, expectFailure, expectFindings, stacked } from '../findings/cases.js';
import { appWith, expect, plainTool, rawView, test } from '../support/index.js';

const MB = 2 ** 20;
const app = appWith(rawView());

test.beforeEach(async ({ mount }) => {
  await expectFindings(await mount({ app, attributes: { id: 'bystander', chrome: 'none' }, style: stacked }));
});

test.afterEach(async ({ page }) => {
  const view = page.locator('#bystander').frameLocator('iframe').frameLocator('iframe');
  expect(await view.locator(':root').evaluate(() => request('ping'))).toMatchObject({ result: {} });
});

async function running(mount, options) {
  const inspector = await mount({ app, style: stacked, ...options });
  await expectFindings(inspector);
  return inspector;
}

/** Makes the large text in the page, which is far quicker than sending it there. */
const pad = (inspector, characters) =>
  inspector.element.evaluate(
    (node, [app, characters]) => {
      app.resources[0].text += `<!--${'x'.repeat(characters)}-->`;
      node.app = app;
    },
    [app, characters],
  );

test('a 7 MB view renders and shows its size; past 32 MB it is not loaded', async ({ mount }) => {
  const [large, huge] = [await mount({ style: stacked }), await mount({ style: stacked })];
  await pad(large, 7_000_000);
  await expectFindings(large, { 'resource-heavy': '7.0 MB' });
  await expect(large.element.getByText('7.0 MB', { exact: true })).toBeVisible();
  await pad(huge, 32 * MB);
  await expectFindings(huge, { 'limit-exceeded': '32 MB' }, 'failed');
  await expectFailure(huge, 'resource', '32 MB');
});

test('an app past 128 MB is refused, and one of 10,000 tools renders', async ({ mount }) => {
  const inspector = await mount({ style: stacked });
  await pad(inspector, 128 * MB);
  await expectFindings(inspector, { 'app-malformed': '128 MB' }, 'failed');
  const tools = (count) => Array.from({ length: count - 1 }, (_, index) => plainTool(`tool_${index}`));
  await expectCases(mount, {
    inside: { app: appWith(rawView(), { tools: tools(10_000) }), attributes: { chrome: 'full' } },
  });
});

test('messages and results pass at 31 MB and not at 32 MB, and the trace keeps only 64 MB', async ({ mount }) => {
  const inspector = await running(mount);
  await inspector.element.evaluate((node) => {
    node.oncalltool = ({ arguments: { sent, wanted } }) => ({
      content: [{ type: 'text', text: 'x'.repeat(wanted) }],
      structuredContent: { got: sent.length },
    });
  });
  const exchange = (sent, wanted) =>
    inspector.inView(
      async ([sent, wanted]) => {
        const params = { name: 'show', arguments: { sent: 'x'.repeat(sent), wanted } };
        const { result, error } = await request('tools/call', params);
        return error?.message ?? [result.structuredContent.got, result.content[0].text.length];
      },
      [sent, wanted],
    );
  expect(await exchange(31 * MB, 31 * MB)).toEqual([31 * MB, 31 * MB]);
  await expectFindings(inspector);
  expect(await exchange(32 * MB, 1)).toContain('32 MB');
  expect(await exchange(1, 32 * MB)).toContain('32 MB');
  await expectFindings(inspector, { 'limit-exceeded': /A message from the view[^]*The answer to show/ });
  await inspector.element.getByRole('tab', { name: 'Trace' }).click();
  await expect(inspector.element.getByText(/The oldest \d+ were dropped/)).toBeVisible();
});

test('nesting passes at 490 levels, and deeper data is refused from every side', async ({ mount }) => {
  const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth);
  const inspector = await running(mount);
  const send = (deep) =>
    inspector.inView((deep) => request('tools/call', { name: 'show', arguments: { deep: JSON.parse(deep) } }), deep);
  await inspector.element.evaluate((node) => void (node.oncalltool = () => ({ content: [] })));
  expect(await send(nested(490))).toHaveProperty('result');
  expect((await send(nested(501))).error.message).toContain('500 levels');

  await inspector.element.evaluate((node, deep) => {
    node.oncalltool = () => ({ content: [], structuredContent: { deep: JSON.parse(deep) } });
    void node.run();
  }, nested(100_000));
  await expectFindings(inspector, { 'limit-exceeded': '500 levels' }, 'failed');

  const template = JSON.stringify(appWith(rawView(), { simulation: { toolInput: { deep: 'DEEP' } } }));
  await inspector.set({ app: template.replace('"DEEP"', nested(100_000)) });
  await expectFindings(inspector, { 'app-malformed': /nest/ }, 'failed');
  await inspector.set({ app: template.replace('"DEEP"', nested(490)) });
  await expectFindings(inspector);
});

test('a burst of 19,000 messages passes, and the trace says what it dropped', async ({ mount }) => {
  const inspector = await running(mount);
  await inspector.element.getByRole('tab', { name: 'Trace' }).click();
  const burst = (count) =>
    inspector.inView(async (count) => {
      for (let data = 0; data < count; data++) notify('notifications/message', { level: 'info', data });
      await request('ping');
      // The limit is for one second.
      await new Promise((resolve) => setTimeout(resolve, 1100));
    }, count);
  await burst(19_000);
  await burst(2_000);
  await expectFindings(inspector);
  await expect(inspector.element.getByText(/20000 entries. The oldest \d+ were dropped/)).toBeVisible();
  expect(await inspector.element.getByRole('tabpanel').getByRole('option').count()).toBeLessThan(200);
});

for (const [kind, send] of Object.entries({
  messages: `notify('notifications/message', { level: 'info', data: index })`,
  'messages to the top window': `top.postMessage(index, '*')`,
})) {
  test(`a view that floods ${kind} without end is stopped`, async ({ mount }) => {
    const flood = `() => setInterval(() => { for (let index = 0; index < 5000; index++) ${send} })`;
    const inspector = await mount({ app: doing(flood), style: stacked });
    await expect(inspector.element.locator('[part=failure]')).toContainText('rate of messages', { timeout: 45_000 });
    await expect(inspector.element.locator('iframe')).toHaveCount(0);
  });
}

test('what a view declares, reports and raises is bounded', async ({ mount }) => {
  const connectDomains = (count) => Array.from({ length: count }, (_, index) => `https://api${index}.example.com`);
  await expectCases(mount, {
    '500 origins': { app: appWith(rawView(), { ui: { csp: { connectDomains: connectDomains(500) } } }) },
    height: {
      app: doing(() => notify('ui/notifications/size-changed', { height: 1e9 })),
      attributes: { host: 'spec' },
      finds: { 'size-capped': '100000 px' },
      check: ({ inView }) => expect.poll(() => inView(() => innerHeight)).toBe(100_000),
    },
    'different errors': {
      app: doing(() => Array.from({ length: 200 }, (_, index) => reportError(new Error(`Error ${index}`)))),
      finds: { 'uncaught-error': 'Error 0' },
      check: async ({ report }) => {
        const { findings } = await report();
        expect([findings.length, findings.reduce((sum, { count }) => sum + count, 0)]).toEqual([25, 200]);
      },
    },
    'a pattern that never finishes': {
      app: appWith(rawView(), {
        tool: { inputSchema: { type: 'object', properties: { id: { pattern: '^(a+)+$' } } } },
        simulation: { toolInput: { id: `${'a'.repeat(60)}!` } },
      }),
      finds: { 'schema-unchecked': '5 s' },
    },
  });
});

test('uploads stop at 64 MB', async ({ mount }) => {
  const inspector = await running(mount, { attributes: { host: 'chatgpt' } });
  const outcomes = await inspector.inView(async (size) => {
    const upload = () => openai.uploadFile(new File([new Uint8Array(size)], 'a.bin')).then(() => 'kept', String);
    return [await upload(), await upload(), await upload()];
  }, 20 * MB);
  expect(outcomes).toEqual(['kept', 'kept', expect.stringContaining('64 MB')]);
});

test('the 25th view closes the first, and a conversation keeps 1,000 turns', async ({ mount }) => {
  const tools = [plainTool('plain')];
  const inspector = await running(mount, {
    app: appWith(rawView(), { tools }),
    attributes: { chrome: 'conversation' },
  });
  const run = (tool, times) =>
    inspector.element.evaluate(
      (node, [tool, times]) => {
        node.oncalltool = () => ({ content: [{ type: 'text', text: 'Done.' }] });
        return Promise.all(Array.from({ length: times }, () => node.run({ tool }))).then(() => {});
      },
      [tool, times],
    );
  await run('show', 25);
  await expect(inspector.element.locator('iframe')).toHaveCount(24);
  await expect(inspector.element.getByText('keeps at most 24 alive')).toBeVisible();
  expect(await inspector.events('finding')).toContainEqual(expect.objectContaining({ code: 'views-closed' }));
  await run('plain', 1001);
  await expect(inspector.element.locator('iframe')).toHaveCount(0);
  await expect(inspector.element.getByText('Done.')).toHaveCount(1000);
  await expectFindings(inspector, { 'limit-exceeded': '1000 turns' }, 'no-view');
});
