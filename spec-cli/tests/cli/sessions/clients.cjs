// One way to make a call with each of Node's HTTP clients.

const { once } = require("node:events");
const { readFileSync } = require("node:fs");
const http = require("node:http");
const net = require("node:net");
const { buffer } = require("node:stream/consumers");
const zlib = require("node:zlib");

const UNPACK = { gzip: zlib.gunzipSync, deflate: zlib.inflateSync, br: zlib.brotliDecompressSync };

exports.fetch = async ({ url, method, headers, body, seconds }) => {
  const signal = AbortSignal.timeout(seconds * 1000);
  const response = await fetch(url, { method, headers, body, signal });
  const { status, ok, redirected } = response;
  return [status, await response.arrayBuffer(), { ok, redirected, at: response.url.slice(-6) }];
};

exports.node = async ({ url, method, headers, body, seconds }, send = http.request) => {
  const ca = url.startsWith("https") ? readFileSync("api.pem") : undefined;
  const length = body && { "content-length": body.length };
  const request = send(url, { method, headers: { ...headers, ...length }, ca });
  request.setTimeout(seconds * 1000, () => request.destroy(new RangeError("too slow")));
  if (body) request.write(body.subarray(0, 1));
  request.end(body?.subarray(1));
  const [response] = await once(request, "response");
  const unpack = UNPACK[response.headers["content-encoding"]] ?? ((plain) => plain);
  return [response.statusCode, unpack(await buffer(response)), { to: response.headers.location }];
};

/** Sends the body as it is, like a client that no hook knows. */
exports.socket = async ({ url, body }) => {
  const [, host, port] = url.match(/\/\/(.+):(\d+)/);
  const socket = net.connect(port, host);
  socket.write(body);
  const [data] = await once(socket, "data");
  socket.destroy();
  return [0, data.subarray(0, 4)];
};
