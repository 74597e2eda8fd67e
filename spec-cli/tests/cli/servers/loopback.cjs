// A preload that makes a Node server listen on a free loopback port, and print it.

const { Server } = require("node:net");

const listen = Server.prototype.listen;
Server.prototype.listen = function (...given) {
  this.once("listening", () => console.log(`port ${this.address().port}`));
  return listen.call(this, 0, "127.0.0.1", ...given.filter((one) => typeof one === "function"));
};
