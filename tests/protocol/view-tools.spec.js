// Conformance: the tools that a view provides.

import { expect, exportedTrace, plainTool, press, prompt, test, textResult, withEachSdk } from './support.js';

const providing = {
  capabilities: { tools: { listChanged: true } },
  script: () => {
    window.ran = [];
    const handler = (name) => () => (window.ran.push(name), { content: [{ type: 'text', text: `Ran ${name}` }] });
    window.app.registerTool('look', { description: 'Reads.', annotations: { readOnlyHint: true } }, handler('look'));
    window.app.registerTool('erase', { description: 'Writes.' }, handler('erase'));
  },
};

/** A stand-in for the model that makes the calls which the test has put in `wanted`. */
function scriptedModel() {
  const wanted = [];
  return { wanted, onchat: () => ({ toolCalls: wanted.splice(0).map((name) => ({ name })) }) };
}

/** The views' tools, as the model is told of them. */
async function offered(inspector) {
  await inspector.call('send', 'Which tools are there?');
  return inspector.chats.at(-1).tools.filter(({ description }) => description.startsWith('From the open app'));
}

withEachSdk(() => {
  test("a view's tools are attributed and logged, shadow nothing, and ask unless read-only", async ({
    render,
    page,
  }) => {
    const { wanted, onchat } = scriptedModel();
    const oncalltool = () => textResult('From the server');
    const inspector = await render({ view: providing, tools: [plainTool('look')], onchat, oncalltool });
    const [look, erase] = await offered(inspector);
    expect(look.description).toBe('From the open app "sdk-view". Reads.');

    wanted.push('look', look.name, erase.name);
    await inspector.call('send', 'Tidy up');
    await expect(prompt(inspector)).toContainText('erase');
    await expect.poll(() => inspector.inView(() => window.ran)).toEqual(['look']);
    await press(inspector, 'Allow');
    await inspector.settled();

    const results = inspector.chats.at(-1).messages.filter(({ role }) => role === 'tool');
    expect(results.slice(1).map(({ content }) => content[0].text)).toEqual([
      'From the server',
      'Ran look',
      'Ran erase',
    ]);
    expect(inspector.calls).toMatchObject([{ name: 'look', source: 'model' }]);
    const sent = (await exportedTrace(page, inspector)).filter(({ lane }) => lane === 'host-to-view');
    expect(sent.filter(({ label }) => label === 'tools/call').map(({ message }) => message.params.name)).toEqual([
      'look',
      'erase',
    ]);
  });
});

test("a view's tools are there for the person too", async ({ render, page }) => {
  const inspector = await render({
    view: providing,
    ui: { permissions: { camera: {}, tools: {} } },
    onchat: () => ({}),
  });

  await test.step('tools come from tools/list alone: no frame is given WebMCP', async () => {
    const allowed = [page.locator('iframe'), page.frameLocator('iframe').locator('iframe')];
    for (const frame of allowed) await expect(frame).toHaveAttribute('allow', /^camera[^;]*$/);
    expect((await offered(inspector)).map(({ name }) => name.replace(/^view\d+_/, ''))).toEqual(['look', 'erase']);
  });

  await test.step("the person can call a view's tool from the controls", async () => {
    await inspector.element.getByRole('button', { name: /^view\d+_erase/ }).click();
    await press(inspector, 'Call');

    await expect(inspector.element.getByText('Ran erase')).toBeVisible();
  });
});
