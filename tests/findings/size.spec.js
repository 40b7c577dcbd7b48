// Size and display modes, with views on the official SDK, whose own measuring is what real apps use.
/* global app */

import { appWith, expect, rawView, sdkView, test } from '../support/index.js';
import { expectCases, expectFindings } from './cases.js';

const styled = (css, body = '<p>Text</p>', options) =>
  appWith(sdkView({ body: `<style>${css}</style>${body}`, ...options }));
const heightOf = ({ inView }) => inView(() => innerHeight);
const isTall = (height) => (inspector) => expect.poll(() => heightOf(inspector)).toBe(height);
const tall = '<div style="height: 900px; background: teal"></div>';

test('a height that follows the frame is stopped', async ({ mount }) => {
  const loop = (app) => ({
    app,
    act: ({ codes }) => expect.poll(codes, { timeout: 45_000 }).toContain('size-loop'),
    finds: { 'size-loop': 'The loop was stopped' },
    check: (inspector) => expect.poll(() => heightOf(inspector)).toBeLessThan(1000),
  });
  const withSlack = (debounce) =>
    appWith(
      rawView({
        script: `onresize = () => setTimeout(() =>
          notify('ui/notifications/size-changed', { height: document.documentElement.scrollHeight + 20 }), ${debounce})`,
      }),
    );
  await expectCases(mount, {
    'vh and a margin': loop(styled('body { min-height: 100vh }')),
    'vh and padding': loop(styled('body { margin: 0 } main { height: 100dvh; padding: 24px }', '<main>Text</main>')),
    'a header over vh': loop(styled('* { margin: 0 } main { height: 100vh }', '<h1>Title</h1><main>Text</main>')),
    'scrollHeight plus slack': loop(withSlack(0)),
    'the same, debounced': loop(withSlack(300)),
  });
});

test('real growth is left alone', async ({ mount }) => {
  const box = '<div id="box" style="height: 40px; background: teal"></div>';
  const growing = (script) => ({ app: styled('body { margin: 0 }', box, { script }), act: isTall(640) });
  await expectCases(mount, {
    'a transition': growing(
      `app.ontoolresult = () => box.animate({ height: ['40px', '640px'] }, { duration: 1500, fill: 'forwards' })`,
    ),
    'rows that stream in': growing(`app.ontoolresult = async () => {
      for (let height = 60; height <= 640; height += 20) {
        await new Promise((resolve) => setTimeout(resolve, 60));
        box.style.height = height + 'px';
      }
    }`),
    'vh with no overhang': { app: styled('body { margin: 0; min-height: 100vh }', '<div>Text</div>') },
  });
});

test('a view that fills its frame, and so cannot grow, is named', async ({ mount }) => {
  const chain = 'html, body, #map { height: 100%; margin: 0 }';
  const finds = { 'size-collapsed': 'its content fills the frame' };
  await expectCases(mount, {
    'a map': { app: styled(chain, '<div id="map" style="background: teal"></div>'), finds },
    'a canvas after a spinner': {
      app: styled(`${chain} #map { position: relative }`, '<div id="map">Loading…</div>', {
        script: `app.ontoolresult = () => (map.innerHTML = '<canvas style="position: absolute; width: 100%; height: 100%">')`,
      }),
      finds,
    },
    'a scrolling layout': {
      app: styled('body { margin: 0 } main { height: 100vh; overflow: auto }', `<main>${tall}</main>`),
      finds,
    },
    'a short card in a 100% chain': { app: styled(chain, '<div id="map">It is 7 °C.</div>') },
    'a map with a height': { app: styled('#map { height: 400px; background: teal }', '<div id="map"></div>') },
  });
});

