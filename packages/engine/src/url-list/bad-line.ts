/** A line of a list that makes no request. It takes a request's place in the list's order. */
export class BadLine {
  constructor(
    readonly number: number,
    readonly text: string,
    readonly problem: string,
  ) {}
}
