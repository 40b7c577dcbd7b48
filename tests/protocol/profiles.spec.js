// Each built-in profile against what was recorded of the real host, and the embedder's own profiles and context.
// The values are from runs of alpic-ai/mcp-app-conformance (MIT), and for VS Code from MCPJam's probe.

import { expect, test, textResult, viewAt, viewBox } from './support.js';

const common = { openLinks: {}, logging: {} };
const server = (settings) => ({ serverTools: settings, serverResources: settings });
const pointer = { touch: false, hover: true };
const noInsets = { top: 0, right: 0, bottom: 0, left: 0 };
const browserAgent = expect.stringMatching(/^Mozilla/);

const recorded = {
  claude: {
    name: 'Claude',
    capabilities: {
      ...common,
      ...server({ listChanged: true }),
      downloadFile: {},
      sandbox: {},
      updateModelContext: { text: {}, image: {} },
      message: { text: {} },
    },
    context: { platform: 'web', userAgent: browserAgent, deviceCapabilities: pointer, safeAreaInsets: noInsets },
    modes: ['inline', 'fullscreen'],
    dimensions: { width: 720, maxHeight: 5000 },
    variables: [76, 'light-dark(rgba(255, 255, 255, 1), rgba(48, 48, 46, 1))'],
    allows: ['declared fetch', 'eval'],
  },
  chatgpt: {
    name: 'chatgpt',
    capabilities: { ...common, ...server({}), sandbox: {}, updateModelContext: {}, message: {} },
    context: { platform: 'desktop', userAgent: 'chatgpt', deviceCapabilities: pointer, safeAreaInsets: noInsets },
    modes: ['inline', 'fullscreen', 'pip'],
    dimensions: { maxWidth: 768, height: expect.any(Number) },
    variables: [68, '#fff'],
    allows: ['declared fetch', 'window.openai'],
  },
  vscode: {
    name: 'Visual Studio Code',
    capabilities: {
      ...common,
      ...server({ listChanged: true }),
      downloadFile: {},
      updateModelContext: { audio: {}, image: {}, resourceLink: {}, resource: {}, structuredContent: {} },
    },
    context: { platform: 'desktop', deviceCapabilities: pointer },
    modes: ['inline'],
    dimensions: { width: 494, maxHeight: 720 },
    variables: [76, '#ffffff'],
    allows: ['declared fetch'],
  },
  cursor: {
    name: 'Cursor',
    capabilities: { ...common, ...server({ listChanged: false }), sandbox: {} },
    context: { platform: 'desktop', userAgent: 'cursor' },
    modes: ['inline'],
    dimensions: { width: 764, maxHeight: 800 },
    variables: [0, undefined],
    allows: ['declared fetch'],
  },
  goose: {
    name: 'MCP-UI Host',
    capabilities: { ...common, ...server({}), message: { text: {} } },
    context: { platform: 'desktop', userAgent: browserAgent, deviceCapabilities: pointer, safeAreaInsets: noInsets },
    modes: ['inline', 'fullscreen'],
    dimensions: { width: 581 },
    variables: [76, 'light-dark(#ffffff, #22252a)'],
    allows: [],
  },
};

/** Runs in a view. Names which of the things that hosts' sandboxes differ on worked. */
async function tryEverything(declared) {
  const attempts = [
    ['declared fetch', () => fetch(declared)],
    ['eval', () => new Function('')],
    ['window.openai', () => window.openai],
  ];
  const works = [];
  // A driver's own task is exempt from the policy on eval.
  await new Promise((resolve) => setTimeout(resolve));
  for (const [name, attempt] of attempts) {
    const outcome = Promise.resolve().then(attempt);
    if (await outcome.catch(() => false)) works.push(name);
  }
  return works;
}

for (const [host, real] of Object.entries(recorded)) {
  test(`${host} greets and confines an SDK app as the real host does`, async ({ render, outsider }) => {
    const attributes = { host, chrome: 'conversation', theme: 'light' };
    const csp = { connectDomains: [outsider.origin] };
    const inspector = await render({ attributes, ui: { csp }, oncalltool: () => ({}), onrequest: () => ({}) });

    expect((await inspector.app('getHostVersion')).name).toBe(real.name);
    const sandbox = real.capabilities.sandbox && (real.allows.includes('declared fetch') ? { csp } : {});
    expect(await inspector.app('getHostCapabilities')).toEqual({ ...real.capabilities, sandbox });
    const { styles, toolInfo, ...context } = await inspector.app('getHostContext');
    expect(context).toEqual({
      ...real.context,
      theme: 'light',
      displayMode: 'inline',
      availableDisplayModes: real.modes,
      containerDimensions: real.dimensions,
      locale: 'en-US',
      timeZone: expect.any(String),
    });
    const variables = styles?.variables ?? {};
    expect([Object.values(variables).filter(Boolean).length, variables['--color-background-primary']]).toEqual(
      real.variables,
    );
    expect(toolInfo?.tool.name).toBe(host === 'vscode' ? undefined : 'show');

    expect(await inspector.inView(tryEverything, outsider.origin)).toEqual(real.allows);
    await inspector.inView(() => (document.body.style = 'margin: 0; height: 6000px; display: flow-root'));
    await expect.poll(() => inspector.inView(() => innerHeight)).toBe(real.dimensions.maxHeight ?? 6000);
  });
}

