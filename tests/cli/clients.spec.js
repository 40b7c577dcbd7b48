// Asks MCP's official clients which answers they take. The command's native tests hold it to the same verdicts.
// `UPDATE_ANSWERS=1` rewrites them.

import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import * as current from '@modelcontextprotocol/client';
import { Client as FirstClient } from '@modelcontextprotocol/sdk/client/index.js';
import * as firstStdio from '@modelcontextprotocol/sdk/shared/stdio.js';
import * as firstTypes from '@modelcontextprotocol/sdk/types.js';
import { expect, test } from '@playwright/test';
import { root } from '../support/programs.js';

const file = (name) => path.join(root, 'cli/tests/answers', `${name}.json`);
const { examples, replacements, modernFields, envelopes } = JSON.parse(readFileSync(file('examples')));
const info = { name: 'test', version: '1' };
const MODERN = '2026-07-28';

const FIRST_SCHEMAS = {
  'tools/list': firstTypes.ListToolsResultSchema,
  'tools/call': firstTypes.CallToolResultSchema,
  'resources/list': firstTypes.ListResourcesResultSchema,
  'resources/templates/list': firstTypes.ListResourceTemplatesResultSchema,
  'resources/read': firstTypes.ReadResourceResultSchema,
  'prompts/list': firstTypes.ListPromptsResultSchema,
};
const params = { name: 'show', uri: 'ui://a' };
const second = (options) => ({
  create: () => new current.Client(info, options),
  ask: (client, method) => client.request({ method, params }),
  deserialize: current.deserializeMessage,
});
const first = {
  create: () => new FirstClient(info),
  ask: (client, method) => client.request({ method, params }, FIRST_SCHEMAS[method]),
  deserialize: firstStdio.deserializeMessage,
};
const CLIENTS = { legacy: [first, second()], modern: [second({ versionNegotiation: { mode: { pin: MODERN } } })] };

/** Whether the client comes through `method` when `line(id)` answers it. */
async function takes({ create, ask, deserialize }, method, line) {
  const { capabilities } = examples.initialize;
  const handshakes = { ...examples, 'server/discover': { ...modernFields, supportedVersions: [MODERN], capabilities } };
  const client = create();
  const transport = { start: async () => {}, close: async () => transport.onclose?.() };
  const refusal = new Promise((_, reject) => {
    transport.send = async ({ id, method: asked }) => {
      if (id === undefined) return;
      const text = asked === method ? line(id) : JSON.stringify({ jsonrpc: '2.0', id, result: handshakes[asked] });
      Promise.resolve(text)
        .then((text) => transport.onmessage(deserialize(text)))
        .catch(reject);
    };
    client.onerror = reject;
  });
  const run = client.connect(transport).then(() => method === 'initialize' || ask(client, method));
  const verdict = await Promise.race([run, refusal]).then(
    () => true,
    () => false,
  );
  await client.close();
  return verdict;
}

async function allTake(era, method, line) {
  return (await Promise.all(CLIENTS[era].map((client) => takes(client, method, line)))).every(Boolean);
}

const pathsIn = (value, prefix = []) =>
  Object.entries(typeof value === 'object' ? value : {}).flatMap(([key, inner]) => [
    [...prefix, key],
    ...pathsIn(inner, [...prefix, key]),
  ]);

function replaced(example, keys, name) {
  const copy = structuredClone(example);
  const owner = keys.slice(0, -1).reduce((value, key) => value[key], copy);
  if (name !== 'absent') owner[keys.at(-1)] = replacements[name];
  else if (Array.isArray(owner)) owner.splice(keys.at(-1), 1);
  else delete owner[keys.at(-1)];
  return copy;
}

test('the recorded verdicts on every field of every answer are those of the official clients', async () => {
  const verdicts = { fields: {}, envelopes: {} };
  for (const era of Object.keys(CLIENTS)) {
    for (const [method, fields] of Object.entries(examples)) {
      if (era === 'modern' && method === 'initialize') continue;
      const example = era === 'modern' ? { ...fields, ...modernFields } : fields;
      const takesResult = (result) => allTake(era, method, (id) => JSON.stringify({ jsonrpc: '2.0', id, result }));
      expect(await takesResult(example), `${era} ${method}`).toBe(true);
      // Which revisions a client speaks is no matter of form.
      for (const keys of pathsIn(example).filter(([key]) => key !== 'protocolVersion')) {
        const taken = [];
        for (const name of ['absent', ...Object.keys(replacements)]) {
          if (await takesResult(replaced(example, keys, name))) taken.push(name);
        }
        verdicts.fields[`${era} ${method} /${keys.join('/')}`] = taken.join(' ');
      }
    }
  }
  for (const [name, text] of Object.entries(envelopes)) {
    verdicts.envelopes[name] = await allTake('legacy', 'tools/call', (id) => text.replace('$ID', id));
  }

  if (process.env.UPDATE_ANSWERS) writeFileSync(file('verdicts'), `${JSON.stringify(verdicts, null, 2)}\n`);
  expect(verdicts).toEqual(JSON.parse(readFileSync(file('verdicts'))));
});
