// Conformance: what a view asks of the person and the model. Links, messages, context, downloads and sampling.

import { downloaded, expect, press, prompt, test, text, withEachSdk } from './support.js';

const csv = { type: 'resource', resource: { uri: 'file:///q3.csv', mimeType: 'text/csv', text: 'Größe,2\n' } };
const question = { messages: [{ role: 'user', content: { type: 'text', text: 'Name this chart' } }], maxTokens: 20 };
const answer = { role: 'assistant', content: { type: 'text', text: 'From the test' }, model: 'stand-in' };

test('a link opens in a new tab once the person agrees, with no way back', async ({ render, serve, context }) => {
  const docs = await serve({ '/guide.html': '<title>Guide</title>' });
  const url = `${docs.origin}/guide.html`;
  const inspector = await render();

  const declined = inspector.app('openLink', { url });
  await press(inspector, 'Decline');
  expect(await declined).toEqual({ isError: true });
  expect(docs.paths()).toEqual([]);

  const opened = inspector.app('openLink', { url });
  await expect(prompt(inspector)).toContainText(url);
  const [tab] = await Promise.all([context.waitForEvent('page'), press(inspector, 'Open link')]);
  await expect(tab).toHaveTitle('Guide');
  expect(await tab.evaluate(() => [window.opener, document.referrer])).toEqual([null, '']);
  expect(await opened).toEqual({});
  expect(await inspector.events('openlink')).toEqual([{ url }, { url }]);
});

test('a link or a download that is unsafe, cancelled or declined goes nowhere', async ({ render, outsider }) => {
  const inspector = await render();

  await test.step('a link that could run code or mislead is refused, as the browser would parse it', async () => {
    const urls = [' javascript:alert(1)', 'java\tscript:alert(1)', 'data:text/html,hi', '/admin', 'https:admin'];

    for (const url of [...urls, 'https://bank.example@other.example/', 'https://\\bank.example@other.example']) {
      expect(await inspector.app('openLink', { url }), url).toEqual({ isError: true });
    }
    expect(await inspector.events('openlink')).toEqual([]);
  });

  await test.step('a download from the web shows its address before anything is fetched', async () => {
    const uri = `${outsider.origin}/report.pdf?rows=all`;

    const declined = inspector.app('downloadFile', { contents: [{ type: 'resource_link', uri, name: 'Report' }] });
    await expect(prompt(inspector)).toContainText(uri);
    await press(inspector, 'Decline');

    expect(await declined).toEqual({ isError: true });
    expect(outsider.paths()).toEqual([]);
  });

  await test.step('the page can cancel a link or a download before the person is asked', async () => {
    await inspector.element.evaluate((node) => {
      for (const type of ['openlink', 'download']) node.addEventListener(type, (event) => event.preventDefault());
    });

    expect(await inspector.app('openLink', { url: 'https://example.org/' })).toEqual({ isError: true });
    expect(await inspector.app('downloadFile', { contents: [csv] })).toEqual({ isError: true });
    expect(await inspector.events('download')).toContainEqual({ contents: [csv] });
  });
});

withEachSdk(() => {
  test('context and messages reach the model', async ({ render }) => {
    const inspector = await render({ onchat: () => ({}) });

    await test.step('the next turn has the last context and no earlier one', async () => {
      const last = { content: text('Showing March') };

      await inspector.app('updateModelContext', { content: text('Showing January'), structuredContent: { month: 1 } });
      expect(await inspector.app('updateModelContext', last)).toEqual({});
      expect(inspector.chats).toEqual([]);
      await inspector.call('send', 'Explain this');

      expect(inspector.chats[0].appContext).toEqual([{ tool: 'show', ...last }]);
      expect(JSON.stringify(inspector.chats)).not.toContain('January');
      expect((await inspector.events('modelcontext')).at(-1)).toEqual(last);
    });

    await test.step('a message joins the conversation with its role, and starts a turn', async () => {
      const message = { role: 'user', content: text('<b>More</b> about Oslo') };

      expect(await inspector.app('sendMessage', message)).toEqual({});

      await expect(inspector.element.locator('[part~=user-message]').last()).toHaveText('<b>More</b> about Oslo');
      await expect.poll(() => inspector.chats.slice(1).map(({ messages }) => messages.at(-1))).toEqual([message]);
      expect(await inspector.events('appmessage')).toEqual([message]);
    });
  });
});

test("a download is confirmed, and named by its URI's last segment made safe", async ({ render, page }) => {
  const inspector = await render({ onrequest: ({ params }) => ({ contents: [{ ...params, blob: 'AP8=' }] }) });
  const downloads = [];
  page.on('download', (download) => downloads.push(download));

  const declined = inspector.app('downloadFile', { contents: [csv] });
  await expect(prompt(inspector)).toContainText('q3.csv');
  await press(inspector, 'Decline');
  expect(await declined).toEqual({ isError: true });

  for (const [item, name, bytes] of [
    [{ ...csv, resource: { ...csv.resource, uri: 'file:///a/x%2F..%2Fq%203.csv?v=2' } }, 'x_.._q 3.csv', 'Größe,2\n'],
    [{ type: 'resource_link', uri: 'data://exports/raw.bin', name: 'other.exe' }, 'raw.bin', [0, 255]],
  ]) {
    const accepted = inspector.app('downloadFile', { contents: [item] });
    expect(await downloaded(page, () => press(inspector, 'Download'))).toEqual({ name, bytes: Buffer.from(bytes) });
    expect(await accepted).toEqual({});
  }
  expect(downloads).toHaveLength(2);
});

test('sampling needs approval each time, and is limited in cost and rate', async ({ render }) => {
  const inspector = await render({ onrequest: () => answer });
  const sample = (params) => inspector.app('createSamplingMessage', { ...question, ...params });

  const allowed = sample();
  await expect(prompt(inspector)).toContainText('Name this chart');
  expect(inspector.requests).toEqual([]);
  await press(inspector, 'Allow');
  expect(await allowed).toEqual(answer);

  const refusal = (words) => ({ error: { code: -32000, message: expect.stringContaining(words) } });
  expect(await sample({ maxTokens: 1_000_000 })).toEqual(refusal('limited'));
  const declined = sample();
  await press(inspector, 'Decline');
  expect(await declined).toEqual(refusal('declined'));

  const ninth = await inspector.inView((params) => {
    const asked = Array.from({ length: 9 }, () => window.app.createSamplingMessage(params).catch((e) => e.message));
    return asked.at(-1);
  }, question);
  expect(ninth).toContain('10 requests a minute');
  expect(inspector.requests).toEqual([{ method: 'sampling/createMessage', params: question }]);
});

test('sampling is not advertised for a client, which only reaches the server', async ({ open }) => {
  const inspector = await open({ simulation: null });
  await inspector.element.evaluate(async (node, { tools, resources }) => {
    const answers = {
      'tools/list': { tools: [tools[0].tool] },
      'resources/list': { resources: [] },
      'resources/read': { contents: resources },
      'tools/call': { content: [] },
    };
    node.client = {
      request: async ({ method }) => answers[method],
      getServerCapabilities: () => ({ tools: {}, resources: {} }),
      getServerVersion: () => ({ name: 'Weather' }),
    };
    await node.run();
  }, inspector.given);

  const capabilities = await inspector.app('getHostCapabilities');
  expect([capabilities.serverTools, capabilities.sampling]).toEqual([{ listChanged: true }, undefined]);
});
