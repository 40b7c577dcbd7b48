// Arguments and results: what the SDK would discard, and what breaks a schema.
/* global app */

import { appWith, expect, plainTool, rawView, sdkView, test, textResult } from '../support/index.js';
import { doing, expectCases, expectFindings, stacked } from './cases.js';

const returning = (toolResult, tool) => appWith(rawView(), { tool, simulation: { toolResult } });
const text = { type: 'text', text: 'A summary.' };
const png = 'iVBORw0KGgo=';

const results = {
  "an image in a model API's shape": { content: [{ type: 'image', source: { type: 'base64', data: png } }] },
  'an image with mime_type': { content: [text, { type: 'image', data: png, mime_type: 'image/png' }] },
  'an image as a data URL': {
    content: [text, { type: 'image', data: `data:image/png;base64,${png}`, mimeType: 'image/png' }],
  },
  'an image in URL-safe base64': {
    content: [text, { type: 'image', data: `${'A'.repeat(400)}-_-_`, mimeType: 'image/png' }],
  },
  'a good image': { content: [text, { type: 'image', data: png, mimeType: 'image/png' }] },
  'text that is an object': { content: [{ type: 'text', text: { rows: 3 } }] },
  'a made-up type': { content: [text, { type: 'json', json: {} }] },
  'a bare string': { content: ['A summary.'] },
  'content that is a string': { content: 'A summary.' },
  'null annotations': { content: [{ ...text, annotations: null }] },
  'an audience that is a string': { content: [{ ...text, annotations: { audience: 'user' } }] },
  'a priority past 1': { content: [{ ...text, annotations: { priority: 5 } }] },
  'a date with no zone': { content: [{ ...text, annotations: { lastModified: '2026-01-26T10:00:00' } }] },
  'good annotations': {
    content: [{ ...text, annotations: { audience: ['user'], priority: 0.5, lastModified: '2026-01-26T10:00:00Z' } }],
  },
  'a link with no name': { content: [text, { type: 'resource_link', uri: 'file:///a' }] },
  'a link with a null title': { content: [text, { type: 'resource_link', uri: 'file:///a', name: 'a', title: null }] },
  'a resource with a null mimeType': {
    content: [text, { type: 'resource', resource: { uri: 'file:///a', text: 'a', mimeType: null } }],
  },
  'structuredContent that is an array': { content: [text], structuredContent: [1, 2] },
  'null structuredContent': { content: [text], structuredContent: null },
  'null isError': { content: [text], isError: null },
  'null _meta': { content: [text], _meta: null },
  'unknown fields': { content: [{ ...text, extra: 1 }], extra: 1 },
};

test('a result is called invalid exactly when an official SDK discards it', async ({ mount }) => {
  const names = Object.keys(results);
  const tools = [plainTool('get')];
  const oncalltool = ({ arguments: { name } }) => results[name];
  const discarded = new Set();
  for (const version of [1, 2]) {
    const { settled, inView } = await mount({
      app: appWith(sdkView({ version }), { tools }),
      oncalltool,
      style: stacked,
    });
    await settled();
    // The SDK drops some replies without rejecting, so a last good call marks the end.
    const rejected = await inView(async (names) => {
      const left = new Set(names);
      const get = (name) => app.callServerTool({ name: 'get', arguments: { name } });
      for (const name of names)
        get(name).then(
          () => left.delete(name),
          () => {},
        );
      await get('a good image');
      return [...left];
    }, names);
    for (const name of rejected) discarded.add(name);
  }
  const inspector = await mount({ attributes: { host: 'text' } });
  const named = [];
  for (const name of names) {
    await inspector.set({ app: returning(results[name]) });
    if ((await inspector.settled()).findings.some(({ code }) => code === 'result-invalid')) named.push(name);
  }
  expect(named).toEqual(names.filter((name) => discarded.has(name)));
  expect(named).toContain(names[0]);
});

test('arguments and results are checked against their schemas', async ({ mount }) => {
  const schema = {
    type: 'object',
    properties: { city: { $ref: '#/$defs/city' }, days: { type: ['integer', 'null'] } },
    required: ['city'],
    $defs: { city: { type: 'string' } },
  };
  const given = (toolInput, inputSchema = schema) =>
    appWith(rawView(), { tool: { inputSchema }, simulation: { toolInput } });
  const giving = (structuredContent) => returning({ content: [text], structuredContent }, { outputSchema: schema });
  const inspector = await mount({ attributes: { host: 'text' } });
  for (const [name, [app, finds]] of Object.entries({
    'a missing argument': [given({}), { 'arguments-invalid': 'city' }],
    'a mistyped argument': [given({ city: 'Oslo', days: '3' }), { 'arguments-invalid': '/days' }],
    'good arguments': [given({ city: 'Oslo', days: null })],
    'a mistyped result': [giving({ city: 7 }), { 'output-invalid': '/city' }],
    'a good result': [giving({ city: 'Oslo', more: true })],
    'a schema that cannot be followed': [
      given({ city: 'Oslo' }, { ...schema, $defs: {} }),
      { 'schema-unchecked': '#/$defs/city' },
    ],
    'a pattern': [given({ id: 'a-1' }, { type: 'object', properties: { id: { pattern: '^[\\w\\-]+$' } } })],
  })) {
    await inspector.set({ app });
    await test.step(name, () => expectFindings(inspector, finds, 'no-view'));
  }
  await expectCases(mount, {
    "the view's arguments": {
      app: doing(`() => request('tools/call', { name: 'show', args: { city: 'Oslo' } })`, {
        tool: { inputSchema: schema },
      }),
      oncalltool: () => textResult('Done.'),
      finds: { 'view-arguments-invalid': 'city' },
    },
  });
});
