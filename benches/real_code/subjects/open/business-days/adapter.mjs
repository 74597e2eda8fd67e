export function call({ differenceInBusinessDays }, { laterDate, earlierDate }) {
  return differenceInBusinessDays(new Date(laterDate), new Date(earlierDate));
}
