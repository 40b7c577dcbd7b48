// `mcp-apps inspect`: its page, and how it follows a server that is being worked on.

import axe from 'axe-core';
import { mcpRoute } from './servers/http.js';
import { basicScript, expect, resultView, test, textResult, viewTool, viewUri } from './fixtures.js';

const simulation = (text, tool = 'show') => ({ tool, toolResult: textResult(text) });

test('it opens in own-origin mode and calls nothing until asked @firefox', async ({
  scriptedServer,
  inspect,
  page,
}) => {
  const server = scriptedServer({ stderr: '\u001b[32m<b>listening</b>\u001b[0m' });
  const inspector = await inspect(server.command);
  await inspector.shown();
  expect(await inspector.settled()).toMatchObject({ status: 'idle', isolation: 'own-origin' });
  expect(server.called()).toEqual([]);

  expect((await inspector.run({})).status).toBe('rendered');
  await expect(inspector.view.getByText('show ran')).toBeVisible();
  await page.getByRole('button', { name: 'Server log' }).click();
  await expect(page.locator('#stderr')).toHaveText('<b>listening</b>');
});

test("settings live in the URL, under sunpeak's names", async ({ scriptedServer, simulations, inspect, page }) => {
  const { command } = scriptedServer({ tools: [viewTool('show'), viewTool('other')] });
  const folder = simulations({ first: simulation('One'), second: simulation('Two', 'other') });
  const query = 'simulation=second&host=chatgpt&theme=dark&displayMode=fullscreen&deviceType=tablet&safeAreaTop=12';
  const inspector = await inspect([folder, ...command], { query });
  await expect(inspector.view.getByText('Two')).toBeVisible();
  expect((await inspector.inView(() => window.ready)).hostContext).toMatchObject({
    theme: 'dark',
    displayMode: 'fullscreen',
    platform: 'mobile',
    safeAreaInsets: { top: 12 },
  });

  await inspector.set({ displayMode: 'inline', locale: 'de-DE', device: 'iphone-15' });
  await expect(page).toHaveURL(/devicePreset=iphone-15/);
  expect(page.url()).not.toContain('displayMode');
  await page.reload();
  await expect(inspector.view.getByText('Two')).toBeVisible();
  expect((await inspector.inView(() => window.ready)).hostContext).toMatchObject({ locale: 'de-DE', theme: 'dark' });
});

test('an edited view or simulation is shown without a reload', async ({
  scriptedServer,
  simulations,
  inspect,
  page,
}) => {
  const server = scriptedServer();
  const inspector = await inspect([simulations({ q: simulation('One') }), ...server.command]);
  await expect(inspector.view.getByText('One')).toBeVisible();

  server.rewrite({ views: { [viewUri]: resultView('Edited') } });
  await expect(inspector.view.getByRole('heading')).toHaveText('Edited');
  simulations({ q: simulation('Two') });
  await expect(inspector.view.getByText('Two')).toBeVisible();

  simulations({ q: '{\n"tool": }' });
  await expect(page.locator('#findings')).toContainText('q.json:2:9');
  simulations({ q: simulation('Three') });
  await expect(inspector.view.getByText('Three')).toBeVisible();
  await expect(page.locator('#findings')).toBeEmpty();
  expect(server.called()).toEqual([]);
});

test('editing a simulation file keeps the conversation', async ({ scriptedServer, simulations, inspect }) => {
  const inspector = await inspect([simulations({ q: simulation('One') }), ...scriptedServer().command]);
  await expect(inspector.view.getByText('One')).toBeVisible();
  await inspector.call('send', 'Keep this message');

  simulations({ q: simulation('Two') });
  await expect(inspector.view.getByText('Two')).toBeVisible();
  await expect(inspector.element.getByRole('log').getByText('Keep this message').first()).toBeVisible();
});

