import { z } from "zod";

export const Booking = z
  .object({
    adults: z.int().min(1).max(4),
    children: z.int().min(0).max(3).default(0),
    board: z.enum(["none", "half", "full"]),
    voucher: z
      .string()
      .regex(/^[A-Z]{2}[0-9]{4}$/)
      .optional(),
  })
  .refine(({ adults, children }) => adults + children <= 6, "a room takes six");
export type Booking = z.output<typeof Booking>;

/** For a link that brings a guest back to the form. */
export function toQuery(booking: Booking): string {
  const given = Object.entries(booking).filter(([, value]) => value !== undefined);
  return given.map(([name, value]) => `${name}=${encodeURIComponent(value)}`).join("&");
}

export function fromQuery(query: string): Booking {
  const fields = Object.fromEntries(new URLSearchParams(query));
  const [adults, children] = [fields.adults, fields.children].map(Number);
  return Booking.parse({ ...fields, adults, children });
}
