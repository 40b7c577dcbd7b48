// Conformance: what a view asks of its server, what the model may see of it, and entrypoints.

import {
  expect,
  holdCalls,
  plainTool,
  press,
  prompt,
  startRun,
  test,
  textResult,
  viewBox,
  viewUri,
  visibleTo,
  withEachSdk,
} from './support.js';

const tools = [plainTool('shared'), plainTool('refresh', visibleTo('app')), plainTool('plan', visibleTo('model'))];
const names = (list) => list.map(({ name }) => name);

withEachSdk(() => {
  test('a view calls its server', async ({ render, page }) => {
    const inspector = await render({ tools, oncalltool: ({ name }) => textResult(name) });

    await test.step("a view's call to a tool without app errors and is not forwarded", async () => {
      expect(await inspector.app('callServerTool', { name: 'plan' })).toMatchObject({ error: { code: -32000 } });
      for (const name of ['shared', 'refresh']) {
        expect(await inspector.app('callServerTool', { name })).toEqual(textResult(name));
      }
      expect(inspector.calls.map(({ name, source }) => [name, source])).toEqual([
        ['shared', 'app'],
        ['refresh', 'app'],
      ]);
    });

    await test.step("progress reaches the view's own call, and its abort reaches the callback", async () => {
      await holdCalls(inspector);
      await inspector.inView(() => {
        Object.assign(window, { steps: [], controller: new AbortController() });
        const options = { signal: window.controller.signal, onprogress: (step) => window.steps.push(step) };
        window.app.callServerTool({ name: 'show' }, options).catch(() => {});
      });
      await page.waitForFunction(() => window.pending.length === 1);

      const step = { progress: 1, total: 4, message: 'Reading' };
      await page.evaluate((step) => window.pending[0].onProgress(step), step);
      await expect.poll(() => inspector.inView(() => window.steps)).toEqual([step]);

      await inspector.inView(() => window.controller.abort());
      await page.waitForFunction(() => window.pending[0].signal.aborted);
    });
  });
});

test("an unlisted tool waits for the person, and is never another element's", async ({ render }) => {
  const first = await render({ oncalltool: () => textResult('First') });
  const second = await render({ tools, oncalltool: () => textResult('Second') });

  const refused = first.app('callServerTool', { name: 'refresh' });
  await expect(prompt(first)).toContainText('refresh');
  await press(first, 'Decline');

  expect(await refused).toMatchObject({ error: { code: -32000 } });
  expect([...first.calls, ...second.calls]).toEqual([]);

  const allowed = first.app('callServerTool', { name: 'refresh' });
  await press(first, 'Allow');
  expect([await allowed, first.calls.length, second.calls]).toEqual([textResult('First'), 1, []]);
});

test("the launching call's progress shows in the conversation", async ({ open, page }) => {
  const inspector = await open({ simulation: null });
  await holdCalls(inspector);
  await startRun(inspector);

  await page.waitForFunction(() => window.pending.length === 1);
  await page.evaluate(() => window.pending[0].onProgress({ progress: 1, total: 4, message: 'Reading' }));

  await expect(inspector.element.getByText('25% · Reading')).toBeVisible();
});

test('resources and prompts are forwarded, with their cursors and errors', async ({ render }) => {
  const rows = { uri: 'data://rows', name: 'Rows' };
  const answers = {
    'resources/list': { resources: [rows], nextCursor: '3' },
    'resources/read': { contents: [{ uri: rows.uri, text: '1,2' }] },
    'resources/templates/list': { resourceTemplates: [] },
    'prompts/list': { prompts: [{ name: 'summarise' }] },
  };
  const inspector = await render({ tools, oncalltool: () => ({}), onrequest: ({ method }) => answers[method] });

  expect(await inspector.app('listServerResources', { cursor: '2' })).toEqual(answers['resources/list']);
  expect(await inspector.app('readServerResource', { uri: rows.uri })).toEqual(answers['resources/read']);
  for (const method of ['resources/templates/list', 'prompts/list']) {
    expect(await inspector.app('request', { method })).toEqual(answers[method]);
  }
  expect(inspector.requests[0]).toEqual({ method: 'resources/list', params: { cursor: '2' } });
  expect(names((await inspector.app('request', { method: 'tools/list' })).tools)).toEqual([
    'show',
    'shared',
    'refresh',
  ]);

  await inspector.element.evaluate((node) => {
    node.onrequest = () => Promise.reject(Object.assign(new Error('Gone'), { code: -32002 }));
  });
  expect(await inspector.app('readServerResource', { uri: 'data://old' })).toMatchObject({ error: { code: -32002 } });
});

test('only well-formed entrypoints of tools with a view are offered, and each calls with {}', async ({ render }) => {
  const entering = (name, ui) => plainTool(name, { _meta: { ui } });
  const inspector = await render({
    tools: [
      entering('home', { resourceUri: viewUri, entrypoints: [{ type: 'global' }, { type: 'dock' }, 'thread', null] }),
      entering('side', { resourceUri: viewUri, entrypoints: [{}, { type: 'thread' }] }),
      entering('viewless', { entrypoints: [{ type: 'global' }] }),
    ],
    oncalltool: () => textResult('Opened'),
  });
  await inspector.run({ tool: 'show' });
  await expect(inspector.element.getByRole('button', { name: /^Open / })).toHaveText([
    'Open home from the app list',
    'Open side in this thread',
  ]);

  await press(inspector, 'Open side in this thread');
  await inspector.settled();
  await expect(viewBox(inspector)).toHaveCount(2);
  await press(inspector, 'Open home from the app list');
  await inspector.settled();
  await expect(viewBox(inspector)).toHaveCount(1);

  expect(inspector.calls.slice(1)).toEqual([
    { name: 'side', arguments: {}, source: 'user' },
    { name: 'home', arguments: {}, source: 'user' },
  ]);
});
