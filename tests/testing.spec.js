// The `./testing` fixtures, as built. examples/testing covers their use with a client.

import { writeFileSync } from 'node:fs';
import { expect, test } from 'mcp-inspector-element/testing';
import { appWith, isolations, plainTool, rawView, textResult } from './support/index.js';

const body = '<button>Some words</button>';
const app = appWith(rawView({ body }), { tools: [plainTool('other')] });
const inView = (rendered, action) => rendered.view.locator(':root').evaluate(action);

for (const isolation of isolations) {
  test(`a snapshot file renders in ${isolation} mode, under fixed defaults`, async ({ render }, testInfo) => {
    writeFileSync(testInfo.outputPath('app.json'), `\ufeff${JSON.stringify(app)}`);
    const rendered = await render({ app: testInfo.outputPath('app.json'), isolation });
    expect(await rendered.report()).toMatchObject({ status: 'rendered', isolation });
    const { hostContext } = await inView(rendered, () => window.ready);
    expect(hostContext).toMatchObject({ theme: 'light', locale: 'en-US', timeZone: 'UTC' });
  });
}

test('a simulation object answers calls, and a callback in Node answers the rest', async ({ render }) => {
  const simulation = { tool: 'show', toolResult: textResult('Hi'), serverTools: { other: textResult('Mocked') } };
  const oncalltool = () => Promise.reject(Object.assign(new Error('Offline'), { code: -32000 }));
  const rendered = await render({ app, simulation, oncalltool });

  const replies = await inView(rendered, () =>
    Promise.all(['other', 'show'].map((name) => window.request('tools/call', { name }))),
  );
  expect(replies).toMatchObject([
    { result: textResult('Mocked') },
    { error: { message: expect.stringContaining('Offline') } },
  ]);
  expect((await rendered.calls()).map(({ name }) => name)).toEqual(['other', 'show']);
});

test('a mistake in the options throws, and a fault of the app does not', async ({ render }) => {
  await expect(render({ app, host: 'claud' })).rejects.toThrow(/claud.*chatgpt/s);
  await expect(render({ app, simulation: 'missing' })).rejects.toThrow(/missing/);
  await expect(render()).rejects.toThrow('needs an app or a client');

  const broken = await render({ app: appWith(rawView({ script: 'throw new Error("Oops")' })) });
  expect(await broken.findings('error')).toMatchObject([{ code: 'uncaught-error' }]);
});

test('a misspelt option throws, wherever it is given', async ({ render }) => {
  await expect(render({ app, them: 'dark' })).rejects.toThrow(/"them".*render.*theme/);
  await expect(render({ app, isolation: 'own' })).rejects.toThrow(/"own".*own-origin/);

  const rendered = await render({ app });
  await expect(rendered.set({ 'display-mode': 'pip' })).rejects.toThrow(/"display-mode".*displayMode/);
  await expect(rendered.findings('warn')).rejects.toThrow(/"warn".*warning/);
  await expect(rendered.screenshot({ hidetext: true })).rejects.toThrow(/"hidetext".*hideText/);
  await expect(rendered.set({ theme: 'drak' })).rejects.toThrow(/drak.*dark/s);
});

test("a client's tools are combined with the app's name, resources and simulations", async ({ render }) => {
  const [{ tool, simulations }] = app.tools;
  const client = {
    listTools: async () => ({ tools: [tool, plainTool('live')] }),
    callTool: async () => textResult('Live'),
    readResource: async () => ({ contents: [] }),
  };
  const rendered = await render({ client, app: { ...app, tools: [{ tool: { name: 'show' }, simulations }] } });
  await expect(rendered.view.getByRole('button')).toBeVisible();
  const reply = await inView(rendered, () => window.request('tools/call', { name: 'live' }));
  expect(reply.result).toEqual(textResult('Live'));

  await expect(render({ client, app })).rejects.toThrow('"other", which the client does not list');
});

test('a pinned screenshot ignores fonts and still sees colours', async ({ render }) => {
  const font = new URL('../node_modules/@fontsource/inter/files/inter-latin-400-normal.woff2', import.meta.url);
  const pictures = async (style) => {
    const styled = `<style>body { margin: 0; height: 80px } button { ${style} }</style>${body}`;
    const rendered = await render({ app: appWith(rawView({ body: styled })) });
    return [await rendered.screenshot({ font, hideText: true }), await rendered.screenshot()];
  };
  const serif = await pictures('font-family: serif');
  const monospace = await pictures('font-family: monospace');
  const red = await pictures('font-family: serif; background: red');

  expect(serif[0].equals(monospace[0])).toBe(true);
  expect(serif[0].equals(serif[1])).toBe(false);
  expect(serif[0].equals(red[0])).toBe(false);
});

test('a screenshot shows a tall view from top to bottom', async ({ render, page }) => {
  const tall = '<body style="margin: 0"><div style="height: 1500px; background: rgb(0, 128, 0)"></div>';
  const rendered = await render({ app: appWith(rawView({ body: tall })) });
  const picture = await rendered.screenshot();

  const greenRows = await page.evaluate(async (base64) => {
    const image = await createImageBitmap(await (await fetch(`data:image/png;base64,${base64}`)).blob());
    const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
    context.drawImage(image, 0, 0);
    const column = context.getImageData(image.width / 2, 0, 1, image.height).data;
    return column.filter((green, index) => index % 4 === 1 && green === 128).length;
  }, picture.toString('base64'));
  expect(greenRows).toBeGreaterThan(1495);
});
