// The tools and data that every host is given.

const regions = ['EMEA', 'Americas', 'Asia Pacific'];

const row = (id) => ({
  id,
  customer: `Customer ${(id * 7919) % 100_000}`,
  region: regions[id % 3],
  revenue: ((id * 104_729) % 1_000_000) / 100,
  isActive: id % 2 === 0,
});

/** Rows whose JSON is about this many bytes. */
export function rowsOf(bytes) {
  const rows = [];
  for (let size = 0; size < bytes - 40; size += JSON.stringify(rows.at(-1)).length + 1) rows.push(row(rows.length));
  return rows;
}

export const resultOf = (structuredContent) => ({ content: [{ type: 'text', text: 'Done.' }], structuredContent });

export const toolName = (index) => `show_${index}`;

const annotations = { readOnlyHint: true, destructiveHint: false, openWorldHint: false };
const properties = {
  tool: { type: 'string', description: 'The name of this tool.' },
  region: { type: 'string', enum: regions },
  limit: { type: 'integer', minimum: 1 },
};

function viewTool(index, views, rows) {
  const name = toolName(index);
  const uri = `ui://bench/${index % views}.html`;
  const tool = {
    name,
    description: `Shows sales report ${index}, by customer and region.`,
    inputSchema: { type: 'object', properties },
    annotations,
    // sunpeak finds a view by the second key.
    _meta: { ui: { resourceUri: uri }, openai: { outputTemplate: uri } },
  };
  return { tool, simulations: [{ name: 'usual', toolInput: { tool: name }, toolResult: resultOf({ name, rows }) }] };
}

const appTool = (name) => ({
  tool: {
    name,
    description: `The view's ${name} call.`,
    inputSchema: { type: 'object' },
    annotations,
    _meta: { ui: { visibility: ['app'] } },
  },
});

/** `tools` tools that take turns at `views` views. Each has a result of 100 B, unless `bytes` lists another size. */
export function appOf({ tools = 2, views = 2, bytes = [] } = {}) {
  const viewTools = Array.from({ length: tools }, (_, index) => viewTool(index, views, rowsOf(bytes[index] ?? 100)));
  const resources = Array.from({ length: views }, (_, index) => ({
    uri: `ui://bench/${index}.html`,
    mimeType: 'text/html;profile=mcp-app',
    text: `${window.settings.view}<!-- ${index} -->`,
  }));
  return { name: 'Sales', tools: [...viewTools, appTool('rows'), appTool('report')], resources };
}

/** A tool's first simulation, with its view's HTML. */
export function simulationOf(app, name) {
  const { tool, simulations } = app.tools.find(({ tool }) => tool.name === name);
  return { ...simulations[0], html: app.resources.find(({ uri }) => uri === tool._meta.ui.resourceUri).text };
}
