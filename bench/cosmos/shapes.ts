import { userDocuments } from "../../sandbox/documents.js";
import { madeUp } from "../harness/made-up.js";

export interface Shape {
  readonly name: string;
  readonly count: number;
  documents(count: number): Iterable<object>;
  readonly indent?: number;
}

const START = Date.UTC(2019, 11, 1);
const { below, country, japanese } = madeUp();

function documentsWith(more: () => object): Shape["documents"] {
  return function* (count) {
    for (let id = 0; id < count; id++) {
      const updateDateTime = new Date(START + below(86_400_000)).toISOString();
      yield { id: String(id), country: country(), ...more(), updateDateTime };
    }
  };
}

const reading = (): object => ({ sensor: `s${below(40)}`, value: below(1e6) / 1000, ok: below(9) > 0 });

export const USERS: Omit<Shape, "count"> = {
  name: "users",
  documents: (count) => userDocuments({ start: START, count }),
};

export const SHAPES: readonly Shape[] = [
  { name: "tiny", count: 1_000_000, documents: documentsWith(() => ({})) },
  { name: "large", count: 1200, documents: documentsWith(() => ({ readings: Array.from({ length: 3000 }, reading) })) },
  { name: "Japanese", count: 80_000, documents: documentsWith(() => ({ title: japanese(4), text: japanese(150) })) },
  { ...USERS, name: "pretty-printed", count: 200_000, indent: 2 },
];
