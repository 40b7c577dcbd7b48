// The commands against servers that others wrote, over both transports and in old and new revisions of MCP.

import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { binary, python } from '../support/programs.js';
import { checkOnce, expect, mcpApps, official, resultView, serverFile, test } from './fixtures.js';

function expectRendered({ code, cases, findings }) {
  expect(findings.filter(({ severity }) => severity === 'error')).toEqual([]);
  expect(cases).toMatchObject([{ result: 'live', renders: [{ status: 'rendered' }] }]);
  expect(code).toBe(0);
}

for (const [name, tool] of [
  ['basic-vanillajs', 'get-time'],
  ['budget-allocator', 'get-budget-data'],
  ['cohort-heatmap', 'get-cohort-data'],
]) {
  test(`the official ${name} server passes over stdio`, async () => {
    expectRendered(await checkOnce('--call', tool, '--', 'node', official(name), '--stdio'));
  });

  test(`the official ${name} server passes over HTTP`, async ({ start }) => {
    const server = await start('node', ['--import', pathToFileURL(serverFile('on-loopback.js')).href, official(name)]);
    expectRendered(await checkOnce('--call', tool, server.match));
  });
}

test('a snapshot of an official server renders with no server', async ({ mount }, testInfo) => {
  const file = testInfo.outputPath('app.json');
  const server = ['--', 'node', official('basic-react'), '--stdio'];
  expect((await mcpApps(['snapshot', '-o', file, '--call', 'get-time', ...server])).code).toBe(0);
  const text = readFileSync(file, 'utf8');
  expect(text).not.toContain('<');

  const inspector = await mount({ attributes: { app: text } });
  expect((await inspector.settled()).status).toBe('rendered');
  const time = JSON.parse(text).tools[0].simulations[0].toolResult.content[0].text;
  await expect(inspector.view.getByText(time)).toBeVisible();
});

test('Sales Explorer passes with no warning', async () => {
  expectRendered(await checkOnce('--deny-warnings', '--', binary('demo-server'), '--stdio'));
});

for (const transport of ['stdio', 'http']) {
  for (const [revision, options] of [
    ['2026-07-28', []],
    ['2025-06-18', ['--protocol', '2025-06-18']],
  ]) {
    test(`a Python server sees the extension over ${transport} in ${revision}`, async ({ start, inspect, page }) => {
      const env = { ...process.env, VIEW_HTML: resultView() };
      const args = [serverFile('clock.py'), transport];
      const target = transport === 'stdio' ? ['--', python, ...args] : [(await start(python, args, { env })).match];
      const inspector = await inspect([...options, ...target], { env, query: 'autoRun=true' });

      await inspector.shown();
      await expect(inspector.view.getByText('Noon, with a view')).toBeVisible();
      await expect(page.locator('#about')).toHaveText(`MCP ${revision}`);
      await expect(page.locator('#findings')).not.toContainText(/answer-|stdout-noise/);
    });
  }
}
