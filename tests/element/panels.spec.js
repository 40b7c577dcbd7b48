// The trace and the model's view.

import fs from 'node:fs';
import { appWith, expect, plainTool, rawView, test, textResult } from '../support/index.js';

test.use({ viewport: { width: 1400, height: 900 } });

const entries = (page) => page.getByRole('listbox', { name: 'Trace entries' }).getByRole('option');
const openTab = (page, name) => page.getByRole('tab', { name }).click();

test('the trace pairs requests with replies, and filters, searches, copies and exports', async ({
  page,
  context,
  mount,
}) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  const inspector = await mount({ app: appWith(rawView()), oncalltool: () => textResult('A needle (in hay).') });
  await inspector.settled();
  await inspector.inView(async () => {
    await window.request('tools/call', { name: 'show', arguments: { page: 2 } });
    console.warn('line one\nline two');
  });
  await openTab(page, 'Trace');
  const filter = page.getByRole('combobox', { name: 'Filter the trace' });
  await filter.selectOption('Console');
  await expect(entries(page)).toHaveText([/line one/]);
  await filter.selectOption('All');
  await page.getByRole('searchbox').fill('NEEDLE (in');
  await expect(entries(page)).toHaveText([/↩ oncalltool show\d+ ms\d+ B/, /↩ tools\/call/]);
  await entries(page).last().click();
  await page.getByRole('button', { name: 'Request', exact: true }).click();
  await page.getByRole('button', { name: 'Copy the message' }).click();
  expect(JSON.parse(await page.evaluate(() => navigator.clipboard.readText())).params.arguments).toEqual({ page: 2 });

  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', { name: 'Export' }).click(),
  ]);
  const [header, ...lines] = fs
    .readFileSync(await download.path(), 'utf8')
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(header).toEqual({ format: 'mcp-inspector-trace', version: 1, dropped: 0 });
  const [request, reply] = lines.filter(({ label }) => label === 'tools/call');
  expect([request.pair, reply.pair]).toEqual([reply.sequence, request.sequence]);
  expect(reply.message.result).toEqual(textResult('A needle (in hay).'));
  expect(lines.find(({ lane }) => lane === 'console').message).toBe('line one\nline two');
});

test('a long trace draws only the rows in sight, follows its end, and is reached by keyboard', async ({
  page,
  mount,
}) => {
  const inspector = await mount({ app: appWith(rawView()) });
  await inspector.settled();
  await openTab(page, 'Trace');
  await inspector.inView(() => Array.from({ length: 5000 }, (_, index) => console.log(`line ${index}`)));
  await expect(entries(page).filter({ hasText: 'line 4999' })).toBeInViewport();
  expect(await entries(page).count()).toBeLessThan(100);
  await page.getByRole('listbox', { name: 'Trace entries' }).press('Home');
  await expect(entries(page).first()).toContainText('sandbox-proxy-ready');
  await page.keyboard.press('End');
  await expect(entries(page).last()).toHaveAttribute('aria-selected', 'true');
  await expect(entries(page).last()).toBeInViewport();
});

test('a finding leads to its message, whose long lists open a range at a time', async ({ page, mount }) => {
  const inspector = await mount({ app: appWith(rawView()) });
  await inspector.settled();
  await inspector.inView(() =>
    window.request('ui/open-link', { rows: Array.from({ length: 25_000 }, (_, row) => `row ${row}`) }),
  );
  await page
    .locator('[part=finding]', { hasText: 'params-invalid' })
    .getByRole('button', { name: 'Show in the trace' })
    .click();
  await expect(entries(page).and(page.locator('[aria-selected=true]'))).toContainText('ui/open-link');
  for (const name of [/^rows/, '20000 … 24999', '24900 … 24999']) await page.getByRole('button', { name }).click();
  await expect(page.getByText('"row 24999"')).toBeVisible();
  await expect(page.getByText('"row 0"')).toHaveCount(0);
});

test("the model's view follows the host, and says what is hidden", async ({ page, mount }) => {
  const toolResult = { ...textResult('Seven.', { degrees: 7 }), _meta: { secret: 1 } };
  const tools = [plainTool('refresh', { _meta: { ui: { visibility: ['app'] } } })];
  const inspector = await mount({ app: appWith(rawView(), { simulation: { toolResult }, tools }) });
  await inspector.settled();
  await openTab(page, 'Model');
  const rows = (title) =>
    page.getByRole('tabpanel').locator('.section', { hasText: title }).locator('.group > .summary');
  await expect(rows('receives under Claude')).toHaveText([/^Messages\d+ B/, /^Tools/, /^content of show/]);
  await expect(rows('Hidden from')).toHaveText([/^structuredContent/, /^_meta/, /^App-only tools/]);
  await inspector.set({ host: 'chatgpt' });
  await inspector.settled();
  await inspector.inView(() => window.request('ui/update-model-context', { structuredContent: { city: 'Tromsø' } }));
  await expect(rows('receives under ChatGPT')).toHaveText([
    /^App context/,
    /^Messages/,
    /^Tools/,
    /^content/,
    /^structuredContent/,
  ]);
  await expect(page.getByRole('tabpanel')).toContainText('Tromsø');
});

test('the panels do not wait for a first view that never starts', async ({ page, mount, sandbox }) => {
  sandbox.routes['/sandbox-proxy.html'] = () => {};
  const inspector = await mount({ app: appWith(rawView()) });
  await expect(page.getByRole('group', { name: 'Controls' }).getByText('The show tool.')).toBeVisible();
  expect((await inspector.report()).status).toBe('pending');
});

test('the trace keeps up with traffic that never pauses', async ({ page, mount }) => {
  const inspector = await mount({ app: appWith(rawView()) });
  await inspector.settled();
  await openTab(page, 'Trace');
  await inspector.inView(() => void setInterval(window.request, 5, 'ping'));
  await expect(entries(page).filter({ hasText: 'ping' }).first()).toBeVisible();
});
