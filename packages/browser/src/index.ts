/** What a spider's `render.act` is given. */
export type { Page } from "playwright-core";
