const USER_TYPES = ["admin", "user", "guest"];

export interface User {
  age: number;
  userType: string;
}

export function register({ age, userType }: User): User {
  if (age < 18 || age > 120) throw new RangeError(`age ${age} is out of range`);
  if (!USER_TYPES.includes(userType)) throw new Error("unknown user type");
  return { age, userType };
}
