export { type Demo, startDemo } from "./server.js";
