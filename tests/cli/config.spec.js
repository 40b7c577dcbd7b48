// `mcp-apps check` from a config file: accepted findings, the line for each host, and shards.

import { readFileSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { mcpRoute } from './servers/http.js';
import {
  basicScript,
  checkOnce,
  expect,
  loopbackOnly,
  mcpApps,
  resultView,
  test,
  viewTool,
  viewUri,
} from './fixtures.js';

test('accepted errors pass the check, and a view that failed is still shown as failed', async ({
  scriptedServer,
  page,
}, testInfo) => {
  const script = `ready.then(({ hostInfo }) => {
    if (/claude/i.test(hostInfo.name)) location.href = 'about:blank';
    else setTimeout(() => { throw new Error('Known'); });
  })`;
  const { command } = scriptedServer({ views: { [viewUri]: resultView('Ready', script) } });
  writeFileSync(
    testInfo.outputPath('mcp-apps.toml'),
    `command = ${JSON.stringify(command.slice(1))}
    theme = "light"
    junit = "junit.xml"
    report = "sheet"
    [[accept]]
    code = "view-navigated"
    reason = "Not for Claude"
    [[accept]]
    code = "uncaught-error"
    tool = "show"
    reason = "<b>Theirs</b>"`,
  );
  const run = await mcpApps(['check', loopbackOnly], { cwd: testInfo.outputPath() });
  expect(run.stdout).toContain('= under: chatgpt light\n   = reason: <b>Theirs</b>\n');
  expect(run.stdout.split('\n').slice(-5)).toEqual([
    expect.stringMatching(/^Passed 3 renders .* 0 errors, 0 warnings, 2 accepted$/),
    '  claude   fails: view-navigated (accepted)',
    '  chatgpt  works with limits: uncaught-error (accepted)',
    '  text     works',
    '',
  ]);
  expect(run.code).toBe(0);

  await page.goto(pathToFileURL(testInfo.outputPath('sheet/index.html')).href);
  await expect(page.locator('.hosts b')).toHaveText(['fails', 'works with limits', 'works']);
  await expect(page.locator('figcaption b')).toHaveText(['failed, accepted', 'accepted', 'ok']);
  await expect(page.getByRole('listitem')).toContainText(['Reason: Not for Claude', 'Reason: <b>Theirs</b>']);
  const skipped = await page.evaluate(
    (xml) =>
      [...new DOMParser().parseFromString(xml, 'text/xml').querySelectorAll('skipped, failure, parsererror')].map(
        (node) => node.getAttribute('message'),
      ),
    readFileSync(testInfo.outputPath('junit.xml'), 'utf8'),
  );
  expect(skipped).toEqual(['view-navigated is accepted: Not for Claude', 'uncaught-error is accepted: <b>Theirs</b>']);
});

test('each shard renders and calls its own cases alone', async ({ scriptedServer }) => {
  const server = scriptedServer({ tools: ['c', 'a', 'b'].map((name) => viewTool(name)) });
  const first = await checkOnce('--shard', '1/2', ...server.command);
  expect(first).toMatchObject({ code: 0, cases: [{ tool: 'a' }, { tool: 'c' }], hosts: [{ verdict: 'works' }] });
  expect(server.called()).toEqual(['a', 'c']);
  expect(await checkOnce('--shard', '2/2', ...server.command)).toMatchObject({ code: 0, cases: [{ tool: 'b' }] });
  expect(server.called()).toEqual(['a', 'c', 'b']);
});

test("the file's header goes to its own URL and to no other", async ({ serve }, testInfo) => {
  const seen = { '/own': new Set(), '/other': new Set() };
  const watched = (keys, route) => (request, response) => {
    keys.add(request.headers['x-key']);
    return route(request, response);
  };
  const routes = Object.entries(seen).map(([path, keys]) => [path, watched(keys, mcpRoute(basicScript()))]);
  const { origin } = await serve(Object.fromEntries(routes));
  const file = testInfo.outputPath('mcp-apps.toml');
  writeFileSync(file, `url = "${origin}/own"\nheader = "X-Key: secret"`);
  for (const typed of [[], [`${origin}/other`]]) {
    expect((await mcpApps(['snapshot', '--config', file, ...typed])).code).toBe(0);
  }
  expect(seen).toEqual({ '/own': new Set(['secret']), '/other': new Set([undefined]) });
});
