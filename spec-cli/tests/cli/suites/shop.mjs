// A shop with ten planted faults, or with none if its argument is `correct`. Both twins also refuse
// valid input where a real shop would: an unknown order, an empty query, dates in the wrong order.
import { never, refusal, rpcError, serve, text } from "./stdio.mjs";

const faulty = process.argv[2] !== "correct";
const integer = (minimum, maximum) => ({ type: "integer", minimum, maximum });
const choice = (...members) => ({ type: "string", enum: members });
const object = (properties) => ({ type: "object", properties, required: Object.keys(properties) });
const flag = { type: "boolean" };
const structured = (value) => ({ ...text(JSON.stringify(value)), structuredContent: value });

const TOOLS = {
  search: {
    input: { query: { type: "string" }, size: integer(1, 50), sort: choice("price", "name") },
    // 1: a size of 51 gets in. 2: any sort gets in.
    enforced: { size: integer(1, 51), sort: { type: "string" } },
    run: ({ query }) => (query === "" ? refusal("give a query") : text("[]")),
  },
  reserve: {
    input: { quantity: integer(1, 99), note: { type: "string", minLength: 2, maxLength: 40 } },
    // 3: a quantity of 99 is refused. 4: a note of one character gets in.
    enforced: { quantity: integer(1, 98), note: { type: "string", minLength: 1, maxLength: 40 } },
    run: () => text("reserved"),
  },
  tag: {
    input: { labels: { type: "array", items: choice("new", "sale", "last"), minItems: 1, maxItems: 5 } },
    // 5: five labels are refused, with the protocol's error.
    enforced: { labels: { type: "array", items: choice("new", "sale", "last"), minItems: 1, maxItems: 4 } },
    reject: (why) => Promise.reject(rpcError(-32602, why)),
    run: () => text("tagged"),
  },
  ship: {
    input: { zone: choice("home", "europe", "world"), speed: choice("slow", "fast"), insured: flag },
    run: ({ zone, speed, insured }) => {
      // 6: a crash on one pair. 7: a hang on another.
      if (faulty && zone === "home" && speed === "fast") process.exit(3);
      if (faulty && zone === "world" && insured) return never();
      return text("shipped");
    },
  },
  invoice: {
    input: { format: choice("pdf", "csv", "xml"), signed: flag, copies: integer(1, 3) },
    // 8: an exception on one pair, which comes out as a tool error.
    run: ({ format, signed }) => (faulty && format === "csv" && signed ? refusal("oops") : text("sent")),
  },
  price: {
    input: { currency: choice("EUR", "USD", "JPY"), percent: { type: "number", minimum: 0, maximum: 100 } },
    output: object({ total: { type: "number" } }),
    // 9: a discount of 0 is refused.
    enforced: { percent: { type: "number", minimum: 0.001, maximum: 100 } },
    // 10: yen come as a string.
    run: ({ currency }) => structured({ total: faulty && currency === "JPY" ? "500" : 5 }),
  },
  order: {
    input: { id: { type: "string", minLength: 1 }, detail: choice("short", "full") },
    run: ({ id }) => (id === "A7" ? text("paid") : Promise.reject(rpcError(-32602, `unknown order ${id}`))),
  },
  sales: {
    input: { from: integer(1, 12), to: integer(1, 12) },
    run: ({ from, to }) => (from > to ? refusal("the months are in the wrong order") : text("0")),
  },
};

function fits(value, schema) {
  const within = (size, least = -Infinity, most = Infinity) => size >= least && size <= most;
  if (schema.enum) return schema.enum.includes(value);
  if (schema.type === "array") {
    const hasSize = Array.isArray(value) && within(value.length, schema.minItems, schema.maxItems);
    return hasSize && value.every((item) => fits(item, schema.items));
  }
  if (schema.type === "integer" ? !Number.isInteger(value) : typeof value !== schema.type) return false;
  if (schema.type === "string") return within([...value].length, schema.minLength, schema.maxLength);
  return within(value, schema.minimum, schema.maximum);
}

serve({
  name: "shop",
  tools: Object.entries(TOOLS).map(([name, { input, output }]) => ({
    name,
    inputSchema: object(input),
    outputSchema: output,
  })),
  call(name, input) {
    const tool = TOOLS[name];
    const schemas = { ...tool.input, ...(faulty ? tool.enforced : {}) };
    const wrong = Object.keys(schemas).find((key) => !fits(input[key], schemas[key]));
    return wrong ? (tool.reject ?? refusal)(`${wrong} is wrong`) : tool.run(input);
  },
});
