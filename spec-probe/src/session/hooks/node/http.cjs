// Records and replays node:http and node:https, and so the clients built on them.
//
// The server always holds a genuine ClientRequest on a stand-in socket. While recording, a second
// request with the server's own options and agent makes the real call.
"use strict";

const http = require("node:http");
const https = require("node:https");
const { Duplex } = require("node:stream");
const { urlToHttpOptions } = require("node:url");

const { Link, readBody, recording, settings, toError, toFailure } = require("./link.cjs");

/** @import { Call, Head } from "./link.cjs" */

const FRAMING = /^(connection|keep-alive|transfer-encoding)$/i;

class StandIn extends Duplex {
  /** @type {NodeJS.Timeout | undefined} */
  #timer;

  _read() {}

  /** @type {Duplex["_write"]} */
  _write(_chunk, _encoding, done) {
    done();
  }

  /** @type {Duplex["_destroy"]} */
  _destroy(error, done) {
    clearTimeout(this.#timer);
    done(error);
  }

  /**
   * @param {number} milliseconds
   * @param {() => void} [listener]
   */
  setTimeout(milliseconds, listener) {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (milliseconds > 0) {
      this.#timer = setTimeout(() => this.emit("timeout"), milliseconds).unref();
      if (listener) this.once("timeout", listener);
    }
    return this;
  }

  noteActivity() {
    this.#timer?.refresh();
  }

  /**
   * Hands over a whole response, framed by the end of the connection.
   * @param {Head} head
   * @param {Buffer} body
   */
  answer({ status, statusText, headers }, body) {
    const fields = headers.filter(([name]) => !FRAMING.test(name)).map((pair) => pair.join(": "));
    const head = [`HTTP/1.1 ${status} ${statusText}`, ...fields, "Connection: close", "", ""];
    this.push(Buffer.concat([Buffer.from(head.join("\r\n"), "latin1"), body]));
    this.push(null);
  }
}

for (const name of ["setNoDelay", "setKeepAlive", "ref", "unref"]) {
  // @ts-expect-error: the class does not declare these methods of a socket.
  StandIn.prototype[name] = function () {
    return this;
  };
}

function install() {
  for (const [client, protocol] of /** @type {const} */ ([
    [http, "http:"],
    [https, "https:"],
  ])) {
    /** @type {(...given: any[]) => http.ClientRequest} */
    const realRequest = client.request;
    client.request = function request(/** @type {any[]} */ ...given) {
      const options = readOptions(given);
      const upgrades = pairs(options.headers).some(([name]) => /^upgrade$/i.test(name));
      if (upgrades || /^connect$/i.test(options.method)) return realRequest(...given);
      const onResponse = given.find((argument) => typeof argument === "function");
      return intercept(realRequest, options.protocol || protocol, options, onResponse);
    };
    // @ts-expect-error: the arguments pass through to whichever overload fits.
    client.get = (...given) => client.request(...given).end();
  }
}

/** @param {any[]} given */
function readOptions([first, second]) {
  if (typeof first !== "string" && !(first instanceof URL)) return { ...first };
  return { ...urlToHttpOptions(new URL(first)), ...(typeof second === "object" && second) };
}

/**
 * Headers in any of Node's three shapes, as pairs of strings.
 * @param {any} headers
 * @returns {string[][]}
 */
function pairs(headers) {
  let list = Array.isArray(headers) ? headers : Object.entries(headers ?? {});
  if (typeof list[0] === "string") {
    list = list.flatMap((name, at, flat) => (at % 2 ? [] : [[name, flat[at + 1]]]));
  }
  return list.flatMap(([name, value]) => [value].flat().map((one) => [name, String(one)]));
}

/**
 * @param {(...given: any[]) => http.ClientRequest} realRequest
 * @param {string} protocol
 * @param {any} options Node's request options, with the internals of their agent.
 * @param {(response: http.IncomingMessage) => void} [onResponse]
 */
function intercept(realRequest, protocol, options, onResponse) {
  const socket = new StandIn();
  const timeout = options.timeout ?? options.agent?.options?.timeout;
  const agent = {
    protocol,
    defaultPort: protocol === "https:" ? 443 : 80,
    options: { timeout },
    addRequest: (/** @type {any} */ request) => request.onSocket(socket.setTimeout(timeout)),
  };
  const request = realRequest({ ...options, agent }, onResponse);
  if (request.hasHeader("expect")) socket.push("HTTP/1.1 100 Continue\r\n\r\n");

  onceSent(request, (body) => {
    const named = request.getRawHeaderNames().map((name) => [name, request.getHeader(name)]);
    const headers = Array.isArray(options.headers) ? options.headers : Object.fromEntries(named);
    const { method, path } = request;
    const host = pairs(headers).find(([name]) => /^host$/i.test(name))?.[1];
    const origin = `${protocol}//${host ?? `${request.host}:${options.port || agent.defaultPort}`}`;
    // A request to a proxy names the whole URL.
    const url = /^https?:/.test(path) ? path : origin + path;
    const call = { method, url, headers: pairs(headers), body: body.toString("base64") };
    const send = () => realRequest({ ...options, method, path, headers }).end(body);
    exchange(call, send, socket).catch((error) => socket.destroy(error));
  });
  return request;
}

/**
 * Gives `listener` the whole body when the server ends the request.
 * @param {any} request A ClientRequest, whose methods are replaced by name.
 * @param {(body: Buffer) => void} listener
 */
function onceSent(request, listener) {
  /** @type {Buffer[]} */
  const parts = [];
  for (const name of ["write", "end"]) {
    const real = request[name];
    request[name] = function (/** @type {any[]} */ ...given) {
      const open = !this.writableEnded && !this.destroyed;
      const result = real.apply(this, given);
      const [part, encoding] = given;
      if (open && part && typeof part !== "function") {
        // @ts-expect-error: a string in this place is the name of an encoding.
        parts.push(Buffer.from(part, typeof encoding === "string" ? encoding : undefined));
      }
      if (open && name === "end") listener(Buffer.concat(parts));
      return result;
    };
  }
}

/**
 * @param {Call} call
 * @param {() => http.ClientRequest} send
 * @param {StandIn} socket
 */
async function exchange(call, send, socket) {
  const link = new Link();
  socket.once("close", () => link.close());
  try {
    const { response, failure } = await link.ask({ call });
    if (!settings.replay) await record(send, socket, link);
    else if (response) socket.answer(response, Buffer.from(response.body, "base64"));
    // @ts-expect-error: a reply with no response has a failure.
    else if (failure.kind !== "abandoned") throw toError(failure);
  } finally {
    link.close();
  }
}

/**
 * @param {() => http.ClientRequest} send
 * @param {StandIn} socket
 * @param {InstanceType<typeof Link>} link
 */
async function record(send, socket, link) {
  let /** @type {any} */ response, body;
  try {
    response = await new Promise((resolve, reject) => {
      const request = recording.run(true, send).on("response", resolve).on("error", reject);
      socket.once("close", () => response?.complete || request.destroy());
    });
    body = await readBody(response, () => socket.noteActivity());
  } catch (error) {
    if (!socket.destroyed) await link.ask({ failure: toFailure(error) });
    throw error;
  }
  const { statusCode: status, statusMessage: statusText } = response;
  const head = { status, statusText, headers: pairs(response.rawHeaders) };
  await link.ask({ response: { ...head, body: body.toString("base64") } });
  socket.answer(head, body);
}

module.exports = { install };
