import { cases } from "casewise";
import { expect, test } from "vitest";

import { Booking, fromQuery, toQuery } from "./booking.js";

test.each(cases(Booking))("%s", (_title, booking) => {
  expect(fromQuery(toQuery(booking))).toEqual(booking);
});
