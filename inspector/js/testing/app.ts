// The `app` that a test renders: given, read from a snapshot file, or listed by a client.

import { readFile } from 'node:fs/promises';
import type { AdaptedClient } from '../client.js';
import type { App, JsonObject, Resource, Simulation, Tool } from '../types.js';

async function readApp(path: string | URL): Promise<App> {
  const text = new TextDecoder().decode(await readFile(path));
  try {
    return JSON.parse(text) as App;
  } catch (cause) {
    throw new Error(`${String(path)} is not JSON: ${(cause as Error).message}`, { cause });
  }
}

const entriesOf = ({ tools = [] }: App): { tool: Tool; simulations?: readonly Simulation[] }[] =>
  tools.map((entry) => ('tool' in entry ? entry : { tool: entry }));

/** As in the element, a client lists the tools and resources, and `app` adds the rest. */
export async function appFrom(given: App | string | URL | undefined, server: AdaptedClient | undefined): Promise<App> {
  const app = typeof given === 'string' || given instanceof URL ? await readApp(given) : given;
  if (!server) {
    if (!app) throw new Error('render() needs an app or a client, as an option or in inspectorDefaults.');
    return app;
  }
  const [tools, listed] = await Promise.all([list<Tool>(server, 'tools'), list<Resource>(server, 'resources')]);
  const [entries, own] = [entriesOf(app ?? {}), app?.resources ?? []];
  const lost = entries.find(({ tool }) => !tools.some(({ name }) => name === tool.name));
  if (lost) throw new Error(`app has the tool "${lost.tool.name}", which the client does not list.`);
  return {
    ...app,
    name: app?.name ?? server.name,
    tools: tools.map((tool) => ({ ...entries.find((entry) => entry.tool.name === tool.name), tool })),
    resources: [...own, ...listed.filter(({ uri }) => !own.some((resource) => resource.uri === uri))],
  };
}

async function list<Item>(server: AdaptedClient, key: string): Promise<Item[]> {
  const items: Item[] = [];
  const cursors = new Set<unknown>();
  let cursor: unknown;
  do {
    if (cursors.has(cursor)) throw new Error(`${key}/list returned the cursor ${JSON.stringify(cursor)} twice.`);
    cursors.add(cursor);
    try {
      const request = { method: `${key}/list`, params: cursor ? { cursor } : {} };
      const page = (await server.request(request, { signal: new AbortController().signal })) as JsonObject;
      items.push(...(page[key] as Item[]));
      cursor = page.nextCursor;
    } catch (error) {
      if ((error as JsonObject).code === -32601) break;
      throw error;
    }
  } while (cursor);
  return items;
}

/** The element's `app`, `tool` and `simulation`. A simulation given as an object is added to its tool. */
export function withSimulation(
  app: App,
  tool: string | undefined,
  simulation: string | (Partial<Simulation> & { tool?: string }) | undefined,
): { app: App; tool?: string | undefined; simulation?: string | undefined } {
  if (simulation === undefined) return { app, tool };
  const entries = entriesOf(app);
  if (typeof simulation === 'string') {
    const owner = entries.find(({ simulations }) => simulations?.some(({ name }) => name === simulation));
    return { app, tool: tool ?? owner?.tool.name, simulation };
  }
  const { tool: owner = tool, ...fields } = simulation;
  if (!owner) throw new Error('A simulation given as an object needs a tool: set its "tool", or the tool option.');
  const added = { name: 'test', ...fields };
  const tools = entries.map((entry) => (entry.tool.name === owner ? { ...entry, simulations: [added] } : entry));
  return { app: { ...app, tools }, tool: owner, simulation: added.name };
}
