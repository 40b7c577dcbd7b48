// A large result reaches its view in parts, and is still exactly what JSON.stringify would have given.
/* global request */

import { expectFindings } from '../findings/cases.js';
import { appWith, expect, rawView, test } from '../support/index.js';

/** Runs in the page. Each makes a result of a megabyte or more. */
function defineResults() {
  const rows = (count = 20_000) => Array.from({ length: count }, (_, id) => ({ id, name: `Customer ${id}`.repeat(4) }));
  const around = (structuredContent) => ({ content: [{ type: 'text', text: 'Done' }], structuredContent, last: 1 });
  const withItem = (item) => around({ rows: rows().with(15_000, item) });
  const odd = ['\ud83d', '\ude00', '"]},[', '$&', undefined, NaN, -0, 5e-324, new Date(0), () => {}, [[]], null];
  const holes = rows();
  delete holes[9000];
  const loop = {};
  loop.loop = loop;
  window.results = {
    rows: () => around({ before: [1], rows: rows(), after: { '': '$`' } }),
    odd: () => around({ rows: rows().flatMap((row, index) => [row, odd[index % odd.length]]) }),
    holes: () => around({ rows: holes }),
    prototypeKey: () => around(JSON.parse(`{"z":1,"__proto__":{"__proto__":${JSON.stringify(rows())},"2":0},"a":1}`)),
    growing: () => around({ rows: Array.from({ length: 100 }, (_, index) => 'x'.repeat(7000 + index * index * 10)) }),
    content: () => ({ content: rows().map(({ name }) => ({ type: 'text', text: name })) }),
    twice: (shared = rows()) => around({ first: shared, second: shared }),
    hidden: () => around({ rows: rows(), toJSON: () => ({ rows: ['shown instead'] }) }),
    bigInt: () => withItem(1n),
    cycle: () => withItem(loop),
    notResult: () => ({ rows: rows() }),
    huge: () => withItem('x'.repeat(33_000_000)),
  };
}

async function mountCaller(mount, page, options) {
  const inspector = await mount({ app: appWith(rawView()), ...options });
  await inspector.settled();
  await page.evaluate(defineResults);
  await inspector.element.evaluate((node) => {
    node.oncalltool = (params) => window.results[params.arguments.name]();
    const { postMessage } = MessagePort.prototype;
    window.parts = 0;
    MessagePort.prototype.postMessage = function (...message) {
      if (message[0]?.items) window.parts++;
      postMessage.apply(this, message);
    };
  });
  /** Makes the calls together, and gives each one's result or error as text. */
  const ask = (...names) =>
    inspector.inView(async (names) => {
      const replies = names.map((name) => request('tools/call', { name: 'show', arguments: { name } }));
      return (await Promise.all(replies)).map(({ result, error }) => JSON.stringify(result ?? error));
    }, names);
  const textOf = (name) => page.evaluate((name) => JSON.stringify(window.results[name]()), name);
  const takeParts = () => page.evaluate(() => [window.parts, (window.parts = 0)][0]);
  return { ...inspector, ask, textOf, takeParts };
}

/** A diff of two megabytes would bury the failure. */
const expectSameText = (name, actual, expected) => expect(actual === expected, `${name} is exact`).toBe(true);

test('every shape of result is exact, alone or among others @firefox', async ({ mount, page }) => {
  const caller = await mountCaller(mount, page);
  const names = ['rows', 'odd', 'holes', 'prototypeKey', 'growing', 'content', 'twice', 'hidden'];
  const expected = await Promise.all(names.map(caller.textOf));
  for (const [index, name] of names.entries()) {
    expectSameText(name, ...(await caller.ask(name)), expected[index]);
    expect((await caller.takeParts()) > 2, `${name} came in parts`).toBe(name !== 'hidden');
  }
  for (const [index, text] of (await caller.ask(...names)).entries()) {
    expectSameText(names[index], text, expected[index]);
  }
  await expectFindings(caller);
});

test('no part of a result that the host refuses enters the view, and the next is whole', async ({ mount, page }) => {
  const caller = await mountCaller(mount, page);
  const causes = { bigInt: 'plain JSON', cycle: 'plain JSON', huge: 'limit of 32 MB', notResult: 'did not return' };
  for (const [name, cause] of Object.entries(causes)) {
    await caller.takeParts();
    expect(await caller.ask(name)).toEqual([expect.stringContaining(cause)]);
    expect(await caller.takeParts()).toBe(0);
    expectSameText('rows', ...(await caller.ask('rows')), await caller.textOf('rows'));
  }
  expect([...new Set(await caller.codes())].sort()).toEqual(['callback-result-invalid', 'limit-exceeded']);
});

test('the trace holds the whole result', async ({ mount, page }) => {
  const caller = await mountCaller(mount, page);
  await caller.ask('odd');
  await page.getByRole('tab', { name: 'Trace' }).click();
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', { name: 'Export' }).click(),
  ]);
  const lines = Buffer.concat(await (await download.createReadStream()).toArray()).toString();
  // Once from the embedder, and once to the view.
  expect(lines.split(await caller.textOf('odd'))).toHaveLength(3);
});

test('what a switch strips never enters the view', async ({ mount, page }) => {
  const caller = await mountCaller(mount, page, { attributes: { switches: 'strip-structured-content' } });
  expect(await caller.ask('rows')).toEqual(['{"content":[{"type":"text","text":"Done"}],"last":1}']);
  expect(await caller.takeParts()).toBe(0);
});
