// `mcp-apps check`: what it renders, what it calls, what it reports and how it exits.

import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { mcpRoute } from './servers/http.js';
import {
  basicScript,
  check,
  checkOnce,
  expect,
  plainTool,
  resultView,
  test,
  textResult,
  viewTool,
  viewUri,
} from './fixtures.js';

const writes = { annotations: { readOnlyHint: false, destructiveHint: true, openWorldHint: false } };
const withScript = (script) => ({ views: { [viewUri]: resultView('Ready', script) } });

test('a clean app passes under Claude, ChatGPT and text, from one live call', async ({ scriptedServer }) => {
  const server = scriptedServer();
  const run = await check('--json', ...server.command);
  expect(run.code).toBe(0);
  const { cases, errors, warnings } = JSON.parse(run.stdout);
  expect(cases[0].renders.map(({ host, theme, status }) => `${host} ${theme} ${status}`)).toEqual([
    'claude light rendered',
    'claude dark rendered',
    'chatgpt light rendered',
    'chatgpt dark rendered',
    'text light no-view',
  ]);
  expect({ errors, warnings }).toEqual({ errors: 0, warnings: 0 });
  expect(server.called()).toEqual(['show']);
  expect(run.stderr).toMatch(/\[5\/5\] show \(live call\) .* ok/);
});

test('each render has its own theme, mode and storage', async ({ scriptedServer }) => {
  const script = `ready.then(({ hostContext: { theme, displayMode } }) => {
    const seen = localStorage.seen;
    localStorage.seen = 'again';
    setTimeout(() => { throw new Error([theme, displayMode, seen ?? 'fresh'].join('/')); });
  })`;
  const { command } = scriptedServer(withScript(script));
  const run = await check('--json', '-j', '1', '--host', 'chatgpt', '--mode', 'inline,fullscreen', ...command);
  const thrown = JSON.parse(run.stdout).cases[0].renders.map(
    ({ findings }) => findings[0].message.match(/\w+\/\w+\/\w+/)[0],
  );
  expect(thrown).toEqual([
    'light/inline/fresh',
    'dark/inline/fresh',
    'light/fullscreen/fresh',
    'dark/fullscreen/fresh',
  ]);
});

test('a fault is printed once, like a compiler error, and in each report as text', async ({
  scriptedServer,
  simulations,
  page,
}, testInfo) => {
  const nasty = '</li><img src=x> ]]> & \u001b[2J \ud83d';
  const thrown = JSON.stringify(nasty).replaceAll('<', '\\u003c');
  const { command } = scriptedServer({ name: '<i>Name</i>', ...withScript(`throw new Error(${thrown})`) });
  const folder = simulations({ q3: { tool: 'show', toolResult: textResult('Q3') } });
  const [junit, sheet] = ['reports/junit.xml', 'sheet'].map((name) => testInfo.outputPath(name));
  const run = await check(folder, '--host', 'claude,text', '--junit', junit, '--report', sheet, ...command);

  expect(run.code).toBe(1);
  expect(run.stdout).toMatch(/^error\[uncaught-error\]: .*<img src=x>.*\n +--> .*q3\.json \(show\)\n/m);
  expect(run.stdout).toContain('= under: claude light, claude dark\n');
  expect(run.stdout).toMatch(/Failed 3 renders in .* s: 1 error, 0 warnings/);
  expect(run.stdout).not.toContain('\u001b');

  await page.goto(pathToFileURL(`${sheet}/index.html`).href);
  await expect(page.locator('h1')).toHaveText('<i>Name</i>');
  await expect(page.getByRole('listitem').filter({ hasText: '</li><img src=x>' })).toHaveCount(1);
  expect(await page.locator('img').evaluateAll((all) => all.map((image) => image.naturalWidth))).toEqual([
    880, 880, 880,
  ]);
  expect(readFileSync(`${sheet}/1-claude-light.png`).equals(readFileSync(`${sheet}/1-claude-dark.png`))).toBe(false);

  const results = await page.evaluate(
    (xml) =>
      [...new DOMParser().parseFromString(xml, 'text/xml').querySelectorAll('testcase, parsererror')].map(
        (node) => `${node.getAttribute('name')}: ${node.querySelector('failure')?.getAttribute('type') ?? 'passed'}`,
      ),
    readFileSync(junit, 'utf8'),
  );
  expect(results).toEqual([
    'server: passed',
    'claude light: uncaught-error',
    'claude dark: uncaught-error',
    'text: passed',
  ]);
});

test('a tool that may write is not called, but its handshake is checked', async ({ scriptedServer }) => {
  const server = scriptedServer({ tools: [viewTool('erase', writes)] });
  const fine = await checkOnce('--tool', 'erase', ...server.command);
  expect(fine).toMatchObject({ code: 0, cases: [{ result: 'none', renders: [{ stage: 'input' }] }] });
  expect(fine.findings[0].message).toContain('only the contract and handshake checks');

  server.rewrite({ views: { [viewUri]: '<h1>No script</h1>' } });
  expect(await checkOnce(...server.command)).toMatchObject({ code: 1, codes: ['not-called', 'handshake-missing'] });
  expect(server.called()).toEqual([]);
});

