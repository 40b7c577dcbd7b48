// The `ui/notifications/sandbox-*` messages, which set a view up and are never relayed.

const PREFIX = 'ui/notifications/sandbox-';

type Name = 'proxy-ready' | 'prepared' | 'resource-ready' | 'view-started' | 'failed';

/** What the element sends, once. The host has already made every decision in it. */
export interface ViewResource {
  html: string;
  policy: string;
  allow: string;
  title: string;
  size?: [width: number, height: number];
  ownOrigin?: { template: string; identity: string };
}

export const sandboxMessage = (name: Name, params: object = {}) => ({ jsonrpc: '2.0', method: PREFIX + name, params });

/** The rest of a sandbox message's method name, or undefined for any other message. */
export function sandboxName({ data }: MessageEvent<{ method?: unknown } | null>): string | undefined {
  const method = data?.method;
  return typeof method === 'string' && method.startsWith(PREFIX) ? method.slice(PREFIX.length) : undefined;
}

export const resourceOf = ({ data }: MessageEvent<{ params: ViewResource }>) => data.params;
export const originsOf = ({ data }: MessageEvent<{ params: { template: string; identities: string[] } }>) =>
  data.params;
export const themeOf = ({ data }: MessageEvent<{ params: { theme: string } }>) => data.params.theme;
