// Draws the connection's status round the element. A server's words are only ever set as text.

import type { Finding } from '../../inspector/js/types.js';

export type State =
  | { name: 'connecting' | 'connected' | 'silent' | 'stopped' }
  | { name: 'sign-in'; link: string }
  | { name: 'lost'; cause: string };

export interface Status {
  state: State;
  target: string;
  isStdio: boolean;
  serverUrl: string | null;
  model: string | null;
  uiExtension: boolean;
  server: { protocolVersion: string } | null;
  findings: Finding[];
  viewRevision: number;
}

const WORDS: Record<State['name'], [label: string, title: string, text: string]> = {
  connecting: ['Connecting', 'Connecting…', ''],
  connected: ['Connected', '', ''],
  silent: ['Not answering', 'The server is not answering', 'It may be busy with a call, or stopped at a breakpoint.'],
  'sign-in': ['Signed out', 'This server needs you to sign in', 'The tokens stay in the mcp-apps process.'],
  lost: ['Reconnecting', 'Not connected. Trying again…', ''],
  stopped: ['Stopped', 'mcp-apps is not answering this page', 'Open the link that it printed: each run has its own.'],
};

export const part = <Part extends HTMLElement>(id: string) => document.getElementById(id) as Part;

let problemsShown = '';

export function showState(state: State): void {
  const [label, title, text] = WORDS[state.name];
  document.body.dataset.state = state.name;
  part('state').textContent = label;
  part('notice').hidden = state.name === 'connected';
  part('notice-title').textContent = title;
  // What follows the first line is the server's stderr, which the drawer shows.
  part('notice-text').textContent = state.name === 'lost' ? state.cause.replace(/ Its stderr:\n.*/s, '') : text;
  part('sign-in').hidden = state.name !== 'sign-in';
  if (state.name === 'sign-in') part<HTMLAnchorElement>('sign-in').href = state.link;
}

export function showStatus({ state, target, isStdio, model, uiExtension, server, findings }: Status): void {
  showState(state);
  part('target').textContent = target;
  part('about').textContent = [server && `MCP ${server.protocolVersion}`, model].filter(Boolean).join(' · ');
  part<HTMLInputElement>('extension').checked = uiExtension;
  part('reconnect').textContent = isStdio ? 'Restart' : 'Reconnect';
  part('stderr').dataset.empty = isStdio ? 'Nothing yet.' : 'A server reached by URL keeps its stderr to itself.';

  const count = part('count');
  count.hidden = findings.length === 0;
  count.textContent = String(findings.length);
  count.className = findings[0]?.severity ?? '';
  part('findings').replaceChildren(...findings.map(listItem));

  // The drawer opens for a new problem, and stays shut for one that the person has already put away.
  const errors = findings.filter(({ severity }) => severity === 'error').map(({ code }) => code);
  const problems = [...errors, ...(state.name === 'lost' && isStdio ? ['lost'] : [])].join();
  if (problems && problems !== problemsShown) toggleDrawer(true);
  problemsShown = problems;
}

function listItem({ severity, code, message, fix }: Finding): Node {
  const item = document.importNode(part<HTMLTemplateElement>('finding').content, true);
  const texts = [severity === 'info' ? 'note' : severity, code, message, fix ?? ''];
  item.querySelectorAll('li > *').forEach((node, index) => node.append(texts[index] ?? ''));
  item.querySelector('b')?.classList.add(severity);
  return item;
}

export function showStderr(lines: string[]): void {
  const log = part('stderr');
  const following = log.scrollHeight - log.scrollTop - log.clientHeight < 24;
  log.textContent = lines.join('\n');
  if (following) log.scrollTop = log.scrollHeight;
}

export function toggleDrawer(open = Boolean(part('drawer').hidden)): void {
  part('drawer').hidden = !open;
  part('toggle').ariaExpanded = String(open);
  part('stderr').scrollTop = part('stderr').scrollHeight;
}
