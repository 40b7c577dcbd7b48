// Routes that serve a script over Streamable HTTP, and the OAuth server that can stand in front of them.

import { createHash, randomUUID } from 'node:crypto';
import { json, text } from 'node:stream/consumers';
import { scripted } from './script.js';

const reply = (response, body, status = 200) =>
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));

/** Beyond a script's own keys, `sse` answers with an event stream, and `status` gives an HTTP status by method. */
export function mcpRoute(script, onMessage) {
  const answer = scripted(() => script);
  return async (request, response) => {
    if (request.method !== 'POST') return response.writeHead(405).end();
    const body = await text(request);
    const message = JSON.parse(body);
    onMessage?.(body);
    if (script.status?.[message.method]) return response.writeHead(script.status[message.method]).end();
    const replies = answer(message, () => {});
    if (message.id === undefined) return response.writeHead(202).end();
    if (replies.length === 0) return;
    response.writeHead(200, { 'content-type': script.sse ? 'text/event-stream' : 'application/json' });
    const parts = script.sse ? replies.flatMap((bytes) => ['data: ', bytes, '\n\n']) : replies;
    response.end(Buffer.concat(parts.map((part) => Buffer.from(part))));
  };
}

/** Puts `server`'s /mcp behind OAuth with registration and PKCE. The person's answer is `consents`. */
export function requireOAuth(server, script) {
  const { origin } = server;
  const oauth = { consents: true, accessTokens: new Set(), refreshTokens: new Set(), issued: [], grants: [] };
  const challenges = new Map();
  const mcp = mcpRoute(script);
  Object.assign(server.routes, {
    '/mcp': (request, response) => {
      if (oauth.accessTokens.has(request.headers.authorization?.replace('Bearer ', ''))) return mcp(request, response);
      const challenge = `Bearer resource_metadata="${origin}/.well-known/oauth-protected-resource"`;
      response.writeHead(401, { 'www-authenticate': challenge }).end();
    },
    '/.well-known/oauth-protected-resource': (_, response) =>
      reply(response, { resource: `${origin}/mcp`, authorization_servers: [origin] }),
    '/.well-known/oauth-authorization-server': (_, response) =>
      reply(response, {
        issuer: origin,
        authorization_endpoint: `${origin}/authorize`,
        token_endpoint: `${origin}/token`,
        registration_endpoint: `${origin}/register`,
        response_types_supported: ['code'],
        code_challenge_methods_supported: ['S256'],
      }),
    '/register': async (request, response) => reply(response, { ...(await json(request)), client_id: 'issued' }, 201),
    '/authorize': (request, response) => {
      const query = new URL(request.url, origin).searchParams;
      const code = randomUUID();
      challenges.set(code, query.get('code_challenge'));
      const answer = { state: query.get('state'), ...(oauth.consents ? { code } : { error: 'access_denied' }) };
      response.writeHead(302, { location: `${query.get('redirect_uri')}?${new URLSearchParams(answer)}` }).end();
    },
    '/token': async (request, response) => {
      const form = new URLSearchParams(await text(request));
      const proof = createHash('sha256')
        .update(form.get('code_verifier') ?? '')
        .digest('base64url');
      if (challenges.get(form.get('code')) !== proof && !oauth.refreshTokens.delete(form.get('refresh_token'))) {
        return reply(response, { error: 'invalid_grant' }, 400);
      }
      const [access, refresh] = [randomUUID(), randomUUID()];
      oauth.accessTokens.add(access);
      oauth.refreshTokens.add(refresh);
      oauth.issued.push(access, refresh);
      oauth.grants.push(form.get('grant_type'));
      reply(response, { token_type: 'Bearer', access_token: access, refresh_token: refresh, expires_in: 3600 });
    },
  });
  return oauth;
}
