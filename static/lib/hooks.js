// Hooks for loading, polling, acting and form state.

import { useEffect, useRef, useState } from '../vendor/preact.js';
import { api, url } from './api.js';
import { toast } from './overlays.js';

/**
 * Runs `task` now, and again `ms` after each run ends; a falsy `ms` stops it.
 * @param {() => unknown} task @param {number | false | undefined} ms
 */
export function usePoll(task, ms) {
  const latest = useRef(task);
  latest.current = task;
  useEffect(() => {
    if (!ms) return;
    let timer = 0;
    let stopped = false;
    const run = async () => {
      // A poll that fails is simply made again.
      await Promise.allSettled([latest.current()]);
      if (!stopped) timer = setTimeout(run, ms);
    };
    run();
    return () => {
      stopped = true;
      clearTimeout(timer);
    };
  }, [ms]);
}

/**
 * @typedef {object} Resource
 * @property {any} data undefined until loaded; kept while only the query changes
 * @property {Error} [error]
 * @property {boolean} loading
 * @property {() => Promise<void>} reload
 */

/**
 * GETs `path` (nothing if it is falsy), again when it or the query changes, and each `every` ms.
 * @param {string | null | undefined | false} path
 * @param {{query?: Record<string, any>, every?: number}} [options]
 * @returns {Resource}
 */
export function useApi(path, { query, every } = {}) {
  const address = path ? url(path, query) : '';
  const [state, setState] = useState(/** @type {Record<string, any>} */ ({}));
  const wanted = useRef({ path, address, serial: 0 });
  Object.assign(wanted.current, { path, address });

  const reload = async () => {
    wanted.current.serial += 1;
    const asked = { ...wanted.current };
    if (!asked.address) return;
    const outcome = await api(asked.address).then(
      (data) => ({ data, error: undefined }),
      (error) => ({ error }),
    );
    if (asked.serial !== wanted.current.serial) return;
    setState((old) => ({ ...(old.path === asked.path && old), ...asked, ...outcome }));
  };
  useEffect(() => void reload(), [address]);
  const settled = state.address === address;
  usePoll(() => settled && reload(), every);

  return {
    data: state.path === path ? state.data : undefined,
    error: settled ? state.error : undefined,
    loading: Boolean(address) && !settled,
    reload,
  };
}

/**
 * Wraps a write: `busy` while it runs, a toast with `success` or with the refusal afterwards.
 * @param {(...args: any[]) => any} action @param {string} [success]
 * @returns {[(...args: any[]) => Promise<any>, boolean]} run and busy
 */
export function useAction(action, success) {
  const [busy, setBusy] = useState(false);
  const run = async (...args) => {
    setBusy(true);
    try {
      const result = await action(...args);
      if (success) toast(success);
      return result;
    } catch (error) {
      toast(error.message, 'danger');
    } finally {
      setBusy(false);
    }
  };
  return [run, busy];
}

/**
 * Form state; spread `bind('name')` on a Field or a Switch.
 * @template {Record<string, any>} T @param {T} initial
 */
export function useForm(initial) {
  const [values, setValues] = useState(initial);
  /** @param {string} name */
  const bind = (name) => ({
    name,
    value: values[name],
    onValue: (value) => setValues((old) => ({ ...old, [name]: value })),
  });
  return { values, setValues, bind };
}

/** `value`, once it has stopped changing. @template T @param {T} value */
export function useDebounced(value, ms = 250) {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), ms);
    return () => clearTimeout(timer);
  }, [value, ms]);
  return settled;
}

/** @param {string} type an event on the window @param {(event: any) => void} listener */
export function useWindowEvent(type, listener) {
  const latest = useRef(listener);
  latest.current = listener;
  useEffect(() => {
    const forward = (event) => latest.current(event);
    addEventListener(type, forward);
    return () => removeEventListener(type, forward);
  }, [type]);
}
