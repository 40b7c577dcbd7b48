// The public types. They are structural, so the official SDKs' own types fit without a cast.

import type { InspectorSettings, SettingAttributes, SettingOptions } from './generated/settings.js';

export type { InspectorSettings, SettingOptions };

export type JsonObject = Record<string, unknown>;

export interface ContentBlock {
  type: string;
  text?: string | undefined;
}

export interface Tool {
  name: string;
  title?: string | undefined;
  description?: string | undefined;
  inputSchema?: object | undefined;
  outputSchema?: object | undefined;
  annotations?: object | undefined;
  _meta?: object | undefined;
}

export interface CallToolResult {
  content?: readonly (ContentBlock | JsonObject)[] | undefined;
  structuredContent?: unknown;
  isError?: boolean | undefined;
  _meta?: object | undefined;
}

/** An entry of `resources/list`, or an item of a `resources/read` result. */
export interface Resource {
  uri: string;
  name?: string | undefined;
  mimeType?: string | undefined;
  _meta?: object | undefined;
  text?: string | undefined;
  blob?: string | undefined;
  html?: string | undefined;
}

export interface Simulation {
  name: string;
  userMessage?: string;
  /** An object, or its JSON text. */
  toolInput?: object | string;
  toolResult?: CallToolResult;
  hostContext?: object;
  /** Answers to the view's own calls. In a list, the first shallow match of `when` wins. */
  serverTools?: Record<string, CallToolResult | { when: object; result: CallToolResult }[]>;
}

export interface App {
  /** Says which server this is: a new id starts afresh. Without it, `name`, `server-url` and `client` do. */
  id?: string | undefined;
  name?: string | undefined;
  icon?: string | undefined;
  /** Needed unless `client` is set. The client then lists the tools, and these only give them simulations. */
  tools?: readonly (Tool | { tool: Tool; simulations?: readonly Simulation[] })[] | undefined;
  resources?: readonly Resource[] | undefined;
}

export interface CallToolParams {
  name: string;
  arguments: JsonObject;
  _meta?: JsonObject;
}

export interface Progress {
  progress: number;
  total?: number | undefined;
  message?: string | undefined;
}

export interface CallToolContext {
  source: 'user' | 'app' | 'model';
  signal: AbortSignal;
  onProgress: (progress: Progress) => void;
}

export type ChatMessage =
  | { role: 'user'; content: ContentBlock[] }
  | { role: 'assistant'; content: ContentBlock[]; toolCalls?: { id: string; name: string; arguments: JsonObject }[] }
  | {
      role: 'tool';
      toolCallId: string;
      name: string;
      content: ContentBlock[];
      structuredContent?: unknown;
      isError?: boolean;
    };

export interface ModelContext {
  content?: ContentBlock[];
  structuredContent?: JsonObject;
}

/** Everything a model receives for one turn. */
export interface ChatRequest {
  conversationId: string;
  host: string;
  messages: ChatMessage[];
  tools: { name: string; description?: string; inputSchema: JsonObject }[];
  /** The latest context of each view that has sent one, with the view that was used last at the end. */
  appContext: (ModelContext & { tool: string })[];
}

export interface ChatReply {
  text?: string;
  toolCalls?: { name: string; arguments?: JsonObject }[];
}

type Awaitable<T> = T | PromiseLike<T>;

export type CallToolCallback = (params: CallToolParams, context: CallToolContext) => Awaitable<CallToolResult>;
export type RequestCallback = (
  request: { method: string; params: JsonObject },
  context: { signal: AbortSignal },
) => Awaitable<unknown>;
export type ChatCallback = (request: ChatRequest, context: { signal: AbortSignal }) => Awaitable<ChatReply>;

/** A connected client of the official SDK, v1 or v2, or any object whose methods take a request's params as theirs do. */
export interface McpClient {
  listTools(...parameters: never[]): Promise<unknown>;
  callTool(...parameters: never[]): Promise<unknown>;
  readResource(...parameters: never[]): Promise<unknown>;
  listResources?(...parameters: never[]): Promise<unknown>;
  listResourceTemplates?(...parameters: never[]): Promise<unknown>;
  listPrompts?(...parameters: never[]): Promise<unknown>;
}

export interface Finding {
  code: string;
  severity: 'error' | 'warning' | 'info';
  blame: 'app' | 'server' | 'embedder' | 'user' | 'host';
  message: string;
  fix?: string;
  /** How many times it happened. */
  count: number;
  /** The profile it was found under, for a finding about a view. */
  host?: string;
}

