// Turns with `onchat`: what the model sees, what it may call, and how a turn ends.

import { appWith, expect, plainTool, rawView, test, textResult } from './support/index.js';

const tools = [
  plainTool('erase', { annotations: { readOnlyHint: false, destructiveHint: true, openWorldHint: false } }),
  plainTool('look'),
];
const app = appWith(rawView(), { simulation: null, tools });
const oncalltool = ({ name }) => ({ ...textResult(`${name} ran`), _meta: { hidden: 'for the view only' } });
const calling = (name) => ({ toolCalls: [{ name, arguments: { city: 'Oslo' } }] });
const inTurn =
  (...replies) =>
  () =>
    replies.shift() ?? { text: 'Finished.' };
const say = (inspector, text) => inspector.element.evaluate((element, text) => void element.send(text), text);

test('a read-only call runs at once, and its view joins the conversation', async ({ mount }) => {
  const inspector = await mount({ app, oncalltool, onchat: inTurn(calling('show')) });
  await inspector.element.getByRole('textbox', { name: /message/i }).fill('Weather?');
  await inspector.element.page().keyboard.press('Enter');

  await expect(inspector.view.getByText('Raw view')).toBeVisible();
  await expect(inspector.element.getByText('Finished.').first()).toBeVisible();
  expect(inspector.calls).toEqual([{ name: 'show', arguments: { city: 'Oslo' }, source: 'model' }]);
  const [user, assistant, tool] = inspector.chats[1].messages;
  expect(user).toEqual({ role: 'user', content: [{ type: 'text', text: 'Weather?' }] });
  expect(tool).toMatchObject({ role: 'tool', toolCallId: assistant.toolCalls[0].id, ...textResult('show ran') });
  expect(JSON.stringify(inspector.chats)).not.toContain('for the view only');
});

test('a tool that may write waits for the person', async ({ mount }) => {
  const inspector = await mount({ app, oncalltool, onchat: inTurn(calling('erase'), calling('erase')) });
  await say(inspector, 'Erase it');
  for (const [index, [answer, called]] of [
    ['Decline', []],
    ['Allow', ['erase']],
  ].entries()) {
    await inspector.settled();
    expect(inspector.calls).toEqual([]);
    await inspector.element.getByRole('button', { name: answer }).click();
    await expect.poll(() => inspector.chats).toHaveLength(index + 2);
    expect(inspector.calls.map(({ name }) => name)).toEqual(called);
    expect(Boolean(inspector.chats.at(-1).messages.at(-1).isError)).toBe(called.length === 0);
  }
});

test('Stop aborts the request, and a late reply calls nothing', async ({ mount, page }) => {
  const inspector = await mount({ app, oncalltool });
  await inspector.element.evaluate((element) => {
    element.onchat = (_, { signal }) => new Promise((resolve) => (window.turn = { signal, resolve }));
  });
  await say(inspector, 'Think');
  await inspector.element.getByRole('button', { name: 'Stop' }).click();
  expect(await page.evaluate(() => window.turn.signal.aborted)).toBe(true);

  await page.evaluate((reply) => window.turn.resolve(reply), calling('look'));
  await inspector.settled();
  expect(inspector.calls).toEqual([]);
});

test("the model's words stay text, and its failure is a finding", async ({ mount }) => {
  const replies = [{ text: '<img src=x alt=injected>' }];
  const onchat = () => replies.shift() ?? Promise.reject(new Error('Out of credit'));
  const inspector = await mount({ app, onchat });
  await say(inspector, 'One');
  await expect(inspector.element.getByText('<img src=x alt=injected>').first()).toBeVisible();

  await say(inspector, 'Two');
  expect(JSON.stringify((await inspector.settled()).findings)).toContain('Out of credit');
});
