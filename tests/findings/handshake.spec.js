// Every way that a view fails to get from its first script to its data.
/* global app, received, sdk */

import { appWith, expect, rawView, sdkView, test } from '../support/index.js';
import { expectCases, expectFailure, expectFindings } from './cases.js';

const byHand = (script) => appWith(rawView({ handshake: false, script }));
const appInfo = { name: 'by-hand', version: '1.0.0' };
const valid = { appInfo, appCapabilities: {}, protocolVersion: '2026-01-26' };
const hello = { jsonrpc: '2.0', id: 1, method: 'ui/initialize', params: valid };
const json = JSON.stringify;
const methods = (inspector) => inspector.inView(() => received.flatMap(({ method }) => method ?? []));
const raised = async ({ events }) =>
  (await events('finding')).map(({ code }) => code).filter((code) => code !== 'not-portable');
const data = ['ui/notifications/tool-input', 'ui/notifications/tool-result'];

test('a view that never shakes hands is shown, with the reason', async ({ mount }) => {
  const silent = {
    finds: { 'handshake-missing': /Claude would keep this view hidden\. Create/ },
    failsAt: 'handshake',
  };
  await expectCases(mount, {
    'static HTML': {
      app: appWith('<h1>hi</h1>'),
      ...silent,
      check: ({ view }) => expect(view.getByRole('heading')).toBeVisible(),
    },
    'connect() is never called': { app: appWith(sdkView().replace('window.ready = app.connect();', '')), ...silent },
    'it only probes for window.openai': { app: byHand('window.openai?.callTool'), ...silent },
    'a blocked image is not blamed': {
      app: appWith('<h1>hi</h1><img src="https://images.invalid/a.png">'),
      ...silent,
      finds: { ...silent.finds, 'csp-blocked': 'img-src' },
    },
  });
});

test('a handshake that goes astray is blamed on what went wrong with it', async ({ mount }) => {
  const astray = (script, finds) => ({ app: byHand(script), finds, failsAt: 'handshake' });
  await expectCases(mount, {
    'posted as a string': astray(`parent.postMessage(${json(json(hello))}, '*')`, {
      'message-malformed': 'Post the object itself',
    }),
    'posted to top': astray(`top.postMessage(${json(hello)}, '*')`, { 'message-misdirected': 'window.top' }),
    'posted to one host': astray(`parent.postMessage(${json(hello)}, 'https://claude.ai')`, {
      'message-misdirected': 'https://claude.ai',
    }),
  });
});

test('a script that never runs is the failure, and not the handshake', async ({ mount, serve }) => {
  const cdn = await serve({ '/no-cors.js': 'export {}' });
  const ui = { csp: { resourceDomains: [cdn.origin] } };
  const broken = (html, finds, options) => ({
    app: appWith(`<p>Loading…</p>${html}`, options),
    finds,
    failsAt: 'script',
  });
  await expectCases(mount, {
    'an undeclared bundle': broken(`<script src="${cdn.origin}/app.js"></script>`, { 'csp-blocked': cdn.origin }),
    'an undeclared import': broken(`<script type="module">import '${cdn.origin}/sdk.js'</script>`, {
      'csp-blocked': '/sdk.js',
    }),
    'a bundle that is gone': broken(
      `<script src="${cdn.origin}/gone.js"></script>`,
      { 'load-failed': '/gone.js', 'view-not-connected': '/gone.js' },
      { ui },
    ),
    'an import with no CORS header': broken(
      `<script type="module">import '${cdn.origin}/no-cors.js'</script>`,
      { 'load-failed': 'import', 'view-not-connected': 'Access-Control-Allow-Origin' },
      { ui },
    ),
    'a build that is not one file': broken('<script type="module" src="/assets/index-4f2a.js"></script>', {
      'relative-url': '/assets/index-4f2a.js',
    }),
    'a bare import': broken(`<script type="module">import '@modelcontextprotocol/ext-apps'</script>`, {
      'uncaught-error': '@modelcontextprotocol/ext-apps',
    }),
    'a closing tag inside the bundle': broken('<script>\nconst tag = "</script>";</script>', {
      'uncaught-error': /SyntaxError.* line 2/,
    }),
    "Node's globals": broken('<script>process.env.NODE_ENV</script>', { 'uncaught-error': 'process is not defined' }),
  });
});