export interface Report {
  status: 'idle' | 'pending' | 'rendered' | 'no-view' | 'failed';
  isolation: 'own-origin' | 'shared-origin' | 'srcdoc';
  /** The last step reached: none, link, resource, sandbox, script, handshake, input, result or size. */
  stage: string;
  modelContext: ModelContext | null;
  findings: Finding[];
  /** The tool calls that the current view has made, oldest first. */
  calls: { name: string; arguments: JsonObject }[];
}

export type Theme = InspectorSettings['theme'];
export type DisplayMode = InspectorSettings['displayMode'];
export type Chrome = InspectorSettings['chrome'];

/** A host profile in the format of the built-in ones. It inherits what it leaves out from `extends`. */
export interface HostProfile extends JsonObject {
  id: string;
  label?: string;
  extends?: string;
}

export interface InspectorEvents {
  /** A setting or the status changed. `settings` holds the attributes by name. */
  statechange: CustomEvent<{ status: Report['status']; stage: string; settings: Record<string, string> }>;
  finding: CustomEvent<Finding>;
  appmessage: CustomEvent<{ role: 'user'; content: ContentBlock[] }>;
  modelcontext: CustomEvent<ModelContext>;
  openlink: CustomEvent<{ url: string }>;
  download: CustomEvent<{ contents: JsonObject[] }>;
}

export interface RunOptions {
  /** The selected tool by default. */
  tool?: string | undefined;
  /** What the input editor holds by default. */
  arguments?: object | undefined;
  /** Shown in the conversation before the call, as what the person said. */
  userMessage?: string | undefined;
}

export interface InspectorData {
  /** An object, or its JSON text. */
  app: App | string | null | undefined;
  client: McpClient | null | undefined;
  hostContext: object | null | undefined;
  hosts: readonly HostProfile[] | null | undefined;
}

export interface InspectorCallbacks {
  oncalltool: CallToolCallback | null | undefined;
  onrequest: RequestCallback | null | undefined;
  onchat: ChatCallback | null | undefined;
}

type ElementEvents = HTMLElementEventMap & InspectorEvents;

export interface McpInspectorElement extends HTMLElement, InspectorSettings, InspectorData, InspectorCallbacks {
  /** Calls the live tool. */
  run(options?: RunOptions): Promise<Report>;
  /** Loads a tool's view and checks it as far as the input, without calling the tool. */
  probe(options?: RunOptions): Promise<Report>;
  /** Sends a user message. */
  send(text: string): Promise<Report>;
  /** Reads the resources again and reloads the views. */
  reload(): Promise<Report>;
  /** Starts a new conversation. */
  reset(): Promise<Report>;
  /** Resolves once the current view has its result and has gone quiet, or has failed. It never rejects. */
  settled(): Promise<Report>;
  report(): Report;
  /** Closes the views gracefully. */
  teardown(): Promise<void>;

  addEventListener<Type extends keyof ElementEvents>(
    type: Type,
    listener: (this: McpInspectorElement, event: ElementEvents[Type]) => unknown,
    options?: boolean | AddEventListenerOptions,
  ): void;
  addEventListener(
    type: string,
    listener: EventListenerOrEventListenerObject,
    options?: boolean | AddEventListenerOptions,
  ): void;
  removeEventListener<Type extends keyof ElementEvents>(
    type: Type,
    listener: (this: McpInspectorElement, event: ElementEvents[Type]) => unknown,
    options?: boolean | EventListenerOptions,
  ): void;
  removeEventListener(
    type: string,
    listener: EventListenerOrEventListenerObject,
    options?: boolean | EventListenerOptions,
  ): void;
}

export type Optional<T> = { [Key in keyof T]?: T[Key] | undefined };

/** The props of the literal tag in JSX. */
export type InspectorAttributes = SettingAttributes &
  Optional<
    InspectorData &
      InspectorCallbacks & { [Type in keyof InspectorEvents as `on${Type}`]: (event: InspectorEvents[Type]) => void }
  >;

declare global {
  interface HTMLElementTagNameMap {
    'mcp-inspector': McpInspectorElement;
  }

  // Merging with React's global namespace adds the tag to JSX without importing React, which many embedders lack.
  // eslint-disable-next-line @typescript-eslint/no-namespace
  namespace React.JSX {
    interface IntrinsicElements {
      'mcp-inspector': InspectorAttributes & {
        key?: string | number | undefined;
        ref?: { current: McpInspectorElement | null } | ((element: McpInspectorElement | null) => void) | undefined;
        style?: object | undefined;
        [attribute: string]: unknown;
      };
    }
  }
}
