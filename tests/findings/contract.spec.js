// How a fault in what a server declares is shown. Which faults there are is tested natively, in inspector/host.

import { appWith, expect, plainTool, rawView, test, textResult, viewUri } from '../support/index.js';
import { expectCases } from './cases.js';

const html = rawView({ body: '<p>Grüße 👋</p>' });
const withResource = (resource) => appWith(html, { resource });

test('a link or a resource that is no use fails in place of the view, and the fix can be pasted', async ({ mount }) => {
  await expectCases(mount, {
    link: {
      app: appWith(html, { tool: { _meta: { ui: { resourceUri: 'https://example.com/view' } } } }),
      finds: { 'link-invalid': 'ui://' },
      failsAt: 'link',
    },
    resource: {
      app: withResource({ mimeType: 'text/html' }),
      finds: { 'mime-type-invalid': 'text/html,' },
      failsAt: 'resource',
      paste: withResource,
    },
  });
});

test('a wrapped blob with a byte order mark renders', async ({ mount }) => {
  const blob = Buffer.from(`\ufeff${html}`).toString('base64').replace(/.{76}/g, '$&\r\n');
  const check = ({ view }) => expect(view.getByText('Grüße 👋')).toBeVisible();
  await expectCases(mount, { blob: { app: withResource({ text: undefined, blob }), check } });
});

test('a view embedded in a result, and a tool error, are explained in the conversation', async ({ mount }) => {
  const says =
    (words) =>
    ({ element }) =>
      expect(element.getByText(words)).toBeVisible();
  const content = [{ type: 'resource', resource: { uri: viewUri, mimeType: 'text/html', text: '<h1>hi</h1>' } }];
  await expectCases(mount, {
    embedded: {
      app: { tools: [{ tool: plainTool('show'), simulations: [{ name: 'a', toolResult: { content } }] }] },
      finds: { 'embedded-view': 'MCP-UI', 'no-views': '' },
      status: 'no-view',
      check: says('older MCP-UI dialect'),
    },
    error: {
      app: appWith(html, { simulation: { toolResult: { ...textResult('No such city.'), isError: true } } }),
      finds: { 'tool-error': 'No such city.' },
      check: says('returned an error: No such city.'),
    },
  });
});