test('content that is cut off is named, with its height', async ({ mount }) => {
  const reporting = (height) =>
    appWith(
      rawView({
        body: tall,
        script: `ready.then(() => notify('ui/notifications/size-changed', { height: ${height} }))`,
      }),
    );
  await expectCases(mount, {
    'autoResize is off': {
      app: styled('body { margin: 0 }', tall, { options: { autoResize: false } }),
      finds: { 'size-unreported': 'The content is 900 px tall' },
      check: async (inspector) => {
        expect(await heightOf(inspector)).toBeLessThan(400);
        await inspector.inView(() => app.sendSizeChanged({ height: 900 }));
        await expectFindings(inspector);
      },
    },
    'it reported before it drew': {
      app: appWith(
        rawView({ script: `handlers['ui/notifications/tool-result'] = () => { document.body.innerHTML = '${tall}' }` }),
      ),
      finds: { 'size-clipped': '916 px' },
    },
    'positioned content': {
      app: styled('div { position: absolute; top: 0; width: 100px }', `<p>Text</p>${tall}`),
      finds: { 'size-clipped': 'positioned absolutely' },
    },
    'a height of zero': { app: reporting(0), finds: { 'size-clipped': 'reported 0 px' } },
    "past the host's cap": { app: reporting(916), attributes: { host: 'vscode' }, finds: { 'size-capped': '720 px' } },
    'short, with no report': { app: styled('', undefined, { options: { autoResize: false } }) },
    'a list that scrolls on purpose': { app: styled('main { height: 300px; overflow: auto }', `<main>${tall}</main>`) },
  });
});

test('a view that has its result and shows nothing is named', async ({ mount }) => {
  const finds = { 'nothing-painted': 'shows nothing' };
  const root = '<div id="root"></div>';
  await expectCases(mount, {
    'it reads the wrong field': {
      app: styled('', root, { script: `app.ontoolresult = (result) => (root.textContent = result.data ?? '')` }),
      finds,
    },
    'it never reveals itself': { app: styled('body { background: #eee } p { opacity: 0 }'), finds },
    'it throws in its handler': {
      app: styled('', root, { script: `app.ontoolresult = (result) => (root.textContent = result.data.degrees)` }),
      finds: { ...finds, 'uncaught-error': "reading 'degrees'" },
    },
    'it draws a moment later': {
      app: styled('', root, { script: `app.ontoolresult = () => setTimeout(() => (root.textContent = 'Done'), 1500)` }),
      act: ({ view }) => expect(view.getByText('Done')).toBeVisible(),
    },
    'it fades in': { app: styled('p { animation: appear 1s 1s both } @keyframes appear { from { opacity: 0 } }') },
    'it draws in a closed shadow root': {
      app: styled('', root, { script: `root.attachShadow({ mode: 'closed' }).innerHTML = '<p>Text</p>'` }),
    },
    'it draws with generated content': { app: styled('#root::before { content: "Text" }', root) },
  });
});

test('a view keeps its state through every mode, and gets its inline height back', async ({ mount }) => {
  const counter = '<button onclick="this.textContent++">0</button>';
  const css = 'body { margin: 0; height: 240px } .fullscreen body { height: 100vh }';
  const script = () =>
    (app.onhostcontextchanged = ({ displayMode }) => displayMode && (document.documentElement.className = displayMode));
  const inspector = await mount({ app: styled(css, counter, { script }), attributes: { host: 'spec' } });
  let clicks = 0;
  for (const mode of ['fullscreen', 'pip', 'inline', 'fullscreen', 'inline']) {
    await inspector.view.getByRole('button').click();
    await inspector.set({ displayMode: mode, theme: clicks % 2 ? 'light' : 'auto' });
    await expect(inspector.view.locator('html')).toHaveClass(mode);
    await expect(inspector.view.getByRole('button')).toHaveText(String(++clicks));
  }
  await isTall(240)(inspector);
  await expectFindings(inspector);
});

test("a phone's insets are sent to the view and drawn over it", async ({ mount }) => {
  const attributes = { device: 'iphone-15', 'display-mode': 'fullscreen', host: 'spec' };
  const inspector = await mount({
    app: styled('button { position: fixed; bottom: 0 }', '<button>Pay</button>'),
    attributes,
  });
  await expectFindings(inspector);
  const { bottom } = await inspector.inView(() => app.getHostContext().safeAreaInsets);
  expect(bottom).toBeGreaterThan(0);
  await expect(inspector.element.locator('[part=safe-area]')).toHaveCSS('border-bottom-width', `${bottom}px`);
});

test('a view with no dark scheme is told why it is white in a dark host', async ({ mount, page }) => {
  await page.emulateMedia({ colorScheme: 'dark' });
  await expectCases(mount, {
    'no scheme': { app: styled(''), finds: { 'white-backdrop': 'color-scheme: light dark' } },
    'the fix': { app: styled(':root { color-scheme: light dark }') },
    'a background of its own': { app: styled('body { background: ivory }') },
  });
});