test('a view written for window.openai is named as such under other hosts', async ({ mount }) => {
  const widget = (script, resource) => appWith(`<p>Widget</p><script>${script}</script>`, { resource });
  const inspectors = [];
  for (const app of [
    widget('document.title = window.openai.toolOutput.name'),
    widget('document.title = openai.toolOutput.name'),
    widget(`addEventListener('openai:set_globals', () => window.openai?.toolOutput)`),
  ]) {
    inspectors.push(await mount({ app }));
  }
  const skybridge = await mount({ app: widget('', { mimeType: 'text/html+skybridge' }), attributes: { host: 'spec' } });
  for (const { element, codes } of inspectors) {
    await expect(element.locator('[part=failure]')).toContainText('window.openai, which Claude does not provide');
    expect(await codes()).toContain('openai-unavailable');
  }
  await expect(skybridge.element.locator('[part=failure]')).toContainText(
    'window.openai, which Specification does not',
  );
});

test('data is held until initialized, and a late one takes the failure back', async ({ mount }) => {
  const inspector = await mount({ app: byHand(`request('ui/initialize', ${json(valid)})`) });
  const finds = { 'initialized-missing': 'Input and result are waiting' };
  const [{ message, fix }] = (await expectFindings(inspector, finds, 'failed')).findings;
  await expectFailure(inspector, 'handshake', message);
  expect(await methods(inspector)).toEqual([]);

  await inspector.inView((message) => parent.postMessage(message, '*'), JSON.parse(fix));
  await expectFindings(inspector);
  expect(await methods(inspector)).toEqual(expect.arrayContaining(data));
  await expect(inspector.element.locator('[part=failure]')).toHaveCount(0);
});

test('an app that connects late gets its input, even an empty one, and then its result', async ({ mount }) => {
  const late = (version, host) => ({
    app: appWith(
      sdkView({ version }).replace('window.ready = app.connect();', 'setTimeout(() => app.connect(), 500)'),
      {
        simulation: { toolInput: undefined },
      },
    ),
    attributes: { host },
    check: async ({ inView }) => {
      const events = (await inView(() => received)).filter(({ event }) => event !== 'hostcontextchanged');
      expect(events.map(({ event }) => event)).toEqual(['toolinput', 'toolresult']);
      expect(events[0].params).toEqual({ arguments: {} });
    },
  });
  await expectCases(mount, {
    'SDK 2 under ChatGPT': late(2, 'chatgpt'),
    'SDK 1 under ChatGPT': late(1, 'chatgpt'),
    'SDK 2 under Claude': late(2, 'claude'),
  });
});

test('late handlers and a second connection are named', async ({ mount }) => {
  const lateHandler = (version) => ({
    app: appWith(
      sdkView({
        version,
        script: () => {
          const bare = (window.app = new sdk.App({ name: 'late', version: '1' }));
          const connect = bare.connect.bind(bare);
          bare.connect = () => connect().then(() => setTimeout(() => (app.ontoolresult = () => {}), 100));
        },
      }),
    ),
    finds: { 'sdk-warning': 'toolresult' },
  });
  await expectCases(mount, {
    'a late handler on SDK 2': lateHandler(2),
    'a late handler on SDK 1': lateHandler(1),
    'two Apps, as under StrictMode': {
      app: appWith(sdkView({ script: () => void new sdk.App({ name: 'first', version: '1' }).connect() })),
      finds: { 'handshake-repeated': 'StrictMode' },
    },
    "the app's own warning": { app: appWith(rawView({ script: `console.warn('Deprecated prop')` })) },
  });
});

test('a view that stops responding is named, until it comes back', async ({ mount, blocker }) => {
  const script = `handlers['${data[1]}'] = () => { ${blocker.script} }`;
  const inspector = await mount({ app: appWith(rawView({ script }), { ui: blocker.ui }) });
  await expect.poll(() => raised(inspector)).toEqual(['view-unresponsive']);
  blocker.release();
  await expectFindings(inspector);
});

test('a view that hangs before it has started is not blamed on the sandbox', async ({ mount, blocker }) => {
  const inspector = await mount({ app: appWith(`<script>${blocker.script}</script>${rawView()}`, { ui: blocker.ui }) });
  await expect.poll(() => raised(inspector)).toEqual(['view-not-started']);
  blocker.release();
});
