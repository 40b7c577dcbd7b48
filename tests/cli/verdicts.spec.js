// `mcp-apps check` passes what works in a real host, fails what does not, and blames the cause.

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

const answer = (result) => `{"jsonrpc":"2.0","id":$ID,"result":${result}}`;
const withScript = (script) => ({ views: { [viewUri]: resultView('Ready', script) } });
const blamed = ({ findings }) => findings.map(({ severity, code, blame }) => `${severity} ${code} ${blame}`);
const failure = { ...textResult('Error executing tool\nKeyError: <region>'), isError: true };

test('a view gets half an emoji, bad bytes and 500 levels as a real client would hand them on', async ({
  scriptedServer,
}) => {
  const data = `{"cut":"cut \\ud83d","bytes":"caf\xe9","deep":${'['.repeat(498)}${']'.repeat(498)}}`;
  const raw = { 'tools/call': [answer(`{"content":[{"type":"text","text":"Hi"}],"structuredContent":${data}}`)] };
  const script = `handlers['ui/notifications/tool-result'] = ({ structuredContent: { cut, bytes, deep } }) => {
    throw new Error(escape(cut + bytes) + ' ' + JSON.stringify(deep).length);
  }`;
  const { findings } = await checkOnce(...scriptedServer({ raw, ...withScript(script) }).command);
  expect(findings.map(({ message }) => message)).toEqual([expect.stringContaining('cut%20%uD83Dcaf%uFFFD 996')]);
});

test("a null that real clients refuse fails, in a list, a result and the answer to a view's own call", async ({
  scriptedServer,
}) => {
  const { code, findings } = await checkOnce(
    ...scriptedServer({
      tools: [viewTool('show'), plainTool('more', { description: null })],
      results: { show: { ...textResult('Hi'), isError: null }, more: { ...textResult('Hi'), _meta: null } },
      ...withScript(`ready.then(() => request('tools/call', { name: 'more' }))`),
    }).command,
  );
  expect(code).toBe(1);
  const errors = findings.filter(({ severity, blame }) => severity === 'error' && blame === 'server');
  for (const field of [/tools\[1]\.description/, /show.* isError/, /more.* _meta/]) {
    expect(errors.filter(({ message }) => field.test(message))).toHaveLength(1);
  }
});

test('a read that stalls or gets a 502 is blamed on the server, and not on its URI', async ({ serve }) => {
  for (const [fault, cause] of [
    [{ raw: { 'resources/read': [] } }, 'No answer came in 2s'],
    [{ status: { 'resources/read': 502 } }, '502'],
  ]) {
    const server = await serve({ '/mcp': mcpRoute(basicScript(fault)) });
    const run = await checkOnce('--timeout', '2', `${server.origin}/mcp`);
    expect(blamed(run)).toEqual(['error resource-unreadable server']);
    expect(run.findings[0].message).toContain(cause);
  }
});

test("a view's own call that crashes or is refused is blamed on the server", async ({ scriptedServer }) => {
  const script = `ready.then(() => request('tools/call', { name: 'more' }).catch(() => {}))`;
  const tools = [viewTool('show'), plainTool('more')];
  for (const more of [failure, 'refuse']) {
    const { command } = scriptedServer({ tools, results: { more }, ...withScript(script) });
    const run = await checkOnce(...command);
    expect(run.findings.filter(({ severity }) => severity === 'error')).toMatchObject([{ blame: 'server' }]);
    expect(run.code).toBe(1);
  }
});

test('a live call that fails gets a red tile and its traceback, and a view with no result no green one', async ({
  scriptedServer,
  page,
}, testInfo) => {
  const { command } = scriptedServer({
    tools: [viewTool('crash'), viewTool('refuse'), viewTool('erase', { annotations: { readOnlyHint: false } })],
    results: { crash: { ...failure, stderr: 'File "server.py", line 9' }, refuse: 'refuse' },
  });
  const [junit, sheet] = ['junit.xml', 'sheet'].map((name) => testInfo.outputPath(name));
  const run = await check('--host', 'claude', '--theme', 'light', '--junit', junit, '--report', sheet, ...command);
  expect(run.code).toBe(1);
  expect(run.stdout.match(/^\w+\[[\w-]+]/gm)).toEqual(['error[tool-error]', 'error[call-failed]', 'note[not-called]']);
  expect(run.stdout).toContain('  | KeyError: <region>\n  | File "server.py", line 9\n');
  expect(readFileSync(junit, 'utf8')).toContain('KeyError: &lt;region&gt;');

  await page.goto(pathToFileURL(`${sheet}/index.html`).href);
  await expect(page.locator('figcaption b')).toHaveText(['error', 'error', 'no result']);
  await expect(page.locator('.log')).toContainText('KeyError: <region>');
});

