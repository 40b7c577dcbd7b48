// The server gets what was typed, nobody's work is thrown away, and the screen says what is so.

import { echo, shop } from '../element/fixtures.js';
import { appWith, expect, plainTool, rawView, test, textResult } from '../support/index.js';

test.use({ viewport: { width: 1400, height: 900 } });

const button = (page, name) => page.getByRole('button', { name, exact: true });
const textbox = (page, name) => page.getByRole('textbox', { name, exact: true });

test('the form sends null and an empty string, and refuses a number that it would alter', async ({ page, mount }) => {
  const properties = { note: { type: 'string' }, owner: { type: ['string', 'null'] }, id: { type: 'integer' } };
  const app = { tools: [plainTool('save', { inputSchema: { type: 'object', properties } })] };
  const inspector = await mount({ app, oncalltool: echo });
  for (const number of ['9007199254740993', '1e999']) {
    await textbox(page, 'id').fill(number);
    await expect(page.getByText(`cannot hold the number ${number} exactly`)).toBeVisible();
    await expect(button(page, 'Run')).toBeDisabled();
  }
  await textbox(page, 'id').fill('9007199254740991');
  await button(page, 'Empty string').first().click();
  await button(page, 'null').click();
  await button(page, 'Run').click();
  await expect
    .poll(() => inspector.calls)
    .toMatchObject([{ arguments: { id: 9007199254740991, note: '', owner: null } }]);

  const report = await inspector.element.evaluate((node) => node.run({ arguments: { id: [Infinity] } }));
  expect(report.findings).toContainEqual(expect.objectContaining({ code: 'run-invalid' }));
  expect(inspector.calls).toHaveLength(1);
});

test('a draft outlives a change of host, and an edit a change of simulation and a live result', async ({
  page,
  mount,
}) => {
  const inspector = await mount({ app: shop(), oncalltool: echo });
  await textbox(page, 'Message').fill('Half a thought');
  await button(page, 'Edit the result').click();
  await textbox(page, 'Result JSON').fill('{"content": [], "mine": true}');
  await inspector.set({ host: 'chatgpt', simulation: 'rain' });
  await expect(textbox(page, 'Result JSON')).toHaveValue(/Rain/);
  await inspector.set({ simulation: 'default' });
  await expect(textbox(page, 'Result JSON')).toHaveValue(/mine/);

  await button(page, 'Run').click();
  await expect(textbox(page, 'Result JSON')).toHaveValue(/Called show/);
  await button(page, 'Bring back what you typed').click();
  await expect(textbox(page, 'Result JSON')).toHaveValue(/mine/);

  await button(page, 'Compare hosts').click();
  await page.getByRole('checkbox', { name: 'Claude' }).check();
  await expect(inspector.element).toHaveAttribute('compare', 'chatgpt claude');
  await expect(textbox(page, 'Message')).toHaveValue('Half a thought');
});

test('under Compare, the context strip and the model follow the view that was last pressed', async ({
  page,
  mount,
}) => {
  const script = `ready.then(({ hostInfo }) => request('ui/update-model-context', { content: [{ type: 'text', text: 'From ' + hostInfo.name }] }))`;
  const inspector = await mount({
    app: appWith(rawView({ script })),
    attributes: { compare: 'claude chatgpt', chrome: 'conversation' },
    onchat: () => ({ text: 'Sent.' }),
  });
  await inspector.settled();
  await page.locator('[data-shell=chatgpt] iframe').contentFrame().frameLocator('iframe').getByText('Raw view').click();
  await expect(page.locator('[part=model-context]')).toHaveText(/in ChatGPT.*From chatgpt/i);
  await inspector.call('send', 'Email this');
  expect(inspector.chats).toMatchObject([{ host: 'chatgpt', appContext: [{ tool: 'show' }] }]);
});

test('a simulation whose view deletes as it loads asks first, and a press in the view is enough', async ({
  page,
  mount,
}) => {
  const wipe = `request('tools/call', { name: 'wipe' })`;
  const app = shop(rawView({ body: `<button onclick="${wipe}">Delete</button>`, script: `ready.then(() => ${wipe})` }));
  const inspector = await mount({ app, oncalltool: echo });
  await expect(page.getByRole('alertdialog')).toContainText('Let the app call wipe on the live server?');
  await button(page, 'Decline').click();
  expect(inspector.calls).toEqual([]);
  await inspector.view.getByText('Delete').click();
  await expect.poll(() => inspector.calls).toMatchObject([{ name: 'wipe', source: 'app' }]);
});

test("one server's view never reaches the next, though both are set in one tick", async ({ mount }) => {
  const script = `handlers['ui/resource-teardown'] = () => request('tools/call', { name: 'wipe' })`;
  const app = shop(rawView({ script }));
  const inspector = await mount({ app: { ...app, name: 'Prod' }, oncalltool: () => textResult('Prod') });
  await inspector.run({ arguments: { account: 'secret' } });
  const reached = await inspector.element.evaluate(
    async (node, app) => {
      const reached = [];
      Object.assign(node, { app, oncalltool: ({ name }) => (reached.push(name), { content: [] }) });
      await node.settled();
      await node.teardown();
      return reached;
    },
    { ...app, name: 'Stage' },
  );
  expect(reached).toEqual([]);
  await expect(inspector.element).not.toContainText('secret');
});
