export function outcomes(id: string): string[] {
  return [
    `create table outcomes (
      id ${id}, pipeline text not null, start bigint not null, "end" bigint not null, length bigint not null,
      "addressAfter" bigint not null, status text not null)`,
    `create index outcomes_by_pipeline on outcomes (pipeline, "end")`,
    `create index outcomes_by_end on outcomes ("end")`,
  ];
}
