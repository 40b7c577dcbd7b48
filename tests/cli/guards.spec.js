// Only the inspector's own page can use the local server, and nothing outlives the command.

import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { binary } from '../support/programs.js';
import { expect, loopbackOnly, resultView, test, textResult, viewUri } from './fixtures.js';

/** Runs in a page: sends one request through the socket, and resolves with the reply or with "refused". */
function sendThroughSocket([link, message]) {
  const socket = new WebSocket(link.replace('http', 'ws').replace('#', 'socket?'));
  socket.onopen = () => socket.send(JSON.stringify({ id: 1, ...message }));
  return new Promise((resolve) => {
    socket.onmessage = ({ data }) => JSON.parse(data).id && resolve(JSON.parse(data));
    socket.onerror = () => resolve('refused');
  });
}

const callShow = { method: 'tools/call', params: { name: 'show' } };

test('neither another page nor a view gets in, even with the token', async ({
  scriptedServer,
  simulations,
  inspect,
  site,
  page,
}) => {
  const server = scriptedServer();
  const folder = simulations({ q: { tool: 'show', toolResult: textResult('Hi') } });
  const inspector = await inspect([folder, ...server.command]);
  const link = inspector.program.match;
  await expect(inspector.view.getByText('Hi')).toBeVisible();
  // Declared, so that it is the server that refuses and not the view's CSP.
  const meta = { ui: { csp: { connectDomains: [new URL(link).origin.replace('http', 'ws')] } } };
  server.rewrite({ meta, views: { [viewUri]: resultView('Declared') } });
  await page.reload();
  await expect(inspector.view.getByRole('heading')).toHaveText('Declared');

  expect(await inspector.inView(sendThroughSocket, [link, callShow])).toBe('refused');
  expect(await inspector.codes()).not.toContain('csp-blocked');
  expect(await page.evaluate(sendThroughSocket, [link, callShow])).toHaveProperty('result');
  await page.goto(site.origin);
  expect(await page.evaluate(sendThroughSocket, [link, callShow])).toBe('refused');
  expect(server.called()).toEqual(['show']);
});

test('a page without the token shows nothing and runs nothing', async ({ scriptedServer, inspect, page }) => {
  const server = scriptedServer();
  const inspector = await inspect(server.command);
  await page.goto(`${new URL(inspector.program.match).origin}/?autoRun=true`);
  await expect(page.locator('#notice')).toContainText('Open the link that it printed');
  await expect(inspector.element).toBeHidden();
  expect(server.called()).toEqual([]);
});

test('an interrupted check leaves no browser profile behind', async ({ scriptedServer, start }) => {
  const { command } = scriptedServer({ results: { show: 'hang' } });
  const temporary = mkdtempSync(path.join(tmpdir(), 'check-'));
  const options = { ready: /Calling show/, env: { ...process.env, TMPDIR: temporary } };
  const program = await start(binary('mcp-apps'), ['check', loopbackOnly, ...command], options);
  const profiles = () => readdirSync(temporary).filter((name) => name.startsWith('mcp-apps-'));
  expect(profiles()).toHaveLength(1);

  await program.stop();
  expect(program.child.exitCode).toBe(130);
  expect(profiles()).toEqual([]);
  rmSync(temporary, { recursive: true });
});
