// Serves over stdio the script in the folder given as its argument, and logs there every message that it gets.

import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { log, readScript } from './folder.js';
import { scripted } from './script.js';

const started = (fields) => log(JSON.stringify({ method: 'started', ...fields }));
const send = (bytes) => process.stdout.write(Buffer.concat([bytes, Buffer.from('\n')]));

const { stderr, stubborn, initializeFirst } = readScript();
if (stderr) console.error(stderr);
started({ pid: process.pid, cwd: process.cwd(), greeting: process.env.GREETING });
if (stubborn) {
  const lingering = 'process.on("SIGTERM", () => {}); setTimeout(() => {}, 120_000)';
  started({ pid: spawn(process.execPath, ['-e', lingering], { stdio: 'ignore' }).pid });
  process.on('SIGTERM', () => {});
}

const answer = scripted(readScript);
for await (const line of createInterface(process.stdin)) {
  const message = JSON.parse(line);
  log(line);
  if (initializeFirst && message.method === 'server/discover') process.exit(1);
  answer(message, (notification) => send(Buffer.from(JSON.stringify(notification)))).forEach(send);
}