test("a copied address keeps the tool's input, however long", async ({ scriptedServer, inspect, page }) => {
  const inputSchema = { type: 'object', properties: { note: { type: 'string' } } };
  const server = scriptedServer({ tools: [viewTool('show', { inputSchema })] });
  const inspector = await inspect(server.command);
  for (const note of ['1+1 & 100% #é', 'long '.repeat(20_000)]) {
    await inspector.element.getByLabel('note').fill(note);
    await expect(page).toHaveURL(note.length > 100 ? /#.*toolInput=.*long/ : /\?.*toolInput=.*100/);
    await page.reload();
    await expect(inspector.element.getByLabel('Input JSON')).toHaveValue(JSON.stringify({ note }));
    await inspector.element.getByRole('button', { name: 'Run', exact: true }).click();
    await expect.poll(() => server.received('tools/call').at(-1)?.params.arguments).toEqual({ note });
  }
});

test('an input in an address or a file that cannot be sent exactly is refused before any call', async ({
  scriptedServer,
  simulations,
  inspect,
  page,
}) => {
  const server = scriptedServer();
  const folder = simulations({ large: '{"tool": "show", "toolInput": {"id": 9007199254740993}}' });
  const inspector = await inspect([folder, ...server.command]);
  for (const [query, reason] of [
    ['toolInput={"id":1e999}', '1e999'],
    ['toolInput={"id":', 'JSON'],
    ['toolInput={"id":"caf%E9"}', 'UTF-8'],
    ['simulation=large', '9007199254740993'],
  ]) {
    await page.goto(inspector.program.match.replace('#', `?autoRun=true&${query}#`));
    await inspector.shown();
    const refusals = async () => (await inspector.settled()).findings.map(({ message }) => message).join();
    await expect.poll(async () => (await refusals()) + (await page.locator('#refusal').innerText())).toContain(reason);
  }
  expect(server.called()).toEqual([]);
});

test('a server that crashes is quoted and started again', async ({ scriptedServer, inspect, page }) => {
  const server = scriptedServer({ results: { show: 'exit' } });
  const inspector = await inspect(['--single-connection', ...server.command]);
  await inspector.shown();
  expect((await inspector.run({})).status).toBe('failed');
  await expect(page.locator('#stderr')).toContainText('fatal: out of cheese');

  server.rewrite({ results: {} });
  await expect.poll(() => server.received('initialize')).toHaveLength(2);
  await expect(page.locator('#state')).toHaveText('Connected');
  expect((await inspector.run({})).status).toBe('rendered');
});

test('a server at a URL is found once it comes up', async ({ serve, inspect, page }) => {
  const server = await serve({ '/mcp': { status: 503, body: 'Starting' } });
  const inspector = await inspect([`${server.origin}/mcp`]);
  await expect(page.locator('#notice')).toContainText('503');

  server.routes['/mcp'] = mcpRoute(basicScript());
  await inspector.shown();
  expect((await inspector.run({})).status).toBe('rendered');
});

test('it says that views need the extension, and can switch it off', async ({ scriptedServer, inspect, page }) => {
  const inspector = await inspect(scriptedServer({ viewsWhen: true }).command);
  await expect(page.locator('#findings')).toContainText('only when the client advertises the UI extension: show');

  await page.getByLabel('UI extension').uncheck();
  await expect.poll(() => inspector.codes()).toContain('no-views');
  expect((await inspector.run({})).status).toBe('no-view');
});

test('progress comes back, and cancelling reaches the server', async ({ scriptedServer, inspect }) => {
  const server = scriptedServer({ results: { show: 'hang' } });
  const inspector = await inspect(server.command, { query: `autoRun=true&toolInput=${encodeURIComponent('{"a":1}')}` });
  await expect(inspector.element.getByText('Half way there').first()).toBeVisible();
  const [call] = server.received('tools/call');
  expect(call.params.arguments).toEqual({ a: 1 });

  await inspector.element.getByRole('button', { name: 'Cancel' }).first().click();
  await expect
    .poll(() => server.received('notifications/cancelled'))
    .toMatchObject([{ params: { requestId: call.id } }]);
});

test('a server that a long call keeps from answering is not replaced', async ({ scriptedServer, inspect, page }) => {
  const server = scriptedServer({ results: { show: { ...textResult('At last'), blockFor: 7000 } } });
  const inspector = await inspect(['--single-connection', '--timeout', '2', '--poll', '0.2', ...server.command]);
  await inspector.shown();
  const starts = server.received('started').length;

  const running = inspector.run({});
  await expect(page.locator('#state')).toHaveText('Not answering');
  await running;
  await expect(inspector.view.getByText('At last')).toBeVisible();
  await expect(page.locator('#state')).toHaveText('Connected');
  expect(server.received('started')).toHaveLength(starts);
});

test('Restart ends a call that hangs, and starts a new process', async ({ scriptedServer, inspect, page }) => {
  const server = scriptedServer({ results: { show: 'hang' } });
  const inspector = await inspect(['--single-connection', ...server.command], { query: 'autoRun=true' });
  await expect.poll(server.called).toEqual(['show']);

  await page.getByRole('button', { name: 'Restart' }).click();
  expect(JSON.stringify((await inspector.settled()).findings)).toContain('The server was restarted');
  await expect.poll(() => server.received('started')).toHaveLength(2);
});

for (const theme of ['light', 'dark']) {
  test(`the status bar and the drawer are accessible in ${theme}`, async ({
    scriptedServer,
    simulations,
    inspect,
    page,
  }) => {
    const folder = simulations({ broken: '{', stray: {} });
    await inspect([folder, ...scriptedServer({ stderr: 'listening', viewsWhen: true }).command], {
      query: `theme=${theme}`,
    });
    await expect(page.locator('#findings li')).toHaveCount(3);

    await page.evaluate(axe.source);
    const { violations, passes } = await page.evaluate(() => window.axe.run({ include: ['#drawer', 'footer'] }));
    expect(violations.map(({ id, nodes }) => [id, nodes[0].failureSummary])).toEqual([]);
    expect(passes.map(({ id }) => id)).toContain('color-contrast');
  });
}