test('a simulation that records an error passes --deny-warnings', async ({ scriptedServer, simulations }) => {
  const folder = simulations({ failure: { tool: 'show', toolResult: failure } });
  expect((await checkOnce('--deny-warnings', folder, ...scriptedServer().command)).code).toBe(0);
});

test('mocks are checked, although the view never calls them', async ({ scriptedServer, simulations }) => {
  const outputSchema = { type: 'object', properties: { total: { type: 'number' } } };
  const { command } = scriptedServer({ tools: [viewTool('show'), plainTool('sum', { outputSchema })] });
  const simulation = (serverTools) => ({ tool: 'show', toolResult: textResult('Hi'), serverTools });
  const folder = simulations({
    gone: simulation({ gone: textResult('Hi') }),
    good: simulation({ sum: [{ when: {}, result: { structuredContent: { total: 1 } } }] }),
    schema: simulation({ sum: { structuredContent: { total: 'one' } } }),
    wen: simulation({ sum: [{ wen: { a: 1 }, result: { structuredContent: { total: 1 } } }] }),
  });
  const { code, cases, findings } = await checkOnce(folder, ...command);
  const codes = ({ findings, renders }) => [...findings, ...renders[0].findings].map(({ code }) => code);
  expect(cases.map(codes)).toEqual([['mock-invalid'], [], ['mock-invalid'], ['simulation-unknown-key']]);
  expect(findings.map(({ blame }) => blame)).not.toContain('embedder');
  expect(code).toBe(1);
});

test('findings that differ in their digits each keep their own', async ({ scriptedServer }) => {
  const script = `ready.then(({ hostContext }) => setTimeout(() => {
    throw new Error('Status ' + (hostContext.theme === 'dark' ? 500 : 404));
  }))`;
  const { stdout } = await check('--host', 'claude', ...scriptedServer(withScript(script)).command);
  expect(stdout).toMatch(/Status 404.*\n.*\n +. under: claude light\n/);
  expect(stdout).toMatch(/Status 500.*\n.*\n +. under: claude dark\n/);
});

test('--timeout is for each step, so a render that is slow all along passes', async ({ scriptedServer }) => {
  const slowly = `<script>for (const end = Date.now() + 2500; Date.now() < end; );</script>${resultView()}`;
  const { command } = scriptedServer({ views: { [viewUri]: slowly }, readFor: 2500 });
  const { code, cases } = await checkOnce('--timeout', '4', '--single-connection', ...command);
  expect(cases[0].renders[0].seconds).toBeGreaterThan(4);
  expect(code).toBe(0);
});

test('a view that makes no progress within --timeout fails, and names the step', async ({ scriptedServer }) => {
  const server = scriptedServer({ views: { [viewUri]: '<p>No script</p>' } });
  const { code, findings } = await checkOnce('--timeout', '3', ...server.command);
  expect({ code, findings }).toMatchObject({
    code: 1,
    findings: [{ code: 'render-timeout', message: expect.stringContaining('handshake') }],
  });
});

test('a tool that one host refuses fails that host alone, though it has no view', async ({ scriptedServer }) => {
  const { command } = scriptedServer({ tools: [viewTool('show'), plainTool('shop.list')] });
  const { code, stdout } = await check('--json', '--theme', 'light', ...command);
  expect({ code, hosts: JSON.parse(stdout).hosts }).toMatchObject({
    code: 1,
    hosts: [
      { host: 'claude', verdict: 'fails', causes: ['tool-name-refused'] },
      { host: 'chatgpt', verdict: 'works' },
      { host: 'text', verdict: 'works' },
    ],
  });
});
