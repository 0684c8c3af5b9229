import { expect, test } from "vitest";
import { isFormula } from "./formula.js";

const AMOUNTS = ["-5%", "-1,234.50", "-.5", "+1", "-1\u202f234,50 €", "-$5", "-1.5e-7", "-", "a=b"];
const TELEPHONES = ["+44 20 7946 0000", "+442079460000", "+1 (202) 555-0100", "+44 (0)20 7946"];

test.each([...AMOUNTS, ...TELEPHONES])("%j is no formula", (text) => {
  expect(isFormula(text)).toBe(false);
});

const SUMS = ["=1", "-1+1", "+1-202-555-0100", "+1 -2", "-2*3", "-1/2", "-(5)", "--5", "-5%%"];
const CALLS = ["-E1", "-$E1", "+A1", "@SUM(1)", "-2+cmd|' /C calc'!A0", "\t1", "-1\n=A1", "＝1"];

test.each([...SUMS, ...CALLS])("%j is a formula", (text) => {
  expect(isFormula(text)).toBe(true);
});
