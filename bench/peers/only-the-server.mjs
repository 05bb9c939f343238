// Refuses every connection but those to the benchmark's server, before any name is looked up.
// With its telemetry off, promptfoo still posts one event to say so.
import net from "node:net";

const server = new URL(process.env.OPENAI_BASE_URL);
const connect = net.Socket.prototype.connect;

net.Socket.prototype.connect = function (...args) {
  const { host, port } = args.flat()[0];
  if (host === server.hostname && String(port) === server.port) {
    return connect.apply(this, args);
  }
  process.nextTick(() => this.destroy(new Error(`the benchmark allows no connection to ${host}:${port}`)));
  return this;
};
