import { z } from "zod";

const SignUp = z
  .object({
    username: z
      .string()
      .min(3)
      .max(16)
      .regex(/^[a-z][a-z0-9_]*$/),
    email: z.email(),
    password: z
      .string()
      .min(8)
      .max(64)
      .regex(/^(?=.*[a-z])(?=.*[A-Z])(?=.*\d)\S+$/),
    confirm: z.string(),
    age: z.int().min(13).max(120),
    terms: z.literal(true),
    newsletter: z.boolean(),
  })
  .refine((form) => form.confirm === form.password, {
    path: ["confirm"],
    error: "passwords do not match",
  })
  .refine((form) => !form.newsletter || form.age >= 16, {
    path: ["newsletter"],
    error: "you must be 16 to subscribe",
  });

/** Checks a submitted form, and names the first field to mend. */
export function signUp(form: unknown): { error?: string } {
  const issue = SignUp.safeParse(form).error?.issues[0];
  return issue ? { error: `${String(issue.path[0])}: ${issue.message}` } : {};
}
