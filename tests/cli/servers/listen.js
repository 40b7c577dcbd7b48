// Serves over HTTP the script in the folder given as its argument, and prints its origin. It ends with its stdin.
//
// `/mcp` is the endpoint, behind OAuth if the script has an `accessToken`. `redirects` gives a location by path.

import { createServer } from 'node:http';
import { log, readScript } from './folder.js';
import { mcpRoute, requireOAuth } from './http.js';

const script = readScript();
const routes = { '/mcp': mcpRoute(script, log) };
const server = createServer((request, response) => {
  const [path] = request.url.split('?');
  log(JSON.stringify({ method: 'http', headers: request.headers }));
  if (script.redirects?.[path]) return response.writeHead(307, { location: script.redirects[path] }).end();
  return routes[path] ? routes[path](request, response) : response.writeHead(404).end();
});
server.listen(0, '127.0.0.1', () => {
  const origin = `http://127.0.0.1:${server.address().port}`;
  if (script.accessToken) requireOAuth({ origin, routes }, script).accessTokens.add(script.accessToken);
  console.log(origin);
});
process.stdin.resume().on('end', () => process.exit());
