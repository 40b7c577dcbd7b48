'use client';

// <McpInspector> for React 18, which would turn objects into strings and drop functions, and for 19.

import { createElement, forwardRef, useEffect, useImperativeHandle, useLayoutEffect, useRef } from 'react';
import type { CSSProperties, ForwardRefExoticComponent, RefAttributes } from 'react';
import './index.js';
import type {
  CallToolCallback,
  ChatCallback,
  InspectorData,
  InspectorEvents,
  McpInspectorElement,
  Optional,
  RequestCallback,
  SettingOptions,
} from './types.js';

export type * from './types.js';

const CALLBACKS = ['onCallTool', 'onRequest', 'onChat'] as const;
const EVENTS = ['onStateChange', 'onFinding', 'onAppMessage', 'onModelContext', 'onOpenLink', 'onDownload'] as const;

type EventOf<Name> = Name extends `on${infer Type}` ? InspectorEvents[Lowercase<Type> & keyof InspectorEvents] : never;

export type McpInspectorProps = Optional<
  SettingOptions &
    InspectorData & { [Name in (typeof EVENTS)[number]]: (event: EventOf<Name>) => void } & {
      onCallTool: CallToolCallback;
      onRequest: RequestCallback;
      onChat: ChatCallback;
      id: string;
      className: string;
      style: CSSProperties;
    }
>;

/** A list that is written in place is a new array on each render. */
const isSame = (a: unknown, b: unknown): boolean =>
  a === b || (Array.isArray(a) && Array.isArray(b) && a.length === b.length && a.every((item, at) => item === b[at]));

// React 18 warns about a layout effect on the server.
const useCommitEffect = typeof document === 'undefined' ? useEffect : useLayoutEffect;

export const McpInspector: ForwardRefExoticComponent<McpInspectorProps & RefAttributes<McpInspectorElement>> =
  forwardRef(function McpInspector({ id, className, style, ...props }, forwarded) {
    const ref = useRef<McpInspectorElement>(null);
    const applied = useRef<Record<string, unknown>>({});
    useImperativeHandle(forwarded, () => ref.current as McpInspectorElement, []);

    // Only what changed is set, so a render does not undo what the person chose in the controls.
    useCommitEffect(() => {
      const [element, before, now] = [ref.current, applied.current, props as Record<string, unknown>];
      if (!element) return;
      applied.current = now;
      for (const name of Object.keys({ ...before, ...now }).filter((name) => !isSame(before[name], now[name]))) {
        if ((EVENTS as readonly string[]).includes(name)) {
          const type = name.slice(2).toLowerCase();
          element.removeEventListener(type, before[name] as EventListener);
          element.addEventListener(type, now[name] as EventListener);
        } else {
          Reflect.set(element, (CALLBACKS as readonly string[]).includes(name) ? name.toLowerCase() : name, now[name]);
        }
      }
    });

    return createElement('mcp-inspector', { ref, id, class: className, style });
  });
