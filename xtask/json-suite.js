// Runs each case of the Json suite in wasm. It is bundled with the suite's bindings, and given the wasm's path.

import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { cases, initSync } from 'json-suite';

initSync({ module: readFileSync(process.argv[2]) });
if (Object.keys(cases).length === 0) throw new Error('The suite exports no cases.');
for (const [name, run] of Object.entries(cases)) test(name, () => run());
