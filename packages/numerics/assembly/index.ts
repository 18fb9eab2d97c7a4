export { exp, expm1, log, log1p, pow } from "./elementary";
