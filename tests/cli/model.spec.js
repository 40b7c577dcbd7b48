// `--model`, against a loopback stand-in for each provider's protocol. What is asserted is what the provider is sent.

import { json } from 'node:stream/consumers';
import { drillDown } from '../support/demo.js';
import { drive } from '../support/index.js';
import { binary } from '../support/programs.js';
import { expect, plainTool, test, viewTool } from './fixtures.js';

const KEY = 'key-that-stays-in-the-process';

/** Each protocol: the model's name, where its key goes, and how it says a text or a call. */
const protocols = {
  openai: {
    model: 'stand-in',
    path: '/v1/chat/completions',
    keyIn: (headers) => headers.authorization.replace('Bearer ', ''),
    reply: ({ text, call }) => {
      const calls = call && [{ id: 'c1', type: 'function', function: { name: call, arguments: '{}' } }];
      return { choices: [{ message: { role: 'assistant', content: text, tool_calls: calls } }] };
    },
    messagesIn: (body) => body.messages,
    toolsIn: (body) => body.tools.map((tool) => tool.function.name),
  },
  anthropic: {
    model: 'anthropic::stand-in',
    path: '/v1/messages',
    keyIn: (headers) => headers['x-api-key'],
    reply: ({ text, call }) => ({
      content: [call ? { type: 'tool_use', id: 'c1', name: call, input: {} } : { type: 'text', text }],
    }),
    messagesIn: (body) => body.messages,
    toolsIn: (body) => body.tools.map((tool) => tool.name),
  },
  gemini: {
    model: 'gemini::stand-in',
    path: '/v1/models/stand-in:generateContent',
    keyIn: (headers) => headers['x-goog-api-key'],
    reply: ({ text, call }) => ({
      candidates: [
        { content: { role: 'model', parts: [call ? { functionCall: { name: call, args: {} } } : { text }] } },
      ],
    }),
    messagesIn: (body) => body.contents,
    toolsIn: (body) => body.tools.flatMap((tool) => tool.functionDeclarations.map(({ name }) => name)),
  },
};

/** Answers with `steps` in turn. With none left it never answers, and counts the requests that are given up. */
async function standIn(serve, protocol, steps) {
  const provider = { bodies: [], abandoned: 0 };
  const server = await serve({
    [protocol.path]: async (request, response) => {
      provider.bodies.push(await json(request));
      const step = steps.shift();
      if (!step) return response.on('close', () => provider.abandoned++);
      response.writeHead(step.status ?? 200, { 'content-type': 'application/json' });
      response.end(JSON.stringify(step.body ?? protocol.reply(step)));
    },
  });
  return Object.assign(provider, {
    server,
    options: ['--model', protocol.model, '--model-url', `${server.origin}/v1`],
  });
}

const drillDownSteps = () => [{ call: 'get_sales' }, { text: 'Step two.' }, { text: 'Step three.' }];

async function expectEmailCarriesEmea(inspector, protocol, provider) {
  await inspector.call('send', 'show me sales by region');
  await expect(inspector.element.getByText('Step two.').first()).toBeVisible();
  await drillDown(inspector);
  await inspector.call('send', 'email this to my team');
  await expect(inspector.element.getByText('Step three.').first()).toBeVisible();

  const [first, second, third] = provider.bodies;
  const last = (body) => JSON.stringify(protocol.messagesIn(body).at(-1));
  expect(protocol.toolsIn(first)).toEqual(['get_sales']);
  expect(last(second)).toContain('North America');
  expect(JSON.stringify(second)).not.toContain('Germany');
  expect(last(third)).toMatch(/<app-context>.*EMEA.*Germany.*<\/app-context>.*email this to my team/);
}

for (const [name, protocol] of Object.entries(protocols)) {
  test(`${name}: after the drill-down, "email this to my team" carries EMEA`, async ({ serve, inspect, page }) => {
    const provider = await standIn(serve, protocol, drillDownSteps());
    const heard = [];
    page.on('websocket', (socket) => socket.on('framereceived', ({ payload }) => heard.push(payload)));
    const env = { MODEL_API_KEY: KEY };
    const inspector = await inspect([...provider.options, '--', binary('demo-server'), '--stdio'], { env });
    await inspector.shown();

    await expectEmailCarriesEmea(inspector, protocol, provider);
    expect(provider.server.requests.map(({ headers }) => protocol.keyIn(headers))).toEqual([KEY, KEY, KEY]);
    expect(heard.join()).toContain('Step three.');
    expect(heard.join() + (await page.content())).not.toContain(KEY);
  });
}

test('the demo takes --model too', async ({ serve, start, page }) => {
  const provider = await standIn(serve, protocols.openai, drillDownSteps());
  await page.goto((await start(binary('demo-server'), ['--port', '0', ...provider.options])).match);
  const inspector = drive(page.locator('mcp-inspector'));
  await inspector.settled();
  await inspector.call('reset');
  await expectEmailCarriesEmea(inspector, protocols.openai, provider);
});

test('only model-visible tools are offered, under names that providers accept', async ({
  serve,
  scriptedServer,
  inspect,
}) => {
  const provider = await standIn(serve, protocols.openai, [{ call: 'sales_show' }, { text: 'Step two.' }]);
  const server = scriptedServer({
    tools: [viewTool('sales.show'), plainTool('poll', { _meta: { ui: { visibility: ['app'] } } })],
  });
  const inspector = await inspect([...provider.options, ...server.command], { env: { OPENAI_API_KEY: KEY } });
  await inspector.shown();
  await inspector.call('send', 'show it');

  await expect(inspector.view.getByText('sales.show ran')).toBeVisible();
  expect(protocols.openai.toolsIn(provider.bodies[0])).toEqual(['sales_show']);
  // OpenAI's key is for OpenAI, not for any URL that speaks its protocol.
  expect(JSON.stringify(provider.server.requests)).not.toContain(KEY);
});

test("a provider's refusal is shown without the key, and Stop ends its request", async ({
  serve,
  scriptedServer,
  inspect,
}) => {
  const provider = await standIn(serve, protocols.openai, [{ status: 401, body: { error: `Wrong key: ${KEY}` } }]);
  const inspector = await inspect([...provider.options, ...scriptedServer().command], { env: { MODEL_API_KEY: KEY } });
  await inspector.shown();
  await inspector.call('send', 'hello');
  expect(JSON.stringify((await inspector.settled()).findings)).toContain('Wrong key: [key]');

  await inspector.element.evaluate((element) => void element.send('hello again'));
  await expect.poll(() => provider.bodies).toHaveLength(2);
  await inspector.element.getByRole('button', { name: 'Stop' }).click();
  await expect.poll(() => provider.abandoned).toBe(1);
});
