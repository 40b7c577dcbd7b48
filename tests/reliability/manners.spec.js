// What the element leaves alone on the page, and what it leaves behind: nothing.
/* global request */

import { expectFindings } from '../findings/cases.js';
import { appWith, expect, rawView, test, textResult } from '../support/index.js';

test.use({ ownProcesses: true });

const app = appWith(rawView());

test('100 mounts leave no listeners, nodes, frames, styles or wasm memory', async ({ page, site, sandbox }) => {
  test.slow();
  await page.addInitScript(() => {
    window.memories = [];
    const { get } = Object.getOwnPropertyDescriptor(WebAssembly.Instance.prototype, 'exports');
    Object.defineProperty(WebAssembly.Instance.prototype, 'exports', {
      get() {
        window.memories.push(get.call(this).memory);
        return get.call(this);
      },
    });
  });
  await page.goto(site.origin);
  const devtools = await page.context().newCDPSession(page);
  const cycle = (times) =>
    page.evaluate(
      async ({ times, app, sandboxUrl }) => {
        for (let round = 0; round < times; round++) {
          const node = Object.assign(document.createElement('mcp-inspector'), { app, sandboxUrl });
          const reached = (wanted) =>
            new Promise((resolve) =>
              node.addEventListener('statechange', ({ detail }) => detail.status === wanted && resolve()),
            );
          // Removal comes at each point of a mount: in the same tick, while loading, and once rendered.
          const moment = [() => {}, () => reached('pending'), () => reached('rendered')][round % 3]();
          document.body.append(node);
          await moment;
          node.remove();
        }
        await new Promise((resolve) => setTimeout(resolve));
      },
      { times, app, sandboxUrl: sandbox.urls['shared-origin'] },
    );
  const census = async () => {
    await devtools.send('HeapProfiler.collectGarbage');
    return {
      ...(await devtools.send('Memory.getDOMCounters')),
      frames: page.frames().length,
      ...(await page.evaluate(() => ({
        sheets: document.styleSheets.length + document.adoptedStyleSheets.length,
        wasmBytes: window.memories.at(-1).buffer.byteLength,
      }))),
    };
  };
  await cycle(6);
  await census();
  const before = await census();
  await cycle(100);
  // Removals that overlap can cost the wasm's allocator one more page.
  const most = { ...before, wasmBytes: before.wasmBytes + 2 ** 16 };
  const growth = async () => Object.entries(await census()).filter(([name, count]) => count > most[name]);
  await expect.poll(growth, { message: JSON.stringify(before) }).toEqual([]);
  expect(before).toMatchObject({ frames: 1, sheets: 1 });
});

test("the page's styles, globals, URL, storage, focus, scroll and console are left alone", async ({
  page,
  site,
  sandbox,
}) => {
  site.routes['/own.html'] = `<!doctype html><title>Page</title><link rel="icon" href="data:,">
    <input autofocus><p class="root view finding">Text</p><div style="height: 200vh"></div><main></main>`;
  await page.goto(`${site.origin}/own.html?query#fragment`);
  await page.getByRole('textbox').focus();
  const lines = [];
  page.on('console', (message) => lines.push(message.text()));
  page.on('pageerror', (error) => lines.push(error.message));
  const snapshot = () =>
    page.evaluate(() => ({
      globals: Object.getOwnPropertyNames(window).filter((name) => !name.startsWith('__playwright')),
      prototypes: [Object, Array, Promise, Element, EventTarget].map(
        ({ prototype }) => Reflect.ownKeys(prototype).length,
      ),
      markup: document.documentElement.outerHTML.replace(/<main>.*<\/main>/s, ''),
      sheets: document.adoptedStyleSheets.length,
      styles: ['html', 'body', 'p'].map((selector) => {
        const style = getComputedStyle(document.querySelector(selector));
        return ['color', 'font', 'margin', 'overflow', 'color-scheme'].map((name) => style.getPropertyValue(name));
      }),
      url: [location.href, history.length],
      stored: [localStorage.length, sessionStorage.length, document.cookie],
      focus: document.activeElement.localName,
      scroll: scrollY,
    }));
  const before = await snapshot();
  const status = await page.evaluate(
    async ({ app, sandboxUrl, result }) => {
      await import('/dist/cdn.js');
      const node = Object.assign(document.createElement('mcp-inspector'), {
        app,
        sandboxUrl,
        oncalltool: () => result,
      });
      node.style.height = '600px';
      document.querySelector('main').append(node);
      await node.settled();
      Object.assign(node, { theme: 'dark', host: 'chatgpt', displayMode: 'fullscreen' });
      await node.run();
      await node.send('Hello');
      const { status } = await node.run();
      return status;
    },
    {
      app: appWith(rawView({ script: `ready.then(() => request('ui/open-link', { url: 'https://example.com' }))` })),
      sandboxUrl: sandbox.urls['own-origin'],
      result: textResult('Done.'),
    },
  );
  expect(status).toBe('rendered');
  await expect(page.getByRole('alertdialog')).toBeVisible();
  expect(await snapshot()).toEqual(before);
  expect(lines).toEqual([]);
});

test("the page's own styles do not reach in, and fullscreen stays in the box", async ({ mount, page }) => {
  const box = { x: 100, y: 50, width: 700, height: 500 };
  const style = 'margin: 50px 100px; width: 700px; height: 500px';
  const inspector = await mount({ app, style, attributes: { chrome: 'conversation' } });
  await expectFindings(inspector);
  const looks = () =>
    inspector.element.getByText('Simulated').evaluate((node) => {
      const { font, color, letterSpacing, textTransform, textAlign, whiteSpace } = getComputedStyle(node);
      return { font, color, letterSpacing, textTransform, textAlign, whiteSpace };
    });
  const before = await looks();
  await page.addStyleTag({
    content: `html { font-size: 62.5% } div, span, iframe { display: none }
      body { font: italic 30px/3 serif; color: red; letter-spacing: 4px; text-transform: uppercase; text-align: center }`,
  });
  expect(await looks()).toEqual(before);
  await inspector.inView(() => request('ui/request-display-mode', { mode: 'fullscreen' }));
  await expect.poll(() => inspector.element.locator('[part=view]').boundingBox()).toEqual(box);
});
