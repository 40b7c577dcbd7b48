// Ways to watch the app use a browser API without changing what the API does.

type Call = (...parameters: unknown[]) => unknown;

/** Calls `before` with the arguments and receiver whenever `owner[key]` is called or constructed. */
export function beforeCall<Owner extends object>(
  owner: Owner | undefined,
  key: keyof Owner | (string & {}),
  before: (parameters: unknown[], receiver?: unknown) => void,
): void {
  const members = owner as Record<PropertyKey, Call | undefined> | undefined;
  const original = members?.[key];
  if (!original) return;
  const watched = new Proxy(original, {
    apply(target, receiver, parameters: unknown[]) {
      before(parameters, receiver);
      return target.apply(receiver, parameters);
    },
    construct(target, parameters: unknown[], newTarget) {
      before(parameters);
      return Reflect.construct(target, parameters, newTarget) as object;
    },
  });
  members[key] = watched;
  // Keeps `value.constructor === Type` true.
  const prototype = original.prototype as { constructor: unknown } | undefined;
  if (prototype) prototype.constructor = watched;
}

/** Defines a property that is computed on each read, until the app assigns its own value. */
export function defineGetter(owner: object, key: string, get: () => unknown): void {
  const shared = { configurable: true, enumerable: true };
  Object.defineProperty(owner, key, {
    ...shared,
    get,
    set: (value: unknown) => Object.defineProperty(owner, key, { ...shared, value, writable: true }),
  });
}

/** Calls `before` whenever `owner[key]`, a constant, is read. */
export function beforeRead<Owner extends object>(owner: Owner, key: keyof Owner & string, before: () => void): void {
  const value = owner[key];
  defineGetter(owner, key, () => {
    before();
    return value;
  });
}

/** Reads a built-in property as it is defined now, whatever the app redefines later. It throws on an impostor. */
export function getterOf(owner: object, key: string): (receiver: unknown) => unknown {
  return Function.prototype.call.bind(Object.getOwnPropertyDescriptor(owner, key)?.get as Call);
}

type Events = WindowEventMap & DocumentEventMap;

const addListener = addEventListener.bind(window);
const listeners: [string, EventListener][] = [];

/** Hears an event before the app does. */
export function listen<Type extends keyof Events>(type: Type, listener: (event: Events[Type]) => void): void {
  listeners.push([type, listener as EventListener]);
  addListener(type, listener as EventListener, true);
}

/** An app that rewrites its document drops every listener with `document.open()`. */
export function keepListening(): void {
  for (const method of ['write', 'close']) {
    beforeCall(document, method, () => {
      for (const [type, listener] of listeners) addListener(type, listener, true);
    });
  }
}
