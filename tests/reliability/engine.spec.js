// When the wasm itself fails: a notice names the cause, and Restart brings the element back.
/* global request */

import { expectFindings } from '../findings/cases.js';
import { appWith, expect, rawView, test } from '../support/index.js';

const app = appWith(rawView());

/** Makes a built-in throw the next time that the wasm calls it. */
function breakOnce([owner, name]) {
  const target = owner.split('.').reduce((object, key) => object[key], window);
  const original = target[name];
  Error.stackTraceLimit = 4;
  target[name] = function (...parameters) {
    if (!new Error().stack.includes('wasm-function')) return original.apply(this, parameters);
    target[name] = original;
    throw new Error('Broken on purpose');
  };
}

const crashes = {
  'while it takes a property': [['Array.prototype', 'indexOf'], ({ set }) => set({ theme: 'dark' })],
  "while it reads a view's message": [
    ['Array.prototype', 'indexOf'],
    // `inView` would ask the wasm for a report first.
    ({ view }) => view.locator(':root').evaluate(() => void request('ping')),
  ],
  'while it draws': [
    ['Document.prototype', 'createTextNode'],
    ({ element }) => element.getByRole('tab', { name: 'Trace' }).click(),
  ],
};

for (const [moment, [builtIn, provoke]] of Object.entries(crashes)) {
  test(`a crash ${moment} shows a notice, and Restart works`, async ({ mount, page }) => {
    const inspectors = [await mount({ app, attributes: { host: 'spec' } }), await mount({ app })];
    for (const inspector of inspectors) await expectFindings(inspector);
    await page.evaluate(breakOnce, builtIn);
    await provoke(inspectors[0]);
    for (const inspector of inspectors) {
      await expect(inspector.element.locator('[part=notice]')).toContainText('a bug of its own');
      await expectFindings(inspector, { 'engine-crashed': 'Restart' }, 'failed');
      await expect(inspector.element.locator('iframe')).toHaveCount(0);
    }
    for (const inspector of inspectors) {
      await inspector.element.getByRole('button', { name: 'Restart' }).click();
      await expectFindings(inspector);
      await inspector.element.getByRole('tab', { name: 'Trace' }).click();
      await expect(inspector.element.getByRole('option', { name: 'ui/initialize' }).first()).toBeVisible();
    }
    expect((await inspectors[0].inView(() => window.ready)).hostInfo.name).toBe('mcp-inspector');
    // What the collector frees of the crashed instance must not be freed in the new one.
    await page.requestGC();
    await inspectors[0].call('reload');
    await expectFindings(inspectors[0]);
  });
}

const wasm = '/dist/mcp-inspector.wasm';
const loadFailures = {
  missing: [() => ({ status: 404 }), /404|status code/],
  "a single-page app's fallback": [
    () => ({ body: '<!doctype html>', headers: { 'content-type': 'text/html' } }),
    /MIME/,
  ],
  'cut short': [(body) => body.subarray(0, 1000), /WebAssembly|wasm/],
};

for (const [name, [spoil, cause]] of Object.entries(loadFailures)) {
  test(`a wasm file that is ${name} gives a notice, and Restart tries again`, async ({ mount, site }) => {
    const whole = site.routes[wasm];
    site.routes[wasm] = spoil(whole);
    const inspector = await mount({ app });
    await expectFindings(inspector, { 'engine-not-loaded': cause }, 'failed');
    await expect(inspector.element.getByRole('alert')).toContainText('application/wasm');
    site.routes[wasm] = whole;
    await inspector.element.getByRole('button', { name: 'Restart' }).click();
    await expectFindings(inspector);
  });
}

test('a script chunk that is missing gives a notice', async ({ mount, site }) => {
  for (const path of Object.keys(site.routes).filter((path) => /\/chunks\/engine/.test(path))) delete site.routes[path];
  const inspector = await mount({ app });
  await expectFindings(inspector, { 'engine-not-loaded': 'chunks/engine' }, 'failed');
  await expect(inspector.element.getByRole('alert')).toContainText('whole dist folder');
});
