// Conformance: view state.

import { expect, rawView, test, textResult } from './support.js';

const save = async (inspector, state) => {
  const reply = await inspector.inView((state) => window.request('ui/set-view-state', { state }), state);
  return reply.error?.code ?? reply.result;
};

test('saves apply in order, survive a page reload, and reach neither model nor server', async ({ render, page }) => {
  const options = { onchat: () => ({}), oncalltool: () => textResult('Done'), onrequest: () => ({}) };
  const stateAfterReload = async () => {
    await page.reload();
    const inspector = await render(options);
    return [(await inspector.app('getHostContext')).viewState, inspector];
  };
  const first = await render(options);

  await first.inView(() => Promise.all([1, 2, 3].map((step) => window.app.setViewState({ [`private${step}`]: step }))));
  await first.app('callServerTool', { name: 'show' });
  await first.call('send', 'What do you see?');
  expect(JSON.stringify([first.chats, first.calls, first.requests, await first.report()])).not.toContain('private');

  const [saved, second] = await stateAfterReload();
  expect(saved).toEqual({ private3: 3 });
  await second.app('setViewState', null);
  expect((await stateAfterReload())[0]).toBeNull();
});

test("a save in onteardown reaches the reloaded view, and not another element's", async ({ render }) => {
  const view = { script: () => (window.app.onteardown = () => window.app.setViewState({ draft: 'Dear' })) };
  const inspector = await render({ view });
  const stateOf = async ({ app }) => (await app('getHostContext')).viewState;

  await inspector.call('reload');
  await expect(inspector.element.locator('iframe')).toHaveCount(1);

  expect(await stateOf(inspector)).toEqual({ draft: 'Dear' });
  expect(await stateOf(await render({ view }))).toBeNull();
});

test('a save fails with -32602 past the limit in bytes, and -32603 if storage is full', async ({ render, page }) => {
  const inspector = await render({ html: rawView() });
  const fitting = 'é'.repeat((65_536 - '{"a":""}'.length) / 2);
  expect([await save(inspector, { a: fitting }), await save(inspector, { ab: fitting })]).toEqual([{}, -32602]);

  await save(inspector, null);
  await page.evaluate(() => {
    for (let size = 2 ** 22; size > 100; size /= 2) {
      try {
        sessionStorage.setItem(`filler ${size}`, 'x'.repeat(size));
      } catch {
        // A smaller piece may still fit.
      }
    }
  });

  expect(await save(inspector, { a: fitting })).toBe(-32603);
  expect(await inspector.codes()).toContain('view-state-not-stored');
});