test("a view's own calls obey the same rule", async ({ scriptedServer }) => {
  const script = `ready.then(() => ['read', 'erase'].forEach((name) => request('tools/call', { name })))`;
  const tools = [viewTool('show'), plainTool('read'), plainTool('erase', writes)];
  const server = scriptedServer({ tools, ...withScript(script) });
  const withheld = await checkOnce(...server.command);
  expect(withheld.code).toBe(0);
  expect(withheld.codes).toContain('call-withheld');
  expect(server.called()).toEqual(['show', 'read']);
  expect((await checkOnce('--deny-warnings', ...server.command)).code).toBe(1);

  expect((await checkOnce('--call', 'erase', '--tool', 'show', ...server.command)).codes).toEqual([]);
  expect(server.called().filter((name) => name === 'erase')).toHaveLength(1);
});

test('a view that never yields fails without holding up the next', async ({ scriptedServer }) => {
  const spinning = 'ui://test/spin.html';
  const { command } = scriptedServer({
    tools: [viewTool('spin', { _meta: { ui: { resourceUri: spinning } } }), viewTool('show')],
    views: { [spinning]: '<script>for (;;);</script>', [viewUri]: resultView() },
  });
  const { cases, code } = await checkOnce('-j', '1', ...command);
  expect(cases.map(({ renders }) => renders[0].status)).toEqual(['failed', 'rendered']);
  expect(code).toBe(1);
});

test('a 7 MB view renders, from a server that floods stderr', async ({ scriptedServer }) => {
  const views = { [viewUri]: `${resultView()}<!--${'x'.repeat(7e6)}-->` };
  const { code, cases, codes } = await checkOnce(...scriptedServer({ views, stderr: 'y'.repeat(3e6) }).command);
  expect({ code, codes, status: cases[0].renders[0].status }).toEqual({
    code: 0,
    codes: ['resource-heavy'],
    status: 'rendered',
  });
});

test('a live result that is not valid MCP is named once', async ({ scriptedServer }) => {
  const { command } = scriptedServer({ results: { show: { content: [{ type: 'image', source: 'x' }] } } });
  expect((await checkOnce(...command)).codes).toEqual(['answer-invalid']);
});

test('ui.domain fails under claude, and its fix comes only from a public URL', async ({ serve }) => {
  const server = await serve({ '/mcp': mcpRoute(basicScript({ meta: { ui: { domain: 'https://example.com' } } })) });
  const [local, deployed] = [`${server.origin}/mcp`, 'https://mcp.example.com/mcp'];
  const domainOf = (url) => `${createHash('sha256').update(url).digest('hex').slice(0, 32)}.claudemcpcontent.com`;
  const unknown = await checkOnce(local);
  expect(unknown).toMatchObject({ code: 1, codes: ['domain-invalid'] });
  expect(unknown.findings[0].fix).not.toContain(domainOf(local));
  expect(unknown.findings[0].fix).toContain('--server-url');
  expect((await checkOnce('--server-url', deployed, local)).findings[0].fix).toContain(domainOf(deployed));

  server.routes['/mcp'] = mcpRoute(basicScript({ meta: { ui: { domain: domainOf(deployed) } } }));
  expect(await checkOnce(local)).toMatchObject({ code: 0, codes: [] });
});

for (const [finding, code, fields] of [
  ['views-need-extension', 0, { viewsWhen: true }],
  ['views-hidden-by-extension', 1, { viewsWhen: false }],
  ['no-views', 1, { tools: [plainTool('plain')] }],
]) {
  test(`a second connection shows ${finding}`, async ({ scriptedServer }) => {
    expect(await checkOnce(...scriptedServer(fields).command)).toMatchObject({ code, codes: [finding] });
  });
}

test('a tool whose link is misplaced has no view to render, and still fails', async ({ scriptedServer }) => {
  const tools = [viewTool('show'), plainTool('stray', { _meta: { resourceUri: viewUri } })];
  expect(await checkOnce(...scriptedServer({ tools }).command)).toMatchObject({ code: 1, codes: ['link-misplaced'] });
});

test('a simulation in a sub-folder is rendered with no call, and one for no tool fails', async ({
  scriptedServer,
  simulations,
}) => {
  const server = scriptedServer();
  const text = JSON.stringify({ tool: 'show', toolResult: textResult('Hi') }, null, 2);
  const folder = simulations({ 'emea/windows': `\ufeff${text.replaceAll('\n', '\r\n')}`, typo: { tool: 'shwo' } });
  expect(await checkOnce(folder, ...server.command)).toMatchObject({
    code: 1,
    codes: ['simulation-unknown-tool'],
    cases: [{ name: 'windows', result: 'simulation', renders: [{ status: 'rendered' }] }],
  });
  expect(server.called()).toEqual([]);
});

test('a server that dies exits with 2 and is quoted', async ({ scriptedServer }) => {
  const run = await check(...scriptedServer({ results: { show: 'exit' } }).command);
  expect(run).toMatchObject({ code: 2, stderr: expect.stringContaining('| fatal: out of cheese') });
});

test('a check that renders nothing exits with 2', async ({ scriptedServer }) => {
  const { command } = scriptedServer({ tools: [viewTool('show'), plainTool('plain')] });
  const run = await check('--tool', 'plain', ...command);
  expect(run).toMatchObject({ code: 2, stderr: expect.stringContaining('nothing was rendered') });
});
