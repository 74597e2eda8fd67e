// Stands in for the server of MCPeak's samples. With `drifting`, its answers hold the time.
import { refusal, serve, text } from "./stdio.mjs";

const CITIES = new Map([
  ["서울", { temp: 21, condition: "맑음" }],
  ["부산", { temp: 24, condition: "흐림" }],
  ["제주", { temp: 26, condition: "비" }],
]);

function weather({ city }) {
  if (typeof city !== "string") return refusal("city: 문자열이어야 합니다");
  const found = CITIES.get(city);
  if (!found) return refusal(`${city}?\n사용 가능한 도시: ${[...CITIES.keys()]}`);
  if (process.argv[2] !== "drifting") return text(JSON.stringify({ city, ...found }));
  const clock = { fetchedAt: new Date(), elapsedNs: String(process.hrtime.bigint()) };
  return text(JSON.stringify({ ...found, ...clock }));
}

function add({ a, b }) {
  if (typeof a !== "number" || typeof b !== "number") return refusal("give two numbers");
  return text(JSON.stringify({ sum: a + b }));
}

const tool = (name, properties) => ({
  name,
  inputSchema: { type: "object", properties, required: Object.keys(properties) },
  annotations: { readOnlyHint: true },
});

serve({
  name: "weather",
  tools: [
    tool("get_weather", { city: { type: "string" } }),
    tool("add", { a: { type: "number" }, b: { type: "number" } }),
  ],
  call: (name, input) => ({ get_weather: weather, add })[name]?.(input) ?? refusal("no such tool"),
});
