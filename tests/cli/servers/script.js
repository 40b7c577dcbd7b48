// An MCP server that does what a script says, faults included, which the official SDK would not allow.
//
// A script has:
// - `tools`, `views` (HTML by URI), `meta` (for the views) and `readFor` (how long a read takes)
// - `results`, by tool. "hang", "exit" and "refuse" are special, as are `blockFor` and `stderr` in a result.
// - `raw`, by method: the texts to send in place of the answer, in Latin-1, with `$ID` for its id
// - `pageSize` and `stuckCursor`
// - `viewsWhen`, true or false: the state of the UI extension that views need

const mimeType = 'text/html;profile=mcp-app';
const block = (milliseconds) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);

/** Returns `answer(message, notify)`, which gives the bytes of each reply: none for a notification or a call that hangs. */
export function scripted(readScript) {
  let advertised;
  const methods = {
    initialize: (_, { capabilities, protocolVersion }) => {
      advertised = Boolean(capabilities.extensions?.['io.modelcontextprotocol/ui']?.mimeTypes.includes(mimeType));
      const serverInfo = { name: readScript().name ?? 'Scripted', version: '1.0.0' };
      return { protocolVersion, serverInfo, capabilities: { tools: {}, resources: {} } };
    },
    ping: () => ({}),
    'tools/list': ({ tools, pageSize = 100, stuckCursor, viewsWhen = advertised }, { cursor }) => {
      const start = stuckCursor ? 0 : Number(cursor ?? 0);
      const page = tools.slice(start, start + pageSize);
      return {
        tools: viewsWhen === advertised ? page : page.map((tool) => ({ ...tool, _meta: undefined })),
        nextCursor: stuckCursor ?? (start + pageSize < tools.length ? String(start + pageSize) : undefined),
      };
    },
    'resources/list': ({ views }) => ({ resources: Object.keys(views).map((uri) => ({ uri, name: uri, mimeType })) }),
    'resources/read': ({ views, meta, readFor = 0 }, { uri }) => {
      block(readFor);
      if (!(uri in views)) throw new Error(`No resource ${uri}`);
      return { contents: [{ uri, mimeType, text: views[uri], _meta: meta }] };
    },
    'tools/call': ({ results = {} }, { name, _meta }, notify) => {
      const result = results[name] ?? { content: [{ type: 'text', text: `${name} ran` }] };
      if (result === 'exit') {
        console.error('fatal: out of cheese');
        process.exit(7);
      }
      if (result === 'refuse') throw new Error(`${name} is refused`);
      if (result.stderr) console.error(result.stderr);
      if (result.blockFor) block(result.blockFor);
      if (result !== 'hang') return result;
      const params = { progressToken: _meta.progressToken, progress: 1, total: 2, message: 'Half way there' };
      notify({ jsonrpc: '2.0', method: 'notifications/progress', params });
    },
  };
  const reply = ({ id, method, params = {} }, notify) => {
    if (id === undefined) return;
    if (!methods[method]) return { jsonrpc: '2.0', id, error: { code: -32601, message: 'Method not found' } };
    try {
      const result = methods[method](readScript(), params, notify);
      return result && { jsonrpc: '2.0', id, result };
    } catch ({ message }) {
      return { jsonrpc: '2.0', id, error: { code: -32602, message } };
    }
  };
  return (message, notify) => {
    const raw = readScript().raw?.[message.method];
    if (raw) return raw.map((text) => Buffer.from(text.replaceAll('$ID', message.id), 'latin1'));
    return [reply(message, notify)].filter(Boolean).map((answer) => Buffer.from(JSON.stringify(answer)));
  };
}
