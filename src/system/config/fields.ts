import * as v from "valibot";

/** An optional key, with the description that editors show for it. */
export const described = <S extends v.GenericSchema>(schema: S, description: string) =>
  v.optional(v.pipe(schema, v.description(description)));

export const text = v.pipe(v.string(), v.nonEmpty("must not be empty"));
export const texts = v.array(text);

/** The time to match a name grows as its length to the power of the stars in it. */
const FEW_STARS = /^(?!.*(?:\*+[^*/,]+){4}\*)/;
export const pathPattern = v.pipe(text, v.regex(FEW_STARS, "must have at most four stars in one name"));
export const pathPatterns = v.array(pathPattern);
