// Watches for traffic that the hooks cannot record. In replay it is stopped.
"use strict";

const dgram = require("node:dgram");
const dns = require("node:dns");
const http2 = require("node:http2");
const net = require("node:net");

const { Link, recording, settings } = require("./link.cjs");

/**
 * @typedef {(...given: any[]) => string | false | undefined} Describe
 * @typedef {(refusal: Promise<Error>, last: any, stray: string) => unknown} Fail
 */

const LOCAL = /^(localhost|127(\.\d+){3}|0\.0\.0\.0|::1?|::ffff:127(\.\d+){3})$/i;
const REQUEST_LINE = /^[A-Z]+ \S+ HTTP\/\d/;

/**
 * Tells Casewise. In replay, gives a promise of the error that must end the attempt.
 * @param {string} stray
 * @returns {Promise<Error> | undefined}
 */
function report(stray) {
  if (recording.getStore()) return undefined;
  const link = new Link();
  const refusal = link.ask({ stray }).catch((error) => error);
  refusal.then(() => link.close());
  return settings.replay ? refusal : undefined;
}

/**
 * @param {any[]} given
 * @returns {{ host?: any, port?: number | string, path?: string }}
 */
function readAddress(given) {
  // `net.connect` passes its arguments as one array.
  const [first, second] = Array.isArray(given[0]) ? given[0] : given;
  if (typeof first === "object") return { ...first, host: first?.host || "localhost" };
  if (Number.isNaN(Number(first))) return { path: first };
  return { port: first, host: typeof second === "string" ? second : "localhost" };
}

function guardSockets() {
  /** @type {{ connect(...given: any[]): net.Socket }} */
  const { connect } = net.Socket.prototype;
  net.Socket.prototype.connect = function (/** @type {any[]} */ ...given) {
    if (recording.getStore()) return connect.apply(this, given);
    const { host, port, path } = readAddress(given);
    const place = path || `${host}:${port}`;
    if (path || (LOCAL.test(host) && !settings.recordedPorts.includes(Number(port)))) {
      // In this order, because connecting resets `write`.
      connect.apply(this, given);
      guardFirstWrite(this, place);
      return this;
    }
    const refusal = report(`a connection to ${place}`);
    if (!refusal) return connect.apply(this, given);
    // Writes wait while a socket is connecting.
    // @ts-expect-error: Node's types call it read-only, but it is a plain property.
    this.connecting = true;
    refusal.then((error) => this.destroy(error));
    return this;
  };
}

/**
 * A local service, such as a database, may be used, but not over HTTP.
 * @param {net.Socket & { write: (...given: any[]) => boolean }} socket
 * @param {string} place
 */
function guardFirstWrite(socket, place) {
  const { write } = socket;
  socket.write = function (/** @type {any[]} */ ...given) {
    this.write = write;
    const start = Buffer.from(given[0] ?? "").toString("latin1", 0, 16384);
    const refusal = REQUEST_LINE.test(start) && report(`an HTTP request to ${place}`);
    if (refusal) {
      this.write = () => false;
      refusal.then((error) => this.destroy(error));
    }
    return this.write(...given);
  };
}

/**
 * Guards a function whose arguments `describe` turns into a stray, or into nothing if it is fine.
 * @param {any} owner
 * @param {string} name
 * @param {Describe} describe
 * @param {Fail} fail
 */
function guardFunction(owner, name, describe, fail) {
  owner[name] = new Proxy(owner[name], {
    apply(real, self, given) {
      const stray = describe(...given);
      const refusal = stray && report(stray);
      return refusal ? fail(refusal, given.at(-1), stray) : real.apply(self, given);
    },
  });
}

function guardTheRest() {
  /** @type {Fail} */
  const reject = (refusal) => refusal.then((error) => Promise.reject(error));
  /** @type {Fail} */
  const callBack = (refusal, last) => void (typeof last === "function" && refusal.then(last));
  /** @type {Fail} */
  const raise = (_refusal, _last, stray) => {
    throw new Error(`REPLAY_BLOCKED: ${stray} was stopped`);
  };
  /** @type {Describe} */
  const lookUp = (name) => name && !LOCAL.test(name) && !net.isIP(name) && `a look-up of ${name}`;
  for (const [owner, fail] of /** @type {const} */ ([
    [dns, callBack],
    [dns.promises, reject],
  ])) {
    const names = Object.keys(owner).filter((name) => /^(lookup$|resolve)/.test(name));
    for (const name of names) guardFunction(owner, name, lookUp, fail);
  }
  /** @type {Describe} */
  const datagram = (_message, ...rest) => {
    const host = rest.find((argument) => typeof argument === "string");
    return host && !LOCAL.test(host) && `a datagram to ${host}`;
  };
  guardFunction(dgram.Socket.prototype, "send", datagram, callBack);
  guardFunction(dgram.Socket.prototype, "connect", (...given) => datagram("", ...given), callBack);
  guardFunction(http2, "connect", (url) => `an HTTP/2 connection to ${new URL(url).host}`, raise);
}

function install() {
  guardSockets();
  guardTheRest();
}

module.exports = { install };
