// Signing in to a server that needs OAuth.

import { requireOAuth } from './servers/http.js';
import { basicScript, expect, test } from './fixtures.js';

async function signIn(page) {
  const opened = page.context().waitForEvent('page');
  await page.getByRole('link', { name: 'Sign in' }).click();
  const tab = await opened;
  await expect(tab.getByText('You can close this tab')).toBeVisible();
  await tab.close();
}

test('signing in, refreshing and signing in again work, and no token reaches the page', async ({
  serve,
  inspect,
  page,
}) => {
  const server = await serve();
  const oauth = requireOAuth(server, basicScript());
  const heard = [];
  page.on('websocket', (socket) => socket.on('framereceived', ({ payload }) => heard.push(payload)));
  const inspector = await inspect(['--poll', '0', '--single-connection', `${server.origin}/mcp`]);

  await signIn(page);
  await inspector.shown();
  expect((await inspector.run({})).status).toBe('rendered');

  oauth.accessTokens.clear();
  expect((await inspector.run({})).status).toBe('rendered');
  // The call, the read of its view and a ping can go together, and each may be refused and refresh.
  expect(oauth.grants.join(' ')).toMatch(/^authorization_code( refresh_token){1,3}$/);

  oauth.accessTokens.clear();
  oauth.refreshTokens.clear();
  const refused = await inspector.run({});
  expect(refused.status).toBe('failed');
  expect(JSON.stringify(refused.findings)).toContain('the sign-in has expired');
  await signIn(page);
  await expect(page.locator('#state')).toHaveText('Connected');
  expect((await inspector.run({})).status).toBe('rendered');

  const shown = heard.join() + inspector.program.output();
  expect(shown).toContain('show ran');
  expect(oauth.issued.filter((token) => shown.includes(token))).toEqual([]);
});

test('a redirect with the wrong state is ignored, and a refusal is reported', async ({ serve, inspect, page }) => {
  const server = await serve();
  const oauth = requireOAuth(server, basicScript());
  oauth.consents = false;
  const inspector = await inspect(['--oauth-client-id', 'registered', `${server.origin}/mcp`]);
  const query = new URL(await page.getByRole('link', { name: 'Sign in' }).getAttribute('href')).searchParams;
  expect(query.get('client_id')).toBe('registered');
  expect((await fetch(`${query.get('redirect_uri')}?code=forged&state=wrong`)).status).toBe(400);

  await signIn(page);
  await expect.poll(inspector.program.output).toContain('access_denied');
  expect(server.paths()).not.toContain('/token');
});
