import { z } from 'zod';

/** A call of the operator API. Both directions are validated, as either end may be remote. */
export interface Method<Input extends z.ZodType = z.ZodType, Output extends z.ZodType = z.ZodType> {
  input: Input;
  output: Output;
}

export function method<Shape extends z.ZodRawShape, Output extends z.ZodType>(
  input: Shape,
  output: Output,
): Method<z.ZodObject<Shape, z.core.$strict>, Output> {
  return { input: z.strictObject(input), output };
}

export const nothing = z.null();
export const id = z.string().min(1).max(200);
