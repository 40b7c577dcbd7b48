// The element's settings as URL parameters. Where sunpeak has a name for one, that name is used.

import type { JsonObject } from '../../inspector/js/types.js';

interface Parameter {
  name: string;
  attribute: string;
  /** The value that goes without saying. */
  usual?: string;
  /** Where the URL's word differs from the attribute's. */
  words?: Record<string, string>;
}

const PARAMETERS: Parameter[] = [
  { name: 'tool', attribute: 'tool' },
  { name: 'simulation', attribute: 'simulation' },
  { name: 'host', attribute: 'host', usual: 'claude' },
  { name: 'compare', attribute: 'compare' },
  { name: 'theme', attribute: 'theme', usual: 'auto' },
  { name: 'displayMode', attribute: 'display-mode', usual: 'inline' },
  { name: 'devicePreset', attribute: 'device', words: { custom: '' } },
  { name: 'deviceType', attribute: 'platform', words: { mobile: 'mobile', tablet: 'mobile', unknown: '' } },
  { name: 'hover', attribute: 'hover' },
  { name: 'touch', attribute: 'touch' },
  { name: 'width', attribute: 'width' },
  { name: 'locale', attribute: 'locale' },
  { name: 'timeZone', attribute: 'time-zone' },
  { name: 'switches', attribute: 'switches' },
  { name: 'sidebar', attribute: 'chrome', usual: 'full', words: { true: 'full', false: 'conversation' } },
];

const INPUT = 'toolInput';
/** A longer input goes in the fragment, which is not sent: a server refuses a request whose URL is very long. */
const LONGEST_IN_QUERY = 2000;

/** The tool's input as it was written. Throws a URIError for bytes that `URLSearchParams` would silently replace. */
export function inputIn({ search, hash }: Location): string | undefined {
  const pairs = [search, hash].flatMap((part) => part.slice(1).split('&'));
  const written = pairs.find((pair) => pair.startsWith(`${INPUT}=`))?.slice(INPUT.length + 1);
  return written && decodeURIComponent(written.replaceAll('+', ' ').replace(/%(?![\da-f]{2})/gi, '%25'));
}

export function attributesIn(query: URLSearchParams): [string, string][] {
  return PARAMETERS.flatMap(({ name, attribute, words = {} }) => {
    const given = query.get(name) ?? '';
    const value = Object.hasOwn(words, given) ? words[given] : given;
    return value ? [[attribute, value] as [string, string]] : [];
  });
}

/** sunpeak's size and safe-area parameters have no attribute, so they override the host's context. */
export function hostContextIn(query: URLSearchParams): JsonObject {
  const pixels = (name: string) => (Number(query.get(name)) > 0 ? Number(query.get(name)) : undefined);
  const [maxWidth, maxHeight] = ['maxWidth', 'maxHeight'].map(pixels);
  const insets = ['Top', 'Right', 'Bottom', 'Left'].map((side) => pixels(`safeArea${side}`) ?? 0);
  const [top, right, bottom, left] = insets;
  return {
    ...((maxWidth ?? maxHeight) && { containerDimensions: { maxWidth, maxHeight } }),
    ...(insets.some(Boolean) && { safeAreaInsets: { top, right, bottom, left } }),
  };
}

export function withSettings(href: string, settings: Record<string, string>): string {
  const url = new URL(href);
  for (const { name, attribute, usual, words = {} } of PARAMETERS) {
    const value = settings[attribute];
    const word = Object.keys(words).find((key) => words[key] === value) ?? value;
    if (value && word && value !== usual) url.searchParams.set(name, word);
    else url.searchParams.delete(name);
  }
  const input = settings['tool-input'];
  const fragment = new URLSearchParams(url.hash.slice(1));
  for (const place of [url.searchParams, fragment]) place.delete(INPUT);
  if (input) (input.length > LONGEST_IN_QUERY ? fragment : url.searchParams).set(INPUT, input);
  url.hash = String(fragment);
  return url.href;
}
