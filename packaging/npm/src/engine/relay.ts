// The worker thread that owns the engine's process, and relays lines to and from it. See channel.ts.

import { spawn } from "node:child_process";
import { workerData } from "node:worker_threads";

import { packagedBinary } from "../binary.js";
import { POSTED, type RelayData, type Reply, STATE, State } from "./shared.js";

const KEPT_ERROR_LENGTH = 2000;
/** How far apart an engine's exit and the closing of its pipes may be, before one is enough. */
const LAST_WORDS_MS = 1000;

const { port, signals, binary } = workerData as RelayData;

function post(reply: Reply) {
  port.postMessage(reply);
  Atomics.add(signals, POSTED, 1);
  Atomics.notify(signals, POSTED);
}

function end(failure: string) {
  if (Atomics.exchange(signals, STATE, State.ended) !== State.ended) post({ failure });
  port.close();
}

function relay(command: string) {
  const child = spawn(command, ["engine"], { windowsHide: true });
  let [unfinished, errors] = ["", ""];
  child.stdout.setEncoding("utf8").on("data", (chunk: string) => {
    const lines = chunk.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop()!;
    for (const line of lines) post({ line });
  });
  child.stderr.setEncoding("utf8").on("data", (chunk: string) => {
    errors = (errors + chunk).slice(-KEPT_ERROR_LENGTH);
  });

  function reportExit() {
    const how = child.signalCode ?? `exit code ${child.exitCode}`;
    end(`\`${command} engine\` ended with ${how}\n${errors}`.trimEnd());
  }
  child.on("error", (error) => end(`cannot start ${command}: ${error.message}`));
  child.on("exit", () => setTimeout(reportExit, LAST_WORDS_MS).unref());
  child.on("close", reportExit);
  // An engine without its pipes can never answer. It is likely to exit, which says more.
  const killSoon = () => setTimeout(() => child.kill("SIGKILL"), LAST_WORDS_MS).unref();
  child.stdin.on("error", killSoon);
  child.stdout.on("end", killSoon);

  port.on("message", (line: string) => child.stdin.write(`${line}\n`));
  port.on("close", () => child.kill("SIGKILL"));
}

process.on("uncaughtException", (error) => end(error.message));
Atomics.store(signals, STATE, State.running);
relay(binary ?? packagedBinary());
