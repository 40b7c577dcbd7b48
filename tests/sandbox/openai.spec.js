// `window.openai` under the ChatGPT profile: every global and method, for apps that use it alone or beside the SDK.

import {
  appWith,
  expect,
  inEachMode,
  plainTool,
  sdkView,
  test as base,
  textResult,
  underHost,
  viewMimeType,
} from './support.js';

/** An app written for ChatGPT alone. It keeps the globals that it starts with, and every change to them. */
const openaiView = (body = '<p>Widget</p>') => `<!doctype html><meta name="color-scheme" content="light dark">${body}
  <script>
    window.atStart = JSON.parse(JSON.stringify(window.openai));
    window.changes = [];
    addEventListener('openai:set_globals', ({ detail: { globals } }) => {
      changes.push({ globals, wereSetFirst: Object.keys(globals).every((key) => openai[key] === globals[key]) });
    });
  </script>`;

const test = base.extend({
  widget: ({ render }, use) =>
    use(({ body, attributes, oncalltool, ...fields } = {}) =>
      render(appWith(openaiView(body), fields), { attributes: { host: 'chatgpt', ...attributes }, oncalltool }),
    ),
});

/** Calls a method, and gives its value or its error's message. */
const call = (inspector, ...parameters) =>
  inspector.inView(async ([name, ...rest]) => {
    try {
      return await window.openai[name](...rest);
    } catch (error) {
      return `${error.name}: ${error.message}`;
    }
  }, parameters);
const changesTo = (inspector, key) =>
  inspector.inView(
    (key) => window.changes.filter(({ globals }) => key in globals).map(({ globals }) => globals[key]),
    key,
  );
const choose = (inspector, name) => inspector.element.getByRole('alertdialog').getByRole('button', { name }).click();
const frameHeight = async (inspector) => (await inspector.element.locator('iframe').boundingBox()).height;

inEachMode(() => {
  test('an app written for ChatGPT alone starts with every global, and renders @firefox', async ({ widget }) => {
    const structuredContent = { text: '</script><!-- $& \u2028 "é😀" \\', ['__proto__']: 'kept' };
    const toolResult = { ...textResult('Done', structuredContent), _meta: { hidden: 'from the model' } };
    const inspector = await widget({ simulation: { toolResult }, attributes: { theme: 'dark', locale: 'nb-NO' } });
    const { toolOutput, ...globals } = JSON.parse(await inspector.inView(() => JSON.stringify(window.atStart)));
    expect(JSON.stringify(toolOutput)).toBe(JSON.stringify(structuredContent));
    expect(globals).toEqual({
      toolInput: { city: 'Oslo' },
      toolResponseMetadata: expect.objectContaining({
        hidden: 'from the model',
        'openai/widgetSessionId': expect.any(String),
      }),
      widgetState: null,
      theme: 'dark',
      locale: 'nb-NO',
      displayMode: 'inline',
      maxHeight: expect.any(Number),
      safeArea: { insets: { top: 0, right: 0, bottom: 0, left: 0 } },
      userAgent: { device: { type: 'desktop' }, capabilities: { hover: true, touch: false } },
      view: { mode: 'inline' },
    });
    expect((await inspector.report()).findings.filter(({ severity }) => severity !== 'info')).toEqual([]);
  });
});

test('a result that comes later, and each change of context, is announced once', async ({ mount }) => {
  const { promise, resolve } = deferred();
  const app = appWith(openaiView(), { simulation: null });
  const inspector = await mount({ app, attributes: { host: 'chatgpt', theme: 'light' }, oncalltool: () => promise });
  const ran = inspector.run({ arguments: { city: 'Bergen' } });
  await expect(inspector.view.getByText('Widget')).toBeVisible();
  expect(await inspector.inView(() => window.atStart)).toMatchObject({
    toolInput: { city: 'Bergen' },
    toolOutput: null,
  });

  resolve(textResult('Rain', { rain: true }));
  expect(await ran).toMatchObject({ status: 'rendered' });
  await inspector.set({ theme: 'dark' });
  await expect.poll(() => changesTo(inspector, 'theme')).toEqual(['dark']);
  expect(await changesTo(inspector, 'toolOutput')).toEqual([{ rain: true }]);
  expect(await changesTo(inspector, 'toolInput')).toEqual([]);
  expect(await inspector.inView(() => window.changes.every((change) => change.wereSetFirst))).toBe(true);
});

function deferred() {
  let resolve;
  return { promise: new Promise((done) => (resolve = done)), resolve };
}

