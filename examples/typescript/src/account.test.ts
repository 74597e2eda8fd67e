import { cases, integers } from "casewise";
import { expect, test } from "vitest";

import { Account, Plan } from "./account.js";

const columns = { balance: [0, 80, 900], plan: Plan, amount: integers(1, 500) };
const rules = "plan == 'gold' or amount <= balance";
test.each(cases(columns, { rules, rejects: RangeError }))("%s", (_title, _inputs, { run }) =>
  run(({ balance, plan, amount }) => {
    expect(new Account(balance, plan).withdraw(amount)).toBe(balance - amount);
  }),
);
