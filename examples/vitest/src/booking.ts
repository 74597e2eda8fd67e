const SEASON = { opens: "2027-04-01", closes: "2027-10-31" };
const DAY = 24 * 60 * 60 * 1000;
const ROOMS = new Map([
  ["double", { sleeps: 3, rate: 90 }],
  ["family", { sleeps: 6, rate: 140 }],
]);

export interface Booking {
  checkIn: string;
  checkOut: string;
  adults: number;
  children: number;
  room: string;
}

/** The price of the whole stay. Dates are written as in `2027-04-01`. */
export function quote({ checkIn, checkOut, adults, children, room }: Booking): number {
  if (checkIn < SEASON.opens || checkIn > SEASON.closes) {
    throw new RangeError(`${checkIn} is out of season`);
  }
  if (adults < 1 || adults > 4) throw new RangeError("a party has 1 to 4 adults");
  if (children < 0 || children > 4) throw new RangeError("a party has up to 4 children");
  const kind = ROOMS.get(room);
  if (!kind) throw new RangeError(`there is no ${room} room`);
  if (adults + children > kind.sleeps) throw new RangeError(`a ${room} sleeps ${kind.sleeps}`);

  const nights = (Date.parse(checkOut) - Date.parse(checkIn)) / DAY;
  if (nights < 1) throw new RangeError("check-out must be after check-in");
  if (nights > 21) throw new RangeError("a stay lasts at most 21 nights");

  let rate = kind.rate + 25 * Math.max(adults - 2, 0) + 10 * children;
  const month = new Date(checkIn).getUTCMonth() + 1;
  if (month === 7 || month === 8) rate += 30;
  return rate * (nights - Math.floor(nights / 7));
}
