// Origins that a spare proxy loads ahead: a view starts in one just as it would in a new frame.

import { expect, finding, inEachMode, plainTool, rawView, test, textResult, viewMimeType } from './support.js';

/** Tools `0` to `count - 1`, each with a view of its own, whose `_meta.ui` is `uis[index]`. */
function gallery(count, uis = {}, script = '') {
  const indexes = [...Array(count).keys()];
  const uri = (index) => `ui://test/${index}`;
  return {
    name: 'Gallery',
    tools: indexes.map((index) => ({
      tool: plainTool(String(index), { _meta: { ui: { resourceUri: uri(index) } } }),
      simulations: [{ name: 'only', toolResult: textResult('Shown.') }],
    })),
    resources: indexes.map((index) => ({
      uri: uri(index),
      mimeType: viewMimeType,
      text: rawView({ body: `<p>View ${index}</p>`, script }),
      _meta: { ui: uis[index] ?? {} },
    })),
  };
}

const viewHosts = (sandbox) =>
  sandbox.requests.map(({ headers }) => headers.host).filter((host) => /^mcpview/.test(host));

/** Waits until a spare proxy holds `count` frames, each of which has loaded and asked for its HTML. */
async function untilPrepared(page, count) {
  const isWaiting = (frame) => frame.evaluate(() => location.pathname === '/' && onmessage !== null).catch(() => false);
  await expect
    .poll(async () => (await Promise.all(waitingFrames(page).map(isWaiting))).filter(Boolean).length)
    .toBe(count);
}

const waitingFrames = (page) => page.frames().filter((frame) => frame.url().includes('//mcpview-'));

/** Shows a tool. Says where its view runs, and whether it has a frame that was there before it was chosen. */
async function show(inspector, page, tool) {
  const earlier = page.frames();
  await inspector.set({ tool: String(tool) });
  const { status, findings } = await inspector.settled();
  expect([status, findings.filter(({ code }) => code !== 'not-portable')]).toEqual(['rendered', []]);
  await expect(inspector.view.getByText(`View ${tool}`)).toBeVisible();
  const frame = await (await inspector.view.owner().elementHandle()).contentFrame();
  return { origin: await inspector.inView(() => origin), wasPrepared: earlier.includes(frame) };
}

test('a view has the same origin and storage, whether or not its frame was prepared', async ({ render, page }) => {
  const inspector = await render(gallery(8));
  await untilPrepared(page, 4);
  const unprepared = await show(inspector, page, 6);
  expect(unprepared.wasPrepared).toBe(false);
  await inspector.inView(() => localStorage.setItem('draft', 'kept'));

  await untilPrepared(page, 4);
  const next = await show(inspector, page, 7);
  expect([next.wasPrepared, next.origin === unprepared.origin]).toEqual([true, false]);
  expect(await inspector.inView(() => localStorage.getItem('draft'))).toBeNull();

  await untilPrepared(page, 4);
  expect(await show(inspector, page, 6)).toEqual({ origin: unprepared.origin, wasPrepared: true });
  expect(await inspector.inView(() => localStorage.getItem('draft'))).toBe('kept');
});

test('a view in a prepared frame is under its policy', async ({ render, page, declared, outsider }) => {
  const inspector = await render(gallery(2, { 1: { csp: { connectDomains: [declared.origin] } } }));
  await untilPrepared(page, 2);
  expect((await show(inspector, page, 1)).wasPrepared).toBe(true);
  await inspector.inView(
    (urls) => Promise.allSettled(urls.map((url) => fetch(url))),
    [outsider.origin, declared.origin],
  );
  expect([declared.paths(), outsider.paths()]).toEqual([['/'], []]);

  await inspector.inView((url) => void (location.href = url), outsider.origin);
  await finding(inspector, 'view-navigated');
  expect(outsider.paths()).toEqual([]);
});

test('a view cannot reach the frame that waits at its own origin, where there is no policy yet', async ({
  render,
  page,
}) => {
  // It looks from its first script, while the frames that it did not take are still in its own proxy.
  const search = () => {
    const proxyOrigin = window.name;
    const below = (root) => [root, ...Array.from({ length: root.length }, (_, index) => below(root[index])).flat()];
    const byName = (root) => {
      try {
        return root[proxyOrigin];
      } catch {
        return undefined;
      }
    };
    window.name = 'renamed';
    window.search = () => {
      const known = [top, parent.window].flatMap(below);
      const found = [...known, ...known.map(byName), open('', proxyOrigin)];
      return found.filter((other) => other && ![window, top, parent.window].includes(other)).length;
    };
    window.foundAtFirst = window.search();
  };
  const inspector = await render(gallery(2, {}, search));
  await untilPrepared(page, 2);
  expect(await inspector.inView(() => [window.foundAtFirst, window.search()])).toEqual([0, 0]);
  await inspector.set({ tool: '1' });
  await expect(inspector.view.getByText('View 1')).toBeVisible();
  await untilPrepared(page, 2);
  expect(await inspector.inView(() => [window.foundAtFirst, window.search()])).toEqual([0, 0]);

  // The search does find a frame that is within reach.
  await page.evaluate(() => void document.body.append(document.createElement('iframe')));
  await expect.poll(() => inspector.inView(() => window.search())).toBe(1);
});

