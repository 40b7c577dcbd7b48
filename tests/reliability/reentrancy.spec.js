// Page code that calls back into the element from inside its callbacks and events.
/* global request */

import { doing, expectFindings } from '../findings/cases.js';
import { appWith, expect, rawView, test } from '../support/index.js';

const app = appWith(rawView());

test.afterEach(async ({ page }) => {
  const errors = await page.pageErrors();
  expect(errors.filter(({ message }) => message !== 'Thrown on purpose')).toEqual([]);
});

/** What page code may do from inside a callback or a listener. */
const meddlings = {
  reads: 'node.report(), node.tool, node.settled()',
  'sets properties': `node.host = 'spec', node.theme = 'dark', node.app = { ...node.app, name: 'Other' }, node.report()`,
  runs: 'node.run()',
  resets: 'node.reset(), node.teardown()',
  removes: 'node.remove()',
  moves: 'document.body.append(node)',
  throws: `(() => { throw new Error('Thrown on purpose') })()`,
};
const busyView = doing(() => {
  const content = [{ type: 'text', text: 'Hello' }];
  request('tools/call', { name: 'show' });
  request('resources/read', { uri: 'data://rows' });
  request('ui/message', { role: 'user', content });
  request('ui/update-model-context', { content });
  request('ui/open-link', { url: 'https://example.com' });
  request('ui/unknown');
});
/** A view has to load before any but the first is reached, so each shows that the one before it broke nothing. */
const hooks = [
  'statechange',
  'oncalltool',
  'onrequest',
  'onchat',
  'abort',
  'finding',
  'appmessage',
  'modelcontext',
  'openlink',
];

for (const [name, meddling] of Object.entries(meddlings)) {
  test(`page code that ${name} from inside any callback or listener breaks nothing`, async ({
    mount,
    page,
    sandbox,
  }) => {
    const bystander = await mount({ app, attributes: { chrome: 'none' } });
    const status = await page.evaluate(
      async ({ hooks, meddling, busyView, app, sandboxUrl }) => {
        const node = document.createElement('mcp-inspector');
        let awaited;
        const at = (place) => {
          if (place !== awaited?.hook) return;
          awaited.resolve();
          awaited = undefined;
          new Function('node', meddling)(node);
        };
        node.oncalltool = (_, { signal }) => {
          signal.onabort = () => at('abort');
          at('oncalltool');
          if (awaited?.hook !== 'abort') return { content: [{ type: 'text', text: 'Done.' }] };
          setTimeout(() => node.teardown());
          return new Promise(() => {});
        };
        node.onrequest = () => (at('onrequest'), { contents: [] });
        node.onchat = () => (at('onchat'), {});
        for (const hook of hooks.filter((hook) => !(hook in node))) node.addEventListener(hook, () => at(hook));
        Object.assign(node, { app: busyView, sandboxUrl, chrome: 'conversation', style: 'position: fixed; inset: 0' });

        for (const hook of hooks) {
          await new Promise((resolve) => {
            awaited = { hook, resolve };
            if (node.isConnected) node.reset();
            else document.body.append(node);
          });
          await new Promise((resolve) => setTimeout(resolve));
        }
        if (!node.isConnected) document.body.append(node);
        node.app = app;
        const { status } = await node.run();
        node.remove();
        return status;
      },
      { hooks, meddling, busyView, app, sandboxUrl: sandbox.urls['shared-origin'] },
    );
    expect(status).toBe('rendered');
    await expectFindings(bystander);
  });
}

test('a listener that answers every statechange with another does not hang the page', async ({ mount }) => {
  const inspector = await mount({ app });
  await expectFindings(inspector);
  const rounds = await inspector.element.evaluate((node) => {
    let rounds = 0;
    // A controlled component writes the settings back, as it was told them.
    node.addEventListener('statechange', ({ detail }) => {
      if (++rounds > 100) return;
      for (const [name, value] of Object.entries(detail.settings)) node.setAttribute(name, value);
    });
    node.theme = 'dark';
    return node.settled().then(() => rounds);
  });
  expect(rounds).toBeLessThan(10);
});
