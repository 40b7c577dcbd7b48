// The embedder's own mistakes. Each gives a visible message, and the element works again once it is mended.
/* global request */

import { appWith, expect, plainTool, rawView, test, textResult } from '../support/index.js';
import { expectCases, expectFindings } from './cases.js';

const good = appWith(rawView());
const live = appWith(rawView(), { simulation: null });

async function expectShown(inspector) {
  const [{ message }] = (await inspector.report()).findings;
  await expect(inspector.element.getByText(message).filter({ visible: true }).first()).toBeVisible();
}

const mendedBy = (properties) => async (inspector) => {
  await expectShown(inspector);
  await inspector.set(properties);
  await expectFindings(inspector);
};

for (const chrome of ['full', 'conversation', 'none']) {
  test(`a malformed app is named, with chrome="${chrome}"`, async ({ mount }) => {
    const inspector = await mount({ attributes: { chrome } });
    for (const [app, problem] of [
      ['{"tools": [}', /not JSON.*line 1/i],
      ['[object Object]', 'Set the property'],
      [[plainTool('show')], 'an object with tools'],
      [{ tools: { show: {} } }, 'app.tools must be an array'],
      [{ tools: [{ title: 'Show' }] }, 'app.tools[0] has no name'],
    ]) {
      await inspector.set({ app });
      await expectFindings(inspector, { 'app-malformed': problem }, 'failed');
      await expectShown(inspector);
    }
    await mendedBy({ app: good })(inspector);
  });
}

test('an app that is not data, or is only partly malformed', async ({ mount }) => {
  const assigning = (assign, problem) => ({
    act: ({ element }) => element.evaluate(assign),
    finds: { 'app-malformed': problem },
    status: 'failed',
    check: mendedBy({ app: good }),
  });
  await expectCases(mount, {
    'a cycle': assigning((node) => void (node.app = { tools: [], window }), 'cycle'),
    'a promise': assigning((node) => void (node.app = Promise.resolve({ tools: [] })), 'app.tools'),
    'a getter that throws': assigning((node) => {
      node.app = Object.defineProperty({}, 'tools', { enumerable: true, get: () => undefined.tools });
    }, 'not plain JSON'),
    'one bad resource': {
      app: { ...good, resources: [...good.resources, {}] },
      finds: { 'app-malformed': 'app.resources[1] has no uri' },
      check: expectShown,
    },
    'JSON with a BOM': { app: `\ufeff${JSON.stringify(good, null, 2).replaceAll('\n', '\r\n')}` },
  });
});

test('a bad setting lists the good ones', async ({ mount }) => {
  const inspector = await mount({ app: good, attributes: { chrome: 'conversation' } });
  for (const [name, bad, mended, finds, status] of [
    ['locale', 'en_US', '', { 'setting-invalid': 'en-US' }],
    ['hostContext', { theme: 'sepia' }, {}, { 'host-context-invalid': 'theme' }],
    ['hosts', [{ id: 'mine', extends: 'nobody' }], [], { 'profile-invalid': 'nobody' }],
    ['host', 'Claude', 'claude', { 'setting-invalid': /"Claude".*claude, chatgpt/ }],
    ['tool', 'shwo', 'show', { 'setting-invalid': /"shwo".*show/ }, 'failed'],
    ['sandboxUrl', 'file:///sandbox-proxy.html', '', { 'sandbox-url-invalid': 'https' }],
  ]) {
    await test.step(name, async () => {
      await inspector.set({ [name]: bad });
      await expectFindings(inspector, finds, status);
      await mendedBy({ [name]: mended })(inspector);
    });
  }
  await inspector.run({ tool: 'shwo' });
  await expectFindings(inspector, { 'run-invalid': /shwo.*show/ }, 'failed');
  await expectShown(inspector);
});

test('a sandbox that never answers is named by its URL', async ({ mount, serve, sandbox }) => {
  const proxy = sandbox.routes['/sandbox-proxy.html'];
  const server = await serve({
    '/fallback.html': '<!doctype html><div id="root"></div>',
    '/unframeable.html': { body: proxy, headers: { 'x-frame-options': 'DENY' } },
    '/strict.html': { body: proxy, headers: { 'content-security-policy': "default-src 'self'" } },
    '/hanging.html': () => {},
  });
  const stopped = await serve();
  await stopped.close();
  const dead = (url) => ({
    app: good,
    attributes: { 'sandbox-url': url },
    finds: { 'sandbox-unreachable': url },
    failsAt: 'sandbox',
    check: mendedBy({ sandboxUrl: sandbox.urls['own-origin'] }),
  });
  await expectCases(mount, {
    'not found': dead(`${server.origin}/sandbox-proxy.html`),
    "a single-page app's fallback": dead(`${server.origin}/fallback.html`),
    'framing refused': dead(`${server.origin}/unframeable.html`),
    'its script refused': dead(`${server.origin}/strict.html`),
    hanging: dead(`${server.origin}/hanging.html`),
    'nothing listening': dead(`${stopped.origin}/sandbox-proxy.html`),
  });
});

