import { install } from "./lib/install.mjs";

install({ testTools: true });
