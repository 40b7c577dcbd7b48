// Conformance: from the resource to the result. The rows about the sandbox are in tests/sandbox.

import {
  expect,
  exportedTrace,
  holdCalls,
  press,
  rawView,
  startRun,
  test,
  textResult,
  viewBox,
  viewMimeType,
  viewUri,
  wiredView,
  withEachSdk,
} from './support.js';

for (const field of ['text', 'blob']) {
  test(`the HTML comes from resources/read, as ${field}`, async ({ render }) => {
    const html = wiredView({ body: '<h1>Größe 気温 🌦</h1>' });
    const content = field === 'text' ? html : Buffer.from(html).toString('base64');
    const inspector = await render({
      html: '',
      resource: { text: undefined },
      onrequest: () => ({ contents: [{ uri: viewUri, mimeType: viewMimeType, [field]: content }] }),
    });

    await expect(inspector.view.getByRole('heading')).toHaveText('Größe 気温 🌦');
    expect(inspector.requests).toEqual([{ method: 'resources/read', params: { uri: viewUri } }]);
  });
}

test('the policy is in the trace, and the person is told what the view can reach', async ({ render, page }) => {
  const inspector = await render({ ui: { csp: { connectDomains: ['https://api.example.org'] } } });

  await expect(inspector.element.getByText('Can reach https://api.example.org')).toBeVisible();
  const loaded = (await exportedTrace(page, inspector)).find(({ label }) => label.endsWith('sandbox-resource-ready'));
  expect(loaded.message.policy).toContain("connect-src 'self' https://api.example.org;");
});

test('the view is given a context, and its bounds show unless it prefers none', async ({ render }) => {
  const outline = (inspector) =>
    viewBox(inspector).evaluate((box) => {
      const { borderTopWidth, borderTopColor, boxShadow, outlineStyle } = getComputedStyle(box);
      const hasBorder = borderTopWidth !== '0px' && borderTopColor !== 'rgba(0, 0, 0, 0)';
      return hasBorder || boxShadow !== 'none' || outlineStyle !== 'none';
    });
  const inspector = await render({ attributes: { theme: 'dark', locale: 'nb-NO', 'time-zone': 'Europe/Oslo' } });

  expect(await inspector.app('getHostContext')).toMatchObject({
    toolInfo: { tool: { name: 'show' } },
    theme: 'dark',
    locale: 'nb-NO',
    timeZone: 'Europe/Oslo',
    displayMode: 'inline',
    containerDimensions: { width: await inspector.inView(() => innerWidth) },
  });
  expect(await outline(inspector)).toBe(true);
  expect(await outline(await render({ ui: { prefersBorder: false } }))).toBe(false);
});

withEachSdk(() => {
  test('one input arrives while the call is pending, even with no arguments', async ({ open, page }) => {
    const inspector = await open({ simulation: null });
    await holdCalls(inspector);
    await startRun(inspector);

    await expect.poll(() => inspector.heard('toolinput')).toEqual([{ arguments: {} }]);
    expect((await inspector.report()).status).toBe('pending');
    await page.evaluate((result) => window.pending[0].resolve(result), textResult('Done'));
    await inspector.settled();
    await Promise.all([
      inspector.app('callServerTool', { name: 'show' }),
      page.waitForFunction((result) => window.pending[1]?.resolve(result) ?? window.pending[1], textResult('Again')),
    ]);
    expect(await inspector.lifecycle()).toEqual(['toolinput', 'toolresult']);
  });

  test('partial inputs grow, and none follows the input', async ({ render }) => {
    const toolInput = { title: 'Rainfall in Oslo, by month 🌧', months: [49, 36, 47, 41, 53, 65] };
    const inspector = await render({ simulation: { toolInput }, attributes: { switches: 'stream-input' } });

    expect((await inspector.lifecycle()).join(' ')).toMatch(/^(toolinputpartial ){3,}toolinput toolresult$/);
    const titles = (await inspector.heard('toolinputpartial')).map((partial) => partial.arguments.title ?? '');
    expect(new Set(titles).size).toBeGreaterThan(2);
    expect(titles.filter((title) => !toolInput.title.startsWith(title))).toEqual([]);
    expect(await inspector.heard('toolinput')).toEqual([{ arguments: toolInput }]);
  });

  test('the result arrives intact, an error included', async ({ open }) => {
    const structured = '{"z":1,"a":[0.1,1e+21,-7,null],"__proto__":{"x":1},"half":"\\ud83d","html":"</script>\\u0000"}';
    const result = `{"content":[{"type":"text","text":"No"}],"isError":true,"structuredContent":${structured},"_meta":{"k":1},"extra":2}`;
    const inspector = await open({ simulation: null });
    await inspector.element.evaluate((node, json) => void (node.oncalltool = () => JSON.parse(json)), result);

    expect((await inspector.run()).status).toBe('rendered');
    const arrived = await inspector.inView(() =>
      JSON.stringify(window.wire.find(({ method }) => method?.endsWith('tool-result')).params),
    );
    expect(arrived).toBe(result);
    expect(await inspector.lifecycle()).toEqual(['toolinput', 'toolresult']);
  });

  test('Cancel aborts the callback and tells the view', async ({ open, page }) => {
    const inspector = await open({ simulation: null });
    await holdCalls(inspector);
    await startRun(inspector);
    await expect.poll(() => inspector.lifecycle()).toEqual(['toolinput']);

    await press(inspector, 'Cancel');
    await page.evaluate((result) => window.pending[0].resolve(result), textResult('Too late'));
    await inspector.settled();

    expect(await page.evaluate(() => window.pending[0].signal.aborted)).toBe(true);
    expect(await inspector.lifecycle()).toEqual(['toolinput', 'toolcancelled']);
  });
});

test('a failed call ends in tool-cancelled, with its cause', async ({ open }) => {
  const inspector = await open({ simulation: null, oncalltool: () => Promise.reject(new Error('socket hang up')) });

  expect((await inspector.run()).status).toBe('failed');
  expect(await inspector.heard('toolcancelled')).toEqual([{ reason: expect.stringContaining('socket hang up') }]);
});

test('the policy is no header, yet it binds before the first script and for good', async ({
  render,
  outsider,
  page,
}) => {
  const headers = [];
  page.on('response', (response) => headers.push(response.headers()['content-security-policy']));
  const attempt = `fetch('${outsider.origin}/reached').then(() => 'sent', () => 'blocked')`;
  const loosen = `<meta http-equiv="Content-Security-Policy" content="default-src * 'unsafe-inline'">`;
  const inspector = await render({ html: `${loosen}<script>window.first = ${attempt}</script>${rawView()}` });

  await inspector.inView(() => document.querySelectorAll('meta').forEach((meta) => meta.remove()));

  expect(await inspector.inView(`() => Promise.all([window.first, ${attempt}])`)).toEqual(['blocked', 'blocked']);
  expect(new Set(headers)).toEqual(new Set([undefined]));
  await page.evaluate((url) => fetch(url), `${outsider.origin}/control`);
  expect(outsider.paths()).toEqual(['/control']);
});
