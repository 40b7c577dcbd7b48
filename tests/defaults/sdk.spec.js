// Fresh apps on the official SDK, and everything in the view runtime that leans on the wording of the SDK or of zod.
/* global app, zod */

import { appWith, expect, rawView, sdkView, test, textResult } from '../support/index.js';
import { sdks, tapPorts, useAppView } from './support.js';

const hosts = ['claude', 'spec', 'vscode', 'cursor', 'goose', 'chatgpt'];
const missingInChatGpt = expect.stringMatching(/styles\.variables\.--color-background-info$/);

for (const [name, packages] of Object.entries(sdks)) {
  const wantsEveryVariable = packages.zod === 'zod-newest';

  test(`useApp() on ${name} takes each host's handshake and change of theme`, async ({ mount, page }) => {
    const tap = await tapPorts(page);
    const inspector = await mount({ app: appWith(useAppView(packages)), attributes: { chrome: 'conversation' } });
    await inspector.settled();
    expect(await inspector.inView(() => zod.core.version.minor)).toBe(wantsEveryVariable ? 7 : 6);
    // A change of theme carries the same variables as a handshake in that theme.
    for (const host of hosts) {
      const [first, second] = host === 'claude' ? ['light', 'dark'] : ['dark', 'light'];
      await inspector.set({ host, theme: first });
      expect(await inspector.settled(), host).toMatchObject({ status: 'rendered', findings: [] });
      await expect(inspector.view.getByText(`${first}: It is 7 °C.`)).toBeVisible();
      if (host === 'chatgpt' && wantsEveryVariable) continue;
      await inspector.set({ theme: second });
      await expect(inspector.view.getByText(`${second}: It is 7 °C.`)).toBeVisible();
    }
    expect(await tap.reports('refused')).toEqual([]);
    // Zod probes for eval, and the SDK logs every message: neither is the app's doing.
    expect([...(await tap.reports('used')), ...(await tap.reports('console'))]).toEqual([]);
  });

  test(`what ${name} refuses is reported with its field, and not as the app's error`, async ({ mount, page }) => {
    const tap = await tapPorts(page);
    const inspector = await mount({ app: appWith(useAppView(packages)), oncalltool: () => new Promise(() => {}) });
    await inspector.settled();
    await tap.post({ method: 'ui/notifications/host-context-changed', params: { theme: 'sepia' } });
    await tap.post({ id: 'x', method: 'ui/resource-teardown', params: { _meta: 7 } });
    await inspector.inView(() => void app.callServerTool({ name: 'show' }));
    await expect.poll(() => inspector.calls).toHaveLength(1);
    const { id } = JSON.parse((await tap.items()).find((item) => item.includes?.('tools/call')));
    await tap.post({ id, result: { ...textResult('Done'), isError: null } });

    await expect
      .poll(() => tap.reports('refused'))
      .toMatchObject([
        { method: 'ui/notifications/host-context-changed', field: 'theme', detail: expect.stringMatching(/^Invalid/) },
        { method: 'ui/resource-teardown', field: '_meta' },
        { method: 'tools/call', field: 'isError', detail: expect.stringContaining('expected boolean') },
      ]);
    await inspector.settled();
    expect(await tap.reports('error')).toEqual([]);
  });

  if (!wantsEveryVariable) continue;

  test(`${name} refuses the variables that ChatGPT has in its light theme @firefox`, async ({ mount, page }) => {
    const tap = await tapPorts(page);
    const inspector = await mount({
      app: appWith(useAppView(packages)),
      attributes: { host: 'chatgpt', theme: 'light' },
    });
    await expect
      .poll(() => tap.reports('refused'))
      .toMatchObject([{ method: 'ui/initialize', field: missingInChatGpt }]);
    expect((await inspector.settled()).findings).toMatchObject([
      {
        code: 'sdk-refused',
        blame: 'host',
        message: expect.stringContaining('styles.variables'),
        fix: expect.stringContaining('zod'),
      },
    ]);
  });
}

for (const version of [1, 2]) {
  test(`a good answer and a server's own error are no refusal by SDK ${version}`, async ({ mount, page }) => {
    const tap = await tapPorts(page);
    const inspector = await mount({ app: appWith(sdkView({ version })) });
    await inspector.element.evaluate((node) => {
      node.oncalltool = ({ arguments: { fail } }) => {
        if (fail) throw Object.assign(new Error('Invalid params for tools/call: city: Required'), { code: -32602 });
        return { content: [], isError: true };
      };
    });
    await inspector.call('reload');
    const outcomes = await inspector.inView(async () => {
      const calls = [false, true].map((fail) => app.callServerTool({ name: 'show', arguments: { fail } }));
      const read = app.readServerResource({ uri: 'ui://test/view.html' });
      return (await Promise.allSettled([...calls, read])).map(({ status }) => status);
    });
    expect(outcomes).toEqual(['fulfilled', 'rejected', 'fulfilled']);
    await inspector.settled();
    expect(await tap.reports('refused')).toEqual([]);
  });

  test(`a handler's own error under SDK ${version} is the app's, even one of zod's`, async ({ mount, page }) => {
    const tap = await tapPorts(page);
    const script = () => (app.ontoolresult = () => window.sdk.McpUiThemeSchema.parse('sepia'));
    const inspector = await mount({ app: appWith(sdkView({ version, script })) });
    await inspector.settled();
    expect(await tap.reports('error')).toMatchObject([{ swallowed: true }]);
    expect(await tap.reports('refused')).toEqual([]);
  });
}

test("the app's own debug lines reach the console and the trace, whatever they say", async ({ mount, page }) => {
  const tap = await tapPorts(page);
  const logged = [];
  page.on('console', (line) => line.type() === 'debug' && logged.push(line.text()));
  const script = () => {
    console.debug('Sending message');
    console.debug('Parsed message', 'from Ada');
  };
  await (await mount({ app: appWith(rawView({ script })) })).settled();
  const lines = ['Sending message', 'Parsed message from Ada'];
  expect((await tap.reports('console')).map(({ text }) => text)).toEqual(lines);
  expect(logged).toEqual(lines);
});

test('errors take and keep their names as they do without the view runtime', async ({ mount }) => {
  const inspector = await mount({ app: appWith(rawView()) });
  await inspector.settled();
  const seen = await inspector.inView(() => {
    const named = Object.assign(new Error('a'), { name: 'Mine' });
    return [String(named), Object.keys(named), String(new Error('b')), String(new TypeError('c'))];
  });
  expect(seen).toEqual(['Mine: a', ['name'], 'Error: b', 'TypeError: c']);
});
