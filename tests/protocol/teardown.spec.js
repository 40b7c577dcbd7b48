// Conformance: teardown.

import { expect, test, text, textResult, viewBox, withEachSdk } from './support.js';

const savesOnTeardown = () => {
  window.app.onteardown = async () => {
    await window.app.callServerTool({ name: 'show', arguments: { saving: true } });
    return {};
  };
};

withEachSdk(() => {
  test('removal waits for the reply, and calls are routed meanwhile', async ({ render }) => {
    const script = () => {
      window.app.onteardown = async () => {
        for (const step of ['draft', 'index']) await window.app.callServerTool({ name: 'show', arguments: { step } });
        return {};
      };
    };
    const inspector = await render({ view: { script }, oncalltool: () => textResult('Unused') });

    const order = await inspector.element.evaluate(async (node) => {
      const steps = [];
      node.oncalltool = async (params) => {
        await new Promise((resolve) => setTimeout(resolve, 50));
        steps.push(params.arguments.step);
        return { content: [] };
      };
      await node.teardown();
      return [...steps, 'removed'];
    });

    expect(order).toEqual(['draft', 'index', 'removed']);
    await expect(viewBox(inspector)).toHaveCount(0);
  });
});

test('a request to close leads to teardown, and what was sent just before it counts', async ({ render }) => {
  const inspector = await render({ view: { script: savesOnTeardown }, oncalltool: () => textResult('Saved') });

  await inspector.inView((content) => {
    window.app.updateModelContext({ content });
    window.app.requestTeardown();
  }, text('Picked Oslo'));

  await expect(viewBox(inspector)).toHaveCount(0);
  expect(inspector.calls).toMatchObject([{ arguments: { saving: true } }]);
  expect(await inspector.report()).toMatchObject({ status: 'no-view', modelContext: { content: text('Picked Oslo') } });
  await expect(inspector.element.getByText('It is 7 °C.')).toBeVisible();
});
