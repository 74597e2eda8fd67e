// Records and replays the global `fetch`. It follows redirects and decompresses by itself,
// so a call is the first request with the last response.
"use strict";

const { Link, readBody, recording, settings, toError, toFailure } = require("./link.cjs");

/** @import { Head, Reply } from "./link.cjs" */

const WITHOUT_BODY = [204, 205, 304];

function install() {
  const realFetch = globalThis.fetch;
  if (!realFetch) return;

  globalThis.fetch = async function fetch(input, init) {
    const request = new Request(input, init);
    const { method, url, signal } = request;
    const send = () => realFetch(request, init?.dispatcher && { dispatcher: init.dispatcher });
    if (!/^https?:/.test(url)) return send();
    signal.throwIfAborted();

    const body = Buffer.from(await request.clone().arrayBuffer()).toString("base64");
    const call = { method, url, headers: [...request.headers], body, decodes: true };
    const link = new Link();
    try {
      const reply = await link.ask({ call }).catch(refuse);
      return await (settings.replay ? replay(request, reply) : record(request, send, link));
    } finally {
      link.close();
    }
  };
}

/**
 * @param {Error} cause
 * @returns {never}
 */
function refuse(cause) {
  throw new TypeError(`fetch failed: ${cause.message}`, { cause });
}

/**
 * @param {Request} request
 * @param {() => Promise<Response>} send
 * @param {InstanceType<typeof Link>} link
 */
async function record(request, send, link) {
  let response, body;
  try {
    response = await recording.run(true, send);
    body = await readBody(response.body);
  } catch (/** @type {any} */ error) {
    if (!request.signal.aborted) await link.ask({ failure: toFailure(error.cause ?? error) });
    throw error;
  }
  const { status, statusText } = response;
  const url = response.redirected ? response.url : undefined;
  const head = { status, statusText, headers: [...response.headers], url };
  await link.ask({ response: { ...head, body: body.toString("base64") } }).catch(refuse);
  return respond(request, head, body);
}

/**
 * @param {Request} request
 * @param {Reply} reply
 */
async function replay(request, { response, failure }) {
  if (failure?.kind === "abandoned") {
    await new Promise((/** @type {(event?: Event) => void} */ resolve) => {
      if (request.signal.aborted) resolve();
      request.signal.addEventListener("abort", resolve);
    });
  }
  request.signal.throwIfAborted();
  if (failure?.code === "ABORT_ERR") throw new DOMException(failure.message, "AbortError");
  if (failure) throw new TypeError("fetch failed", { cause: toError(failure) });
  // @ts-expect-error: a reply with no failure has a response.
  return respond(request, response, Buffer.from(response.body, "base64"));
}

/**
 * @param {Request} request
 * @param {Head} head
 * @param {Buffer<ArrayBuffer>} body
 */
function respond(request, { status, statusText, headers, url }, body) {
  const empty = request.method === "HEAD" || WITHOUT_BODY.includes(status);
  // The constructor takes no URL, and refuses statuses and reasons that real servers send.
  const facts = {
    status,
    statusText,
    ok: status >= 200 && status < 300,
    url: url ?? request.url.split("#")[0],
    redirected: url !== undefined,
    type: "basic",
  };
  /** @type {(response: Response) => Response} */
  const dress = (response) => {
    const clone = () => dress(Response.prototype.clone.call(response));
    for (const [name, value] of Object.entries({ ...facts, clone })) {
      Object.defineProperty(response, name, { value, configurable: true });
    }
    return response;
  };
  return dress(new Response(empty ? null : body, { headers, status: Math.min(status, 599) }));
}

module.exports = { install };