const answers = {
  'a 401': [
    `Promise.reject(Object.assign(new Error('HTTP 401: token expired'), { code: 401 }))`,
    'callback-failed',
    'HTTP 401: token expired',
  ],
  'a fetch that CORS hides': [`Promise.reject(new TypeError('Failed to fetch'))`, 'callback-failed', 'Failed to fetch'],
  'an error that wraps its cause': [
    `Promise.reject(new Error('Request failed', { cause: new Error('invalid_token') }))`,
    'callback-failed',
    'invalid_token',
  ],
  'a Response': [`Promise.reject(new Response('', { status: 401 }))`, 'callback-failed', '401'],
  'an error with no message': [
    `Promise.reject(new (class UnauthorizedError extends Error { name = 'UnauthorizedError' })())`,
    'callback-failed',
    'UnauthorizedError',
  ],
  'a JSON-RPC error': [`Promise.reject({ code: -32602, message: 'Unknown tool' })`, 'callback-failed', 'Unknown tool'],
  'a throw': ['client.callTool()', 'callback-failed', 'client is not defined'],
  'no return': ['undefined', 'callback-result-invalid', 'with nothing'],
  'a string': [`'Done'`, 'callback-result-invalid', '"Done"'],
  'the whole reply': [`({ jsonrpc: '2.0', id: 1, result: { content: [] } })`, 'callback-result-invalid', 'jsonrpc'],
  'an unread Response': [`new Response('{}')`, 'callback-result-invalid', 'Response'],
  'a BigInt': [`({ content: [], structuredContent: { id: 1n } })`, 'callback-result-invalid', 'JSON'],
};

test('a callback that fails or returns nonsense is quoted, and the view gets an error', async ({ mount }) => {
  const inspector = await mount({ app: live, attributes: { chrome: 'conversation' } });
  const answerWith = (source) =>
    inspector.element.evaluate((node, source) => void (node.oncalltool = new Function(`return ${source}`)), source);
  for (const [name, [source, code, cause]] of Object.entries(answers)) {
    await answerWith(source);
    const { status, findings } = await inspector.run();
    expect
      .soft({ status, findings }, name)
      .toMatchObject({ status: 'failed', findings: [{ code, message: expect.stringContaining(cause) }] });
    await expectShown(inspector);
    const reply = await inspector.inView(() => request('tools/call', { name: 'show' }));
    expect
      .soft(reply, name)
      .toMatchObject({ error: { code: expect.any(Number), message: expect.stringMatching(/\w/) } });
    await inspector.call('reset');
  }
  await answerWith(JSON.stringify(textResult('Done.')));
  await inspector.run();
  await expectFindings(inspector);
});

test('a callback that hangs is named, stays open, and can be cancelled or still answer', async ({ mount, page }) => {
  const hanging = async (app) => {
    const inspector = await mount({ app });
    await inspector.element.evaluate((node) => {
      node.oncalltool = node.onrequest = (_, { signal }) =>
        new Promise((answer) => Object.assign(node, { answer, signal }));
    });
    return inspector;
  };
  const [cancelled, answered, ofView] = [await hanging(live), await hanging(live), await hanging(good)];
  const unread = await hanging({ ...good, resources: [] });
  for (const { element } of [cancelled, answered]) await element.evaluate((node) => void node.run());
  await ofView.inView(() => void window.ready.then(() => request('tools/call', { name: 'show' })));

  for (const inspector of [cancelled, answered, ofView, unread]) {
    await expect.poll(inspector.codes).toContain(inspector === ofView ? 'view-call-slow' : 'callback-slow');
    await expectShown(inspector);
  }
  await expect(cancelled.element.getByText(/Running for \d+ s/)).toBeVisible();
  await cancelled.element.getByRole('button', { name: 'Cancel' }).click();
  await expectFindings(cancelled, { 'call-cancelled': 'the person cancelled it' }, 'failed');
  const aborted = await page.locator('mcp-inspector').evaluateAll((nodes) => nodes.map(({ signal }) => signal.aborted));
  expect(aborted).toEqual([true, false, false, false]);

  for (const [inspector, result] of [
    [answered, textResult('At last.')],
    [ofView, textResult('At last.')],
    [unread, { contents: good.resources }],
  ]) {
    await inspector.element.evaluate((node, result) => node.answer(result), result);
    await expect.poll(async () => (await inspector.settled()).status).toBe('rendered');
    await expect.poll(async () => (await inspector.codes()).filter((code) => code.endsWith('-slow'))).toEqual([]);
  }
});

test('re-attaching and equal properties neither restart a view nor leave a timer behind', async ({ mount, page }) => {
  const inspector = await mount({ app: good });
  await inspector.element.evaluate(async (node) => {
    const tick = () => new Promise((resolve) => setTimeout(resolve, 10));
    for (let round = 0; round < 3; round++) {
      node.remove();
      await tick();
      document.body.append(node);
    }
    while (node.report().status !== 'rendered') {
      Object.assign(node, { app: structuredClone(node.app), hostContext: {}, hosts: [], oncalltool: () => ({}) });
      await tick();
    }
  });
  await inspector.inView(() => (window.mark = 'kept'));
  await inspector.set({ app: good, sandboxUrl: await inspector.element.getAttribute('sandbox-url') });
  // Its finding shows that the deadlines of the earlier mounts have passed.
  const clock = await mount({ app: appWith('<p>No handshake</p>') });
  await expect.poll(clock.codes).toContain('handshake-missing');
  expect(await inspector.inView(() => window.mark)).toBe('kept');
  await expectFindings(inspector);
  await expect(page.locator('mcp-inspector').first().locator('iframe')).toHaveCount(1);
});