test('a view that declares permissions gets a new frame, and has them', async ({ render, page }) => {
  const app = gallery(2, { 1: { permissions: { geolocation: {} } } });
  const inspector = await render(app, { attributes: { host: 'spec' } });
  await untilPrepared(page, 2);
  await inspector.set({ tool: '1' });
  await expect(inspector.view.getByText('View 1')).toBeVisible();
  expect(await inspector.inView(() => document.featurePolicy.allowsFeature('geolocation'))).toBe(true);
});

test('an origin that failed to load ahead is tried again when its view is wanted', async ({
  render,
  page,
  sandbox,
}) => {
  const proxyPage = sandbox.routes['/sandbox-proxy.html'];
  sandbox.routes['/sandbox-proxy.html'] = ({ headers }, response) => {
    const isServed = headers.host.startsWith('proxy.') || headers.host === viewHosts(sandbox)[0];
    response.writeHead(isServed ? 200 : 503, { 'content-type': 'text/html' }).end(isServed ? proxyPage : 'Down');
  };
  const inspector = await render(gallery(3));
  // They load in turn, so the second has failed by the time that the third is asked for.
  await expect.poll(() => new Set(viewHosts(sandbox)).size).toBe(3);
  sandbox.routes['/sandbox-proxy.html'] = proxyPage;
  expect((await show(inspector, page, 1)).wasPrepared).toBe(false);
});

test('a view that stays leaves one spare and its frames, and the element leaves none', async ({ render, page }) => {
  const inspector = await render(gallery(8));
  for (const tool of [1, 5, 2]) await show(inspector, page, tool);
  await untilPrepared(page, 4);
  // The page, a proxy with its view, and the spare with four.
  await expect.poll(() => page.frames().length).toBe(8);
  await inspector.element.evaluate((node) => node.remove());
  await expect.poll(() => page.frames().length).toBe(1);
});

test('a spare that no view can take drops the origins that are no longer likely', async ({ render, page }) => {
  const withCamera = Array(12).fill({ permissions: { camera: {} } });
  const inspector = await render(gallery(12, withCamera), { attributes: { host: 'spec' } });
  await untilPrepared(page, 4);
  const first = waitingFrames(page);
  for (const tool of [5, 9]) await show(inspector, page, tool);
  await expect.poll(() => first.filter((frame) => !frame.isDetached())).toHaveLength(0);
  await untilPrepared(page, 4);
});

/** Shows one view after another, since a size that comes late does so only at times. */
async function expectWidthsFromTheStart(render, page) {
  const measure = () => (window.firstWidths = [innerWidth, document.documentElement.clientWidth]);
  const inspector = await render(gallery(2, {}, measure));
  const frameWidth = () => inspector.element.locator('iframe').evaluate((frame) => frame.clientWidth);
  const historyLength = () => page.evaluate(() => history.length);
  const [expected, entries] = [await frameWidth(), await historyLength()];
  for (let turn = 0; turn < 8; turn++) {
    if (turn > 0) await show(inspector, page, turn % 2);
    const { width, maxWidth } = (await inspector.inView(() => window.ready)).hostContext.containerDimensions;
    const firstWidths = await inspector.inView(() => window.firstWidths);
    expect([width ?? maxWidth, ...firstWidths]).toEqual([expected, expected, expected]);
  }
  // A frame is blank until it is laid out, and that page must not enter the history.
  expect(await historyLength()).toBe(entries);

  await inspector.element.evaluate((node) => (node.style.width = '400px'));
  expect(await frameWidth()).toBeLessThan(400);
  await expect.poll(() => inspector.inView(() => innerWidth)).toBe(await frameWidth());
}

inEachMode(() => {
  test('a view knows its width from the start, and follows the element after @firefox', ({ render, page }) =>
    expectWidthsFromTheStart(render, page));
});

test('a view knows its width though its origin has a process of its own', async ({ render, page, sandbox }) => {
  const path = '/sandbox-proxy.html';
  sandbox.routes[path] = { body: sandbox.routes[path], headers: { 'origin-agent-cluster': '?1' } };
  await expectWidthsFromTheStart(render, page);
});
