// The worker behind validate.ts. A JSON Schema validator in Rust would treble the wasm, so this one is JavaScript.

import { Validator, type OutputUnit, type Schema } from '@cfworker/json-schema';
import type { SchemaCheck } from './validate.js';

const SHOWN = 3;

function problems({ schema: schemaText, value: valueText, key }: SchemaCheck): string[] {
  // `format` is only an annotation, though the SDK's client does assert it on results.
  const unlessFormat = (name: string, value: unknown): unknown =>
    !key && name === 'format' && typeof value === 'string' ? undefined : value;
  const schema = JSON.parse(schemaText, unlessFormat) as Schema;
  const whole = JSON.parse(valueText) as Record<string, unknown>;
  const draft = /draft-0[67]/.test(String(schema.$schema)) ? '7' : '2020-12';
  const { errors } = new Validator(schema, draft, true).validate(key ? whole[key] : whole);
  // Each failure is also reported by every schema above it.
  const isCause = (error: OutputUnit): boolean =>
    !errors.some((other) => other.keywordLocation.startsWith(`${error.keywordLocation}/`));
  return errors
    .filter(isCause)
    .slice(0, SHOWN)
    .map(({ instanceLocation, keyword, error }) => {
      const problem = keyword === 'false' ? 'This is not allowed here.' : error;
      return instanceLocation === '#' ? problem : `At ${instanceLocation.slice(1)}: ${problem}`;
    });
}

onmessage = ({ data }: MessageEvent<SchemaCheck>) => {
  // Starts the clock.
  postMessage(null);
  try {
    postMessage(problems(data));
  } catch (error) {
    // After its first sentence, the validator lists its own internals.
    postMessage((error instanceof Error ? error.message : String(error)).split(/\. {2}|\n/)[0]);
  }
};
