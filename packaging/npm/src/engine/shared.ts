// What the test's thread and the relay's thread have in common.

import type { MessagePort } from "node:worker_threads";

/** The place in `signals` that counts the relay's replies, for the test's thread to wait on. */
export const POSTED = 0;
/** The place in `signals` that holds a `State`. */
export const STATE = 1;

export const State = { starting: 0, running: 1, ended: 2 };

export interface RelayData {
  port: MessagePort;
  signals: Int32Array;
  /** In place of the packaged one. */
  binary: string | undefined;
}

export type Reply = { line: string } | { failure: string };
