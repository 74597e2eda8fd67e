export enum Plan {
  Basic = "basic",
  Gold = "gold",
}

export class Account {
  constructor(
    public balance: number,
    readonly plan: Plan,
  ) {}

  /** Takes out 1 to 500, and gives what is left. Only a gold account may be overdrawn. */
  withdraw(amount: number): number {
    if (amount < 1 || amount > 500) throw new RangeError("no such amount");
    if (this.plan !== Plan.Gold && amount > this.balance) throw new RangeError("not covered");
    return (this.balance -= amount);
  }
}
