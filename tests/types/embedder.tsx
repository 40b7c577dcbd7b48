// Compiled, never run: the package's types against those of both official SDKs, with no cast.

import type * as v2 from '@modelcontextprotocol/client';
import type { Client as ClientV1 } from '@modelcontextprotocol/sdk/client/index.js';
import type * as v1 from '@modelcontextprotocol/sdk/types.js';
import 'mcp-inspector-element';
import { McpInspector } from 'mcp-inspector-element/react';
import type { RenderOptions } from 'mcp-inspector-element/testing';

interface Server {
  client: v2.Client | ClientV1;
  tools: v1.Tool[] | v2.Tool[];
  resources: v1.ReadResourceResult['contents'] | v2.ReadResourceResult['contents'] | v2.Resource[];
  call(
    params: v1.CallToolRequest['params'] & v2.CallToolRequest['params'],
  ): Promise<v1.CallToolResult | v2.CallToolResult>;
}

export const accepted = ({ client, tools, resources, call }: Server) => [
  <mcp-inspector app={{ tools, resources }} oncalltool={(params) => call(params)} sandbox-url="/" theme="dark" />,
  <mcp-inspector client={client} />,
  <McpInspector app={{ tools, resources }} onCallTool={(params) => call(params)} sandboxUrl="/" theme="dark" />,
  <McpInspector client={client} />,
];

export const plainCallbacks = (old: ClientV1, current: v2.Client) => [
  <mcp-inspector oncalltool={(params) => old.callTool(params)} />,
  <mcp-inspector oncalltool={(params, { signal }) => current.callTool(params, { signal })} />,
];

export const combined = (client: v2.Client) => [
  <McpInspector client={client} app={{ id: 'prod', name: 'Shop' }} allowedTools={['save']} toolInput="{}" />,
  <mcp-inspector client={client} app={{ icon: '🛒' }} allowed-tools="*" />,
];

export const options: RenderOptions[] = [
  { allowedTools: ['save'], width: 400 },
  // @ts-expect-error There is no such option.
  { them: 'dark' },
];

export const refused = [
  // @ts-expect-error A tool needs a name.
  <mcp-inspector app={{ tools: [{ title: 'Nameless' }] }} />,
  // @ts-expect-error A callback returns a result.
  <McpInspector onCallTool={() => 'done'} />,
  // @ts-expect-error There is no such theme.
  <McpInspector theme="sepia" />,
];
