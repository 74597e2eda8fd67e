// A club that keeps its members in `members.json`, and each call in `calls`. An address may join
// only once, and the refusal is not in English. With `faulty`, the age limits are only in the schema.
import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { refusal, serve, text } from "./stdio.mjs";

const faulty = process.argv[2] === "faulty";
const members = existsSync("members.json") ? JSON.parse(readFileSync("members.json", "utf8")) : {};
const object = (properties) => ({ type: "object", properties, required: Object.keys(properties) });
const byId = object({ id: { type: "string", pattern: "^m[0-9]+$" } });
const withMember = (act) => ({ id }) => {
  if (typeof id !== "string" || !/^m[0-9]+$/.test(id)) return refusal("falsche Nummer");
  return members[id] ? act(id) : refusal("kein Mitglied");
};

const TOOLS = {
  expel: {
    annotations: { destructiveHint: true },
    inputSchema: byId,
    run: withMember((id) => ((members[id] = null), text("gone"))),
  },
  join: {
    annotations: { destructiveHint: false },
    inputSchema: object({
      email: { type: "string", format: "email" },
      age: { type: "integer", minimum: 18, maximum: 120 },
    }),
    run({ email, age }) {
      if (typeof email !== "string" || !/^[^@ ]+@[^@ ]+$/.test(email)) return refusal("keine Adresse");
      if (Object.values(members).includes(email)) return refusal("vergeben");
      if (!Number.isInteger(age) || (!faulty && (age < 18 || age > 120))) return refusal("Alter");
      members[`m${Object.keys(members).length + 1}`] = email;
      return text("welcome");
    },
  },
  show: { annotations: { readOnlyHint: true }, inputSchema: byId, run: withMember((id) => text(id)) },
};

serve({
  name: "club",
  tools: Object.entries(TOOLS).map(([name, { annotations, inputSchema }]) => ({ name, annotations, inputSchema })),
  call(name, input) {
    appendFileSync("calls", `${JSON.stringify([name, input])}\n`);
    const result = TOOLS[name].run(input);
    writeFileSync("members.json", JSON.stringify(members));
    return result;
  },
});
