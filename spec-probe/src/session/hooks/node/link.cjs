// Talks to Casewise: one loopback connection for each call, one line of JSON for each message.
"use strict";

const { AsyncLocalStorage } = require("node:async_hooks");
const { Socket } = require("node:net");

const settings = require("../settings.json");

/**
 * @typedef {{ method: string, url: string, headers: string[][], body: string, decodes?: boolean }} Call
 * @typedef {{ status: number, statusText: string, headers: string[][], url?: string }} Head
 * @typedef {Head & { body: string }} Answer The body is in base64, as is a call's.
 * @typedef {{ kind: string, code?: string, message: string }} Failure
 * @typedef {{ call?: Call, response?: Answer, failure?: Partial<Failure>, stray?: string }} Message
 * @typedef {{ response?: Answer, failure?: Failure }} Reply In replay, a call gets one of the two.
 */

// Taken before the guard replaces it.
/** @type {{ connect(port: number, host: string): Socket }} */
const { connect } = Socket.prototype;

/**
 * Holds `true` while a hook makes a real call, so that the guard lets its sockets be.
 * @type {AsyncLocalStorage<boolean>}
 */
const recording = new AsyncLocalStorage();

class Link {
  #socket = new Socket();
  /** @type {string[]} */
  #parts = [];
  /** @type {{ resolve(line: string): void, reject(error: Error): void } | undefined} */
  #waiting;
  /** @type {Error | undefined} */
  #lost;

  constructor() {
    connect.call(this.#socket, settings.port, "127.0.0.1");
    this.#socket.setNoDelay().setEncoding("utf8").write(`${settings.token}\n`);
    this.#socket.on("data", (/** @type {string} */ part) => {
      this.#parts.push(part);
      // @ts-expect-error: Casewise speaks only when asked, so `#waiting` is set.
      if (part.endsWith("\n")) this.#waiting.resolve(this.#parts.splice(0).join(""));
    });
    this.#socket.on("error", () => {});
    this.#socket.on("close", () => {
      this.#lost = new Error("the connection to Casewise is closed");
      this.#waiting?.reject(this.#lost);
    });
  }

  /**
   * Sends a message and gives the reply. A refusal, such as a miss, is thrown.
   * @param {Message} message
   * @returns {Promise<Reply>}
   */
  async ask(message) {
    if (this.#lost) throw this.#lost;
    // Casewise hides the keys that the server has loaded for itself, as from a `.env` file.
    const call = message.call && { ...message.call, environment: { ...process.env } };
    const line = await new Promise((resolve, reject) => {
      this.#waiting = { resolve, reject };
      this.#socket.write(`${JSON.stringify({ ...message, call })}\n`);
    });
    const reply = JSON.parse(line);
    if (reply.refusal) throw Object.assign(new Error(reply.refusal), { code: "ERR_CASEWISE" });
    return reply;
  }

  /** A call whose link is closed before it has an outcome counts as abandoned. */
  close() {
    this.#socket.destroy();
  }
}

/**
 * Reads a stream in whole, or just far enough for Casewise to see that it is too large.
 * @param {AsyncIterable<Uint8Array> | null} stream
 * @param {() => void} [onProgress]
 */
async function readBody(stream, onProgress) {
  const parts = [];
  let size = 0;
  for await (const part of stream ?? []) {
    parts.push(part);
    onProgress?.();
    size += part.length;
    if (size > settings.maxBody) break;
  }
  return Buffer.concat(parts);
}

// Each kind of failure: the codes that mean it, and the code for one that was recorded without.
/** @type {Record<string, [RegExp, string]>} */
const KINDS = {
  dns: [/^(ENOTFOUND|EAI_)/, "ENOTFOUND"],
  refused: [/^(ECONNREFUSED|E(HOST|NET)UNREACH)$/, "ECONNREFUSED"],
  connectTimeout: [/CONNECT_TIMEOUT/, "ETIMEDOUT"],
  timeout: [/TIMEOUT|TIMEDOUT/, "ETIMEDOUT"],
  tls: [/CERT|TLS|SSL|SIGNATURE|EPROTO/, "UNABLE_TO_VERIFY_LEAF_SIGNATURE"],
  reset: [/^/, "ECONNRESET"],
};

/** @param {any} error Whatever was thrown. */
function toFailure(error) {
  const code = typeof error.code === "string" ? error.code : undefined;
  const kind = Object.keys(KINDS).find((name) => KINDS[name][0].test(code ?? ""));
  return { kind, code, message: String(error.message) };
}

/** @param {Failure} failure */
function toError({ kind, code, message }) {
  return Object.assign(new Error(message), { code: code ?? KINDS[kind][1] });
}

module.exports = { Link, readBody, recording, settings, toError, toFailure };