test('text shows the content, and reads no resource', async ({ open }) => {
  const options = { html: '', resource: { text: undefined }, onrequest: () => ({}) };
  const inspector = await open({ ...options, attributes: { host: 'text' } });

  expect(await inspector.settled()).toMatchObject({ status: 'no-view', findings: [] });
  await expect(inspector.element.getByRole('log')).toContainText('It is 7 °C.');
  await expect(viewBox(inspector)).toHaveCount(0);
  expect(inspector.requests).toEqual([]);
});

test('compare shows one call in each host, side by side and in the order given', async ({ open }) => {
  const inspector = await open({
    simulation: null,
    attributes: { compare: 'chatgpt text claude', chrome: 'conversation' },
    oncalltool: () => textResult('Called once'),
  });

  expect((await inspector.run()).status).toBe('rendered');

  const views = [viewAt(inspector, 0), viewAt(inspector, 1)];
  const names = await Promise.all(views.map(async (view) => (await view.app('getHostVersion')).name));
  expect(names.sort()).toEqual(['Claude', 'chatgpt']);
  for (const view of views) expect(await view.heard('toolresult')).toEqual([textResult('Called once')]);
  const thread = (label) => inspector.element.getByRole('log', { name: `Conversation in ${label}` });
  await expect(thread('Text only')).toContainText('Called once');
  const boxes = await Promise.all(['ChatGPT', 'Text only', 'Claude'].map((label) => thread(label).boundingBox()));
  expect(boxes[0].x < boxes[1].x && boxes[1].x < boxes[2].x).toBe(true);
  expect(inspector.calls).toHaveLength(1);
});

test("the embedder's own profile changes behaviour, and joins the picker", async ({ render }) => {
  const sidebar = {
    id: 'sidebar',
    label: 'Sidebar',
    extends: 'claude',
    hostInfo: { name: 'Acme', version: '2' },
    capabilities: { logging: {} },
    inline: { width: 360, maxHeight: 200 },
    styleVariables: { '--color-text-primary': ['#111', '#eee'] },
  };
  const inspector = await render({
    view: { body: '<main style="height: 900px">Tall</main>' },
    attributes: { host: 'sidebar' },
    properties: { hosts: [sidebar] },
  });

  expect(await inspector.app('getHostVersion')).toEqual(sidebar.hostInfo);
  expect(await inspector.inView(() => [innerWidth, innerHeight])).toEqual([360, 200]);
  const { variables } = (await inspector.app('getHostContext')).styles;
  expect(variables['--color-text-primary']).toBe('light-dark(#111, #eee)');
  expect(await inspector.app('openLink', { url: 'https://example.org/' })).toMatchObject({ error: { code: -32601 } });
  await expect(inspector.element.getByRole('combobox', { name: 'Host' })).toHaveValue('sidebar');
});

test('hostContext reaches a running view, less any key that would break it', async ({ render }) => {
  const inspector = await render({ properties: { hostContext: { locale: 'ja', platform: 'tv', 'acme/plan': 'pro' } } });
  expect(await inspector.app('getHostContext')).toMatchObject({ locale: 'ja', platform: 'web', 'acme/plan': 'pro' });
  expect(await inspector.codes()).toContain('host-context-invalid');

  await inspector.set({ hostContext: { theme: 'dark', containerDimensions: { height: 333 } } });

  await expect.poll(() => inspector.app('getHostContext')).toMatchObject({ theme: 'dark', locale: 'en-US' });
  await expect.poll(() => inspector.inView(() => innerHeight)).toBe(333);
  expect(await inspector.codes()).not.toContain('host-context-invalid');
});

test('a device gives its width, touch and safe areas, and the settings outrank it', async ({ render }) => {
  const inspector = await render({ attributes: { device: 'iphone-15', 'display-mode': 'fullscreen' } });
  expect(await inspector.app('getHostContext')).toMatchObject({
    platform: 'mobile',
    deviceCapabilities: { touch: true, hover: false },
    safeAreaInsets: { top: 59, right: 0, bottom: 34, left: 0 },
    containerDimensions: { width: 393 },
  });

  await inspector.set({ platform: 'web', hover: 'true', width: 320 });

  await expect
    .poll(() => inspector.app('getHostContext'))
    .toMatchObject({ platform: 'web', deviceCapabilities: { hover: true }, containerDimensions: { width: 320 } });
});
