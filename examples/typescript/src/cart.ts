export interface Line {
  product: "tea" | "mug";
  quantity: number;
}

export const CENTS = { tea: 450, mug: 1200 };

/** Keeps one quantity for each product. */
export class Cart {
  readonly #quantities = new Map<Line["product"], number>();

  add({ product, quantity }: Line): void {
    this.#quantities.set(product, (this.#quantities.get(product) ?? 0) + quantity);
  }

  get total(): number {
    let cents = 0;
    for (const [product, quantity] of this.#quantities) cents += CENTS[product] * quantity;
    return cents;
  }
}
