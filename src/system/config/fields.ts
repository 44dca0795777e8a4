import * as v from "valibot";

type Described<S extends v.GenericSchema> =
  S | v.SchemaWithPipe<readonly [S, v.DescriptionAction<v.InferOutput<S>, string>]>;

/**
 * A key that must be given. Editors and docs/reference/config.md show its description: one sentence, and then
 * "Default: …." if it has a default that `DEFAULTS` does not hold. Write it as one string in double quotes, which
 * scripts/config-schema.mjs empties in the command's bundles, so that it costs a hook nothing.
 */
export const requiredKey = <S extends v.GenericSchema>(description: string, schema: S): Described<S> =>
  description ? v.pipe(schema, v.description(description)) : schema;

/** As `requiredKey`, for a key that may be left out. */
export const optionalKey = <S extends v.GenericSchema>(
  description: string,
  schema: S,
): v.OptionalSchema<Described<S>, undefined> => v.optional(requiredKey(description, schema));

export const text = v.pipe(v.string(), v.nonEmpty("must not be empty"));
export const texts = v.array(text);

/** The time to match a name grows as its length to the power of the stars in it. */
const FEW_STARS = /^(?!.*(?:\*+[^*/,]+){4}\*)/;
export const pathPattern = v.pipe(text, v.regex(FEW_STARS, "must have at most four stars in one name"));
export const pathPatterns = v.array(pathPattern);
