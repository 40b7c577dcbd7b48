// The page of `mcp-apps inspect`: joins the element, the URL and the socket.

import type { App, InspectorEvents, Simulation, Tool } from '../../inspector/js/types.js';
import { Bridge, type Inspector } from './bridge.js';
import { part, showState, showStatus, showStderr, toggleDrawer, type Status } from './status-bar.js';
import { attributesIn, hostContextIn, inputIn, withSettings } from './url-settings.js';

type ServedApp = App & { tools: { tool: Tool; simulations: Simulation[] }[] };

interface Update {
  status?: Status;
  app?: ServedApp | null;
  stderr?: string[];
}

/** Browsers ignore a page that rewrites its address as often as a held key repeats. */
const URL_DELAY_MS = 100;

const inspector = document.querySelector('mcp-inspector') as HTMLElement as Inspector;
const query = new URLSearchParams(location.search);
let viewRevision: number | undefined;
let urlTimer: ReturnType<typeof setTimeout> | undefined;

const bridge = new Bridge<Update>(({ status, app, stderr }) => {
  if (stderr) showStderr(stderr);
  if (status) follow(status);
  if (app) show(app);
});
void bridge.closed.then(() => showState({ name: 'stopped' }));
inspector.oncalltool = bridge.callTool;
inspector.onrequest = bridge.relay;
document.body.dataset.theme = query.get('theme') ?? '';

function follow(status: Status): void {
  showStatus(status);
  if (viewRevision === undefined) {
    if (status.serverUrl) inspector.setAttribute('server-url', status.serverUrl);
    if (status.model) inspector.onchat = (request, context) => bridge.request('chat', request, context);
  } else if (viewRevision !== status.viewRevision) {
    inspector.reload();
  }
  viewRevision = status.viewRevision;
}

function show(app: ServedApp): void {
  document.title = `${app.name} · mcp-apps`;
  const isFirst = inspector.hidden;
  // Before anything rewrites the address, which would mend its bytes.
  const isInputRead = isFirst && applyInput();
  if (isFirst) applyUrl(app);
  inspector.app = app;
  inspector.hidden = false;
  if (isInputRead && query.get('autoRun') === 'true') autoRun();
}

function applyUrl({ tools }: { tools: { tool: Tool; simulations: Simulation[] }[] }): void {
  // In sunpeak a simulation's name is enough to find its tool.
  const owner = tools.find(({ simulations }) => simulations.some(({ name }) => name === query.get('simulation')));
  if (owner) inspector.setAttribute('tool', owner.tool.name);
  for (const [name, value] of attributesIn(query)) inspector.setAttribute(name, value);
  inspector.hostContext = hostContextIn(query);
  inspector.addEventListener('statechange', keepInUrl);

  // Reloading the page must not call the tool again.
  const url = new URL(location.href);
  url.searchParams.delete('autoRun');
  history.replaceState(null, '', url);
}

/** The input stays text, so that the element can refuse a number that JavaScript would round. False if it is unreadable. */
function applyInput(): boolean {
  try {
    const input = inputIn(location);
    if (input) inspector.setAttribute('tool-input', input);
    return true;
  } catch {
    part('refusal').textContent = 'The toolInput in this address is not UTF-8, so it was not used.';
    part('refusal').hidden = false;
    return false;
  }
}

/** Only a link that holds this run's token gets this far, so another site cannot start a call. */
function autoRun(): void {
  const namesInput = inspector.hasAttribute('tool-input') || query.has('simulation');
  void inspector.run(namesInput ? {} : { arguments: {} });
}

function keepInUrl(event: Event): void {
  const { settings } = (event as InspectorEvents['statechange']).detail;
  document.body.dataset.theme = settings.theme ?? '';
  clearTimeout(urlTimer);
  urlTimer = setTimeout(() => history.replaceState(null, '', withSettings(location.href, settings)), URL_DELAY_MS);
}

const extension = part<HTMLInputElement>('extension');
// A failure here means that the socket has closed, which the notice already says.
const reconnect = () => void bridge.request('reconnect', { uiExtension: extension.checked }).catch(() => {});
extension.addEventListener('change', reconnect);
part('reconnect').addEventListener('click', reconnect);
part('toggle').addEventListener('click', () => toggleDrawer());
// A new token in the same tab changes only the fragment, which loads nothing by itself.
addEventListener('hashchange', () => location.reload());
