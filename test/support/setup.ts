import { afterAll, beforeEach } from "vitest";
import { openScope } from "./cleanup.ts";

afterAll(openScope());
beforeEach(() => openScope());
