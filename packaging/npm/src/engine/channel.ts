// A synchronous line to the engine's long-lived process.
//
// Node cannot wait for a pipe on every platform, but it can wait for shared memory. So a worker
// thread (relay.ts) owns the process, and this thread sleeps until that one has posted a line.
// Neither keeps the runner alive, and the engine ends when its standard input closes.

import { MessageChannel, Worker, receiveMessageOnPort } from "node:worker_threads";

import { CasewiseError } from "../mistakes.js";
import { POSTED, type RelayData, type Reply, STATE, State } from "./shared.js";

/** Only for the thread to start. The engine may take as long as it needs. */
const START_MS = 60_000;
const HELP = "help: the variable CASEWISE may name another binary, of this package's version";

/**
 * Jest loads this module anew for each test file, with new globals. Node's own classes are the same
 * for all of them, so one of those keeps the idle channel.
 */
const IDLE = Symbol.for(`casewise channel of ${__dirname}`);

export type Channel = RelayData;

/** The idle channel, or a new one. Until it is released, no one else gets it. */
export function acquire(): Channel {
  const binary = process.env["CASEWISE"] || undefined;
  const idle: Channel | undefined = Reflect.get(Worker, IDLE);
  Reflect.deleteProperty(Worker, IDLE);
  if (idle && idle.binary === binary && stateOf(idle) !== State.ended) return idle;
  if (idle) close(idle);
  return open(binary);
}

/** For a channel on which no reply is due. */
export function release(channel: Channel): void {
  if (Reflect.has(Worker, IDLE)) close(channel);
  else Reflect.set(Worker, IDLE, channel);
}

/** Ends the engine and the relay. */
export function close(channel: Channel): void {
  channel.port.close();
}

export function exchange(channel: Channel, line: string): string {
  channel.port.postMessage(line);
  const reply = receive(channel);
  if ("failure" in reply) throw engineFailure(reply.failure);
  return reply.line;
}

export function engineFailure(problem: string): CasewiseError {
  return new CasewiseError(`the engine gave no answer: ${problem}\n${HELP}`);
}

function open(binary: string | undefined): Channel {
  const { port1, port2 } = new MessageChannel();
  const signals = new Int32Array(new SharedArrayBuffer(2 * Int32Array.BYTES_PER_ELEMENT));
  const worker = new Worker(require.resolve("./relay.js"), {
    workerData: { port: port2, signals, binary } satisfies RelayData,
    transferList: [port2],
    // The runner's loaders and debugger are not for this thread.
    execArgv: [],
    env: { ...process.env, NODE_OPTIONS: "" },
  });
  worker.on("error", () => Atomics.store(signals, STATE, State.ended));
  worker.unref();
  return { port: port1, signals, binary };
}

function receive(channel: Channel): Reply {
  for (;;) {
    // Read first, so that a reply which comes after the look at the port ends the wait at once.
    const posted = Atomics.load(channel.signals, POSTED);
    const received = receiveMessageOnPort(channel.port);
    if (received) return received.message;
    const isLate = Atomics.wait(channel.signals, POSTED, posted, START_MS) === "timed-out";
    if (isLate && stateOf(channel) !== State.running) return { failure: "its thread does not run" };
  }
}

function stateOf(channel: Channel): number {
  return Atomics.load(channel.signals, STATE);
}
