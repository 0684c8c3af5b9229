import { adviceOnToken } from "./advice.js";
import {
  AXIS_NAMES,
  type AxisName,
  NODE_TYPES,
  type Operator,
  type StepSyntax,
  type Syntax,
  type TestSyntax,
} from "./syntax.js";
import { type Token, tokenize } from "./tokens.js";

/** From the loosest to the tightest. */
const PRECEDENCE: Operator[][] = [
  ["=", "!="],
  ["<", "<=", ">", ">="],
  ["+", "-"],
  ["*", "div", "mod"],
];

export function parseXpath(query: string): Syntax {
  if (query.trim() === "") throw new Error("it is empty");
  return new Parser(query).whole();
}

/** A method for each rule of XPath 1.0's grammar. */
class Parser {
  readonly #query: string;
  readonly #tokens: Token[];
  #at = 0;

  constructor(query: string) {
    this.#query = query;
    this.#tokens = tokenize(query);
  }

  whole(): Syntax {
    const syntax = this.#expression();
    if (this.#next.type !== "end") this.#fail("an operator or the end");
    return syntax;
  }

  #expression(): Syntax {
    return this.#series("or", () => this.#series("and", () => this.#operation(0)));
  }

  #series(kind: "or" | "and" | "|", operand: () => Syntax): Syntax {
    const operands = [operand()];
    while (this.#take(kind)) operands.push(operand());
    return operands.length === 1 ? operands[0]! : { kind, operands };
  }

  #operation(level: number): Syntax {
    const operators = PRECEDENCE[level];
    if (!operators) return this.#signed();
    let left = this.#operation(level + 1);
    for (let operator; (operator = operators.find((each) => this.#take(each)));) {
      left = { kind: "operation", operator, left, right: this.#operation(level + 1) };
    }
    return left;
  }

  #signed(): Syntax {
    if (!this.#take("-")) return this.#series("|", () => this.#path());
    const left: Syntax = { kind: "literal", value: -1 };
    return { kind: "operation", operator: "*", left, right: this.#signed() };
  }

  #path(): Syntax {
    if (this.#next.text === "/" && !startsStep(this.#afterNext)) {
      this.#at++;
      return { kind: "path", start: "root", steps: [] };
    }
    if (this.#next.text.startsWith("/")) {
      return { kind: "path", start: "root", steps: this.#laterSteps() };
    }
    if (startsStep(this.#next) && !this.#isAtCall) {
      return { kind: "path", start: "context", steps: [this.#step(), ...this.#laterSteps()] };
    }
    const nodes = this.#primary();
    const predicates = this.#predicates();
    const start: Syntax = predicates.length > 0 ? { kind: "filter", nodes, predicates } : nodes;
    const steps = this.#laterSteps();
    return steps.length > 0 ? { kind: "path", start, steps } : start;
  }

  #laterSteps(): StepSyntax[] {
    const steps: StepSyntax[] = [];
    while (this.#next.text.startsWith("/")) {
      if (this.#advance().text === "//") steps.push(anyNodeOn("descendant-or-self"));
      steps.push(this.#step());
    }
    return steps;
  }

  #step(): StepSyntax {
    if (this.#take(".")) return { ...anyNodeOn("self"), predicates: this.#predicates() };
    if (this.#take("..")) return { ...anyNodeOn("parent"), predicates: this.#predicates() };
    return { axis: this.#axis(), test: this.#test(), predicates: this.#predicates() };
  }

  #axis(): AxisName {
    if (this.#take("@")) return "attribute";
    if (this.#afterNext.text !== "::") return "child";
    const axis = AXIS_NAMES.find((name) => this.#take(name));
    if (!axis) this.#fail("an axis", `The axes are ${AXIS_NAMES.join(", ")}`);
    this.#expect("::");
    return axis;
  }

  #test(): TestSyntax {
    const { type, text } = this.#next;
    if (this.#isAtCall) this.#fail("a step", `A function goes around its path: ${text}(path)`);
    if (text === "(") this.#fail("a step", "For a choice of names, write *[self::a or self::b]");
    if (type !== "name" && text !== "*") this.#fail("a name");
    this.#at++;
    const nodeType = NODE_TYPES.find((each) => each === text);
    if (!nodeType || !this.#take("(")) return { type: "name", name: text };
    if (nodeType === "processing-instruction" && this.#next.type === "string") this.#at++;
    this.#expect(")");
    return { type: nodeType };
  }

  #predicates(): Syntax[] {
    const predicates = [];
    while (this.#take("[")) {
      predicates.push(this.#expression());
      this.#expect("]");
    }
    return predicates;
  }

  #primary(): Syntax {
    if (this.#isAtCall) return this.#call();
    if (this.#take("(")) {
      const inner = this.#expression();
      this.#expect(")");
      return inner;
    }
    if (this.#next.type === "mark" || this.#next.type === "end") this.#fail("a path or a value");
    const { type, text } = this.#advance();
    if (type === "variable") return { kind: "variable", name: text.slice(1) };
    return { kind: "literal", value: type === "number" ? Number(text) : text.slice(1, -1) };
  }

  #call(): Syntax {
    const name = this.#advance().text;
    const operands = [];
    this.#expect("(");
    if (this.#next.text !== ")") {
      do operands.push(this.#expression());
      while (this.#take(","));
    }
    this.#expect(")");
    return { kind: "call", name, operands };
  }

  get #next(): Token {
    return this.#tokens[this.#at]!;
  }

  get #afterNext(): Token {
    return this.#tokens[this.#at + 1] ?? this.#next;
  }

  get #isAtCall(): boolean {
    const { type, text } = this.#next;
    const isNodeType = NODE_TYPES.some((each) => each === text);
    return type === "name" && !isNodeType && this.#afterNext.text === "(";
  }

  #advance(): Token {
    return this.#tokens[this.#at++]!;
  }

  #take(text: string): boolean {
    const isNext = this.#next.text === text;
    if (isNext) this.#at++;
    return isNext;
  }

  #expect(text: string): void {
    if (!this.#take(text)) this.#fail(`"${text}"`);
  }

  #fail(expected: string, usualAdvice?: string): never {
    const { type, text, at } = this.#next;
    const found = type === "string" ? text : JSON.stringify(text);
    const place = type === "end" ? "at the end" : `at character ${at + 1}, but found ${found}`;
    const advice = adviceOnToken(this.#query, this.#next) ?? usualAdvice;
    throw new Error(`expected ${expected} ${place}${advice ? `. ${advice}` : ""}`);
  }
}

function startsStep({ type, text }: Token): boolean {
  return type === "name" || ["*", "@", ".", ".."].includes(text);
}

function anyNodeOn(axis: AxisName): StepSyntax {
  return { axis, test: { type: "node" }, predicates: [] };
}
