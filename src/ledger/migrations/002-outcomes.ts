export function outcomes(id: string): string[] {
  return [
    `create table outcomes (
      id ${id}, pipeline text not null, start bigint not null, "end" bigint not null, status text not null)`,
    `create index outcomes_by_end on outcomes (pipeline, "end")`,
  ];
}