for (const [name, early] of [
  ['an SDK app that connects late', ''],
  ['an app that uses both APIs', 'window.early = openai.toolOutput;'],
]) {
  test(`${name} gets its input and result once`, async ({ mount }) => {
    const script = `${early} const connect = app.connect.bind(app);
      app.connect = () => new Promise((resolve) => setTimeout(resolve, 500)).then(() => connect())`;
    const inspector = await mount({ app: appWith(sdkView({ script })), ...underHost('chatgpt') });
    await inspector.settled();
    const events = () =>
      inspector.inView(() => window.received.map(({ event }) => event).filter((e) => /^tool/.test(e)));
    await expect.poll(events).toEqual(['toolinput', 'toolresult']);
    await inspector.settled();
    expect(await events()).toEqual(['toolinput', 'toolresult']);
    expect(await inspector.inView(() => window.early)).toEqual(early ? { degrees: 7 } : undefined);
    expect(await inspector.codes()).not.toContain('handshake-repeated');
  });
}

test('its methods reach the server, the conversation and the person', async ({ widget, outsider }) => {
  const tools = [plainTool('more'), plainTool('secret', { _meta: { ui: { visibility: ['model'] } } })];
  const answer = textResult('Page 2', { page: 2 });
  const inspector = await widget({ tools, oncalltool: () => answer });

  await test.step('callTool gives the result and its text, and rejects for a tool that apps may not call', async () => {
    expect(await call(inspector, 'callTool', 'more', { page: 2 })).toEqual({ ...answer, result: 'Page 2' });
    expect(await call(inspector, 'callTool', 'secret')).toMatch(/^Error: .*secret/);
    expect(inspector.calls).toMatchObject([{ name: 'more', arguments: { page: 2 }, source: 'app' }]);
  });

  await test.step('sendFollowUpMessage joins the conversation', async () => {
    await call(inspector, 'sendFollowUpMessage', { prompt: 'And tomorrow?' });
    await expect(inspector.element.locator('[part~=user-message]').last()).toContainText('And tomorrow?');
    expect(await inspector.events('appmessage')).toEqual([
      { role: 'user', content: [{ type: 'text', text: 'And tomorrow?' }] },
    ]);
  });

  await test.step('requestCheckout is marked as simulated, and rejects when declined', async () => {
    const paid = call(inspector, 'requestCheckout', { id: 'session-1' });
    await expect(inspector.element.getByRole('alertdialog')).toContainText('No payment is made');
    await choose(inspector, 'Simulate payment');
    expect(await paid).toEqual({
      id: expect.any(String),
      checkout_session_id: 'session-1',
      status: 'completed',
      simulated: true,
    });

    const declined = call(inspector, 'requestCheckout', { id: 'session-2' });
    await choose(inspector, 'Decline');
    expect(await declined).toMatch(/^Error: .*declined/);
  });

  await test.step('openExternal opens a tab once the person agrees', async () => {
    expect(await call(inspector, 'openExternal', { href: `${outsider.origin}/docs` })).toBeUndefined();
    await expect(inspector.element.getByRole('alertdialog')).toContainText(`${outsider.origin}/docs`);
    expect(outsider.paths()).toEqual([]);
    await choose(inspector, 'Open link');
    await expect.poll(() => outsider.paths()).toContain('/docs');
  });
});

test('requestDisplayMode changes the mode, where setOpenInAppUrl adds a link', async ({ widget, outsider }) => {
  const inspector = await widget();
  await call(inspector, 'setOpenInAppUrl', { href: `${outsider.origin}/app` });
  expect(await call(inspector, 'requestDisplayMode', { mode: 'fullscreen' })).toEqual({ mode: 'fullscreen' });
  await expect.poll(() => changesTo(inspector, 'displayMode')).toEqual(['fullscreen']);
  await inspector.element.getByRole('button', { name: 'Open in the app' }).click();
  await expect.poll(() => outsider.paths()).toContain('/app');
  expect(await call(inspector, 'setOpenInAppUrl', { href: 'javascript:alert(1)' })).toMatch(/^Error: /);
});

test('setWidgetState applies at once, outlasts a reload, and hides privateContent from the model', async ({
  widget,
}) => {
  const state = { modelContent: 'Row 3 is selected', privateContent: { scroll: 120 } };
  const inspector = await widget();
  const atOnce = await inspector.inView(async (state) => {
    const saved = window.openai.setWidgetState(state);
    const { widgetState } = window.openai;
    await saved;
    return widgetState;
  }, state);
  expect(atOnce).toEqual(state);
  expect(await changesTo(inspector, 'widgetState')).toEqual([state]);
  expect((await inspector.report()).modelContext).toEqual({ structuredContent: { modelContent: state.modelContent } });

  await inspector.call('reload');
  await inspector.settled();
  expect(await inspector.inView(() => window.atStart.widgetState)).toEqual(state);
});

