// The folder that a scripted server is given as its argument: its script, and the log of what it was sent.

import { appendFileSync, readFileSync } from 'node:fs';
import path from 'node:path';

const folder = process.argv[2];

export const readScript = () => JSON.parse(readFileSync(path.join(folder, 'script.json')));
export const log = (line) => appendFileSync(path.join(folder, 'log.jsonl'), `${line}\n`);
