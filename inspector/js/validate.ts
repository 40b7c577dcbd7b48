// Runs schema checks in a worker: a server's schema is untrusted, and one of its patterns may never finish.

import { patience } from '../../sandbox-proxy/page/patience.js';

export interface SchemaCheck {
  schema: string;
  value: string;
  key?: string;
}

const DEADLINE_MS = 5000;
/** A worker that is refused says so, and one that is only slow to start is not the schema's doing. */
const START_MS = 30_000;
const IDLE_MS = 10_000;

let worker: Worker | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;
let queue: Promise<unknown> = Promise.resolve();

function stop(): void {
  worker?.terminate();
  worker = undefined;
}

async function start(): Promise<Worker> {
  const { default: source } = await import('./generated/schema-worker.txt');
  const url = URL.createObjectURL(new Blob([source], { type: 'text/javascript' }));
  try {
    return new Worker(url);
  } finally {
    URL.revokeObjectURL(url);
  }
}

async function run(check: SchemaCheck): Promise<string[]> {
  clearTimeout(timer);
  const running = (worker ??= await start());
  let stage: 'starting' | 'checking' | 'over' = 'starting';
  try {
    return await new Promise((resolve, reject) => {
      const abandon = (cause: string): void => {
        stop();
        reject(new Error(cause));
      };
      const limit = async (limited: typeof stage, ms: number, cause: string): Promise<void> => {
        stage = limited;
        await patience(ms, () => stage === limited);
        if (stage === limited) abandon(cause);
      };
      void limit('starting', START_MS, 'its worker did not start');
      running.onerror = ({ message }) => abandon(message || 'this page does not allow a blob: worker');
      running.onmessage = ({ data }: MessageEvent<string[] | string | null>) => {
        if (data === null) void limit('checking', DEADLINE_MS, 'the check took more than 5 s');
        else if (Array.isArray(data)) resolve(data);
        else reject(new Error(data));
      };
      running.postMessage(check);
    });
  } finally {
    stage = 'over';
    timer = setTimeout(stop, IDLE_MS);
  }
}

/** Resolves with the problems, or rejects with why the check could not be made. */
export function validate(check: SchemaCheck): Promise<string[]> {
  const result = queue.then(() => run(check));
  queue = result.catch(() => undefined);
  return result;
}