test('the frame follows the content until the app calls notifyIntrinsicHeight', async ({ widget }) => {
  const inspector = await widget({ body: '<body style="margin: 0"><p style="margin: 0; height: 120px">Widget</p>' });
  const resize = (height) => inspector.inView((height) => (document.querySelector('p').style.height = height), height);
  await expect.poll(() => frameHeight(inspector)).toBe(120);
  await resize('260px');
  await expect.poll(() => frameHeight(inspector)).toBe(260);

  await call(inspector, 'notifyIntrinsicHeight', 300);
  await resize('90px');
  await expect.poll(() => frameHeight(inspector)).toBe(300);
  await inspector.settled();
  expect(await frameHeight(inspector)).toBe(300);
});

test('positioned content is measured, and the frame then stays still', async ({ widget }) => {
  const inspector = await widget({
    body: '<p style="position: absolute; top: 0; margin: 0; height: 640px">Widget</p>',
  });
  await expect.poll(() => frameHeight(inspector)).toBe(640);
  await inspector.inView(() => document.querySelector('p').append(' changed'));
  await inspector.settled();
  expect(await frameHeight(inspector)).toBe(640);
});

for (const [name, template, text] of [
  ['the same template', undefined, 'Widget'],
  ['another template', 'ui://test/details.html', 'Details'],
]) {
  test(`requestModal opens ${name} with its params, and the modal can close itself`, async ({ render }) => {
    const app = appWith(openaiView());
    app.resources.push({ uri: 'ui://test/details.html', mimeType: viewMimeType, text: openaiView('<p>Details</p>') });
    const inspector = await render(app, underHost('chatgpt'));
    await inspector.inView((options) => void window.openai.requestModal(options), { template, params: { row: 3 } });

    const modal = inspector.element.locator('[data-mode=modal]').frameLocator('iframe').frameLocator('iframe');
    await expect(modal.getByText(text)).toBeVisible();
    const globals = await modal.locator(':root').evaluate(() => window.atStart);
    expect(globals).toMatchObject({ view: { mode: 'modal', params: { row: 3 } }, toolOutput: { degrees: 7 } });
    await modal.locator(':root').evaluate(() => void setTimeout(() => window.openai.requestClose()));
    await expect(inspector.element.locator('iframe')).toHaveCount(1);
    await expect(inspector.view.getByText('Widget')).toBeVisible();
  });
}

test('files are kept for the app, until it closes', async ({ widget }) => {
  const inspector = await widget();

  await test.step('files can be uploaded, chosen by the person, and read back', async () => {
    const { fileId } = await inspector.inView(() =>
      window.openai.uploadFile(new File(['blå'], 'note.txt', { type: 'text/plain' })),
    );
    const selected = call(inspector, 'selectFiles');
    const picture = { name: 'dot.svg', mimeType: 'image/svg+xml', buffer: Buffer.from('<svg/>') };
    await inspector.element.getByLabel('Add files').setInputFiles(picture);
    await expect(inspector.element.getByRole('alertdialog')).toContainText('dot.svg');
    await choose(inspector, 'Share files');
    expect(await selected).toEqual([
      { fileId, fileName: 'note.txt', mimeType: 'text/plain' },
      { fileId: expect.any(String), fileName: 'dot.svg', mimeType: 'image/svg+xml' },
    ]);

    const { downloadUrl } = await call(inspector, 'getFileDownloadUrl', { fileId });
    expect(await (await fetch(downloadUrl)).text()).toBe('blå');
    expect(await call(inspector, 'getFileDownloadUrl', { fileId: 'nothing' })).toMatch(/^Error: .*nothing/);
  });

  await test.step('an app can fetch the URL of a file', async () => {
    const text = await inspector.inView(async () => {
      const file = await window.openai.uploadFile(new File(['a,b'], 'table.csv', { type: 'text/csv' }));
      const { downloadUrl } = await window.openai.getFileDownloadUrl(file);
      return (await fetch(downloadUrl)).text();
    });
    expect(text).toBe('a,b');
  });

  await test.step('requestClose removes the view', async () => {
    await inspector.inView(() => void setTimeout(() => window.openai.requestClose()));
    await expect(inspector.element.locator('iframe')).toHaveCount(0);
  });
});
