// Where the tests find other programs, and how they start one that keeps running.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import * as playwright from '@playwright/test';

const windows = process.platform === 'win32';

export const root = fileURLToPath(new URL('../..', import.meta.url));
export const venv = path.join(root, 'target/venv');
export const python = path.join(venv, windows ? 'Scripts/python.exe' : 'bin/python');

/** A binary of this workspace, as `cargo build` leaves it. */
export const binary = (name) =>
  path.resolve(root, process.env.CARGO_TARGET_DIR ?? 'target', 'debug', windows ? `${name}.exe` : name);

export const browsers = {
  chromium: {
    setting: 'CHROME',
    commands: ['chromium', 'chromium-browser', 'google-chrome'],
    debian: ['chromium', 'chromium-headless-shell'],
  },
  firefox: { setting: 'FIREFOX', commands: ['firefox-esr', 'firefox'], debian: ['firefox-esr'] },
};

export function findOnPath(...commands) {
  const folders = process.env.PATH.split(path.delimiter);
  const files = commands.map((command) => (windows ? `${command}.exe` : command));
  return files.flatMap((file) => folders.map((folder) => path.join(folder, file))).find(existsSync);
}

/** The browser that its setting names, else the one on PATH, else Playwright's own download. */
export function findBrowser(name) {
  const installed = process.env[browsers[name].setting] || findOnPath(...browsers[name].commands);
  if (installed) return { executablePath: installed, isPlaywrights: false };
  const downloaded = playwright[name].executablePath();
  return existsSync(downloaded) ? { executablePath: downloaded, isPlaywrights: true } : undefined;
}

/**
 * Chromium without its window and toolbar, which cost more than most tests do. A browser named in CHROME outranks it.
 */
export const findHeadlessShell = () => (process.env.CHROME ? undefined : findOnPath('chromium-headless-shell'));

/** Starts a program and waits for its output to match `ready`, by default a URL. */
export async function startProgram(command, args, { ready = /http:\/\/\S+(?=\s)/, ...options } = {}) {
  const child = spawn(command, args, options);
  const exited = once(child, 'exit');
  let output = '';
  const match = await new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding('utf8').on('data', (text) => {
        output += text;
        if (ready.test(output)) resolve(output.match(ready)[0]);
      });
    }
    exited.then(() => reject(new Error(`${command} ended early:\n${output}`)), reject);
  });
  const stop = async () => {
    child.kill();
    await exited;
  };
  return { child, match, output: () => output, stop };
}
