export type Scalar = null | boolean | number | string;
export type Json = Scalar | readonly Json[] | { readonly [key: string]: Json };

/** Parameters or options, by name. */
export type Values = Readonly<Record<string, Json>>;
export type Scalars = Readonly<Record<string, Scalar>>;
