export const CONTROL_NAMES = ["button", "input", "select", "textarea"];

/**
 * A parser ties each control to the form that is open when it is read, even if misnested tags put
 * the two far apart in the tree. The tie lasts until the parser moves one of them without the other.
 */
export class FormTies<Node> {
  readonly #ties: [control: Node, form: Node][] = [];
  /** How many ties there were when each node was last moved. */
  readonly #moves = new Map<Node, number>();

  get isEmpty(): boolean {
    return this.#ties.length === 0;
  }

  tie(control: Node, form: Node): void {
    this.#ties.push([control, form]);
  }

  noteMove(node: Node): void {
    if (!this.isEmpty) this.#moves.set(node, this.#ties.length);
  }

  /**
   * The form of each control whose tie lasted, as numbers of the finished tree. `numberOf` gives
   * nothing, or 0, for a node that is not in it.
   */
  lasting(
    nodes: ArrayLike<Node>,
    parents: ArrayLike<number>,
    numberOf: (node: Node) => number | undefined,
  ): Map<number, number> {
    const forms = new Map<number, number>();
    const wereParted = (one: number, other: number, tie: number): boolean => {
      if (this.#moves.size === 0) return false;
      // Each climbs to their common ancestor, which has a lower number than anything inside it.
      while (one !== other) {
        if (one < other) [one, other] = [other, one];
        if ((this.#moves.get(nodes[one]!) ?? 0) > tie) return true;
        one = parents[one]!;
      }
      return false;
    };
    for (const [tie, pair] of this.#ties.entries()) {
      const [control, form] = pair.map(numberOf);
      if (control && form && !wereParted(control, form, tie)) forms.set(control, form);
    }
    return forms;
  }
}
