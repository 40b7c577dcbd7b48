// The official example servers from npm, rendered from their unchanged output.

import path from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, test as base, viewMimeType } from './support/index.js';
import { root } from './support/programs.js';

const test = base.extend({
  /** Starts an example server, and gives `check` what it lists, mounted in one isolation mode after another. */
  withServer: async ({ mount }, use) => {
    const capabilities = { extensions: { 'io.modelcontextprotocol/ui': { mimeTypes: [viewMimeType] } } };
    const client = new Client({ name: 'test', version: '1.0.0' }, { capabilities });
    await use(async (name, args, check) => {
      const script = path.join(root, `node_modules/@modelcontextprotocol/server-${name}/dist/index.js`);
      await client.connect(
        new StdioClientTransport({ command: 'node', args: [script, '--stdio', ...args], stderr: 'ignore' }),
      );
      const { tools } = await client.listTools();
      const uri = tools.map((tool) => tool._meta?.ui?.resourceUri).find(Boolean);
      const { contents } = await client.readResource({ uri });
      for (const isolation of ['own-origin', 'srcdoc']) {
        await test.step(isolation, async () => {
          const oncalltool = (params) => client.callTool(params);
          const inspector = await mount({ isolation, app: { tools, resources: contents }, oncalltool });
          await check(inspector);
          await expectNoFalseAlarm(inspector, isolation);
          await inspector.element.evaluate((node) => node.remove());
        });
      }
    });
    await client.close();
  },
});

async function showsServerTime({ view, calls }) {
  const time = view.getByText(/^\d{4}-\d\d-\d\dT/);
  const first = await time.textContent();
  await view.getByRole('button', { name: 'Get Server Time' }).click();
  await expect(time).not.toHaveText(first);
  expect(calls.map(({ source }) => source)).toEqual(['user', 'app']);
}

const shows =
  (selector) =>
  ({ view }) =>
    expect(view.locator(selector).first()).toBeVisible();

const examples = {
  'basic-react': showsServerTime,
  'basic-vanillajs': showsServerTime,
  'basic-vue': showsServerTime,
  'basic-svelte': showsServerTime,
  'basic-preact': showsServerTime,
  'basic-solid': showsServerTime,
  'budget-allocator': shows('text=Engineering'),
  'cohort-heatmap': shows('text=/^100%?$/'),
  'customer-segmentation': shows('text=Enterprise'),
  'scenario-modeler': shows('option:text("Bootstrapped") >> ..'),
  'system-monitor': shows('text=/\\d+%/'),
  threejs: shows('canvas'),
  shadertoy: shows('canvas'),
  'sheet-music': shows('svg [data-name=note]'),
  transcript: shows('role=button[name=/start/i]'),
};

const inputs = { 'sheet-music': { abcNotation: 'X:1\nK:C\nC D E F|' } };

async function expectNoFalseAlarm(inspector, isolation) {
  const report = await inspector.settled();
  expect(report).toMatchObject({ status: 'rendered', isolation });
  expect(report.findings.filter((finding) => finding.severity !== 'info')).toEqual([]);
}

for (const [name, check] of Object.entries(examples)) {
  test(`${name} works, with no false alarm`, ({ withServer }) =>
    withServer(name, [], async (inspector) => {
      await inspector.run({ arguments: inputs[name] });
      await check(inspector);
    }));
}

test('pdf shows a local file, with no false alarm', async ({ withServer, context }, testInfo) => {
  const file = testInfo.outputPath('report.pdf');
  const printed = await context.newPage();
  await printed.setContent('<h1>Quarterly report</h1>');
  await printed.pdf({ path: file });
  await printed.close();

  await withServer('pdf', [file], async (inspector) => {
    await inspector.run({ arguments: { url: file } });
    await expect(inspector.view.getByText('Quarterly report')).toBeAttached();
  });
});
