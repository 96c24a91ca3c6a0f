import { expect, test } from "vitest";
import { problemFrom } from "../support/feeds.js";
import { copy, disk, documents } from "./support.js";

const read = (content, settings = {}) => documents(disk().put("in.csv", content, settings));

test.each([
  "Ann,30\nBob,41\n",
  "Ann;1.234,50 €\nBob;12,00 €\n",
  "Ann,2024-06-05T10:00:00Z\nBob,2024-06-06T11:30:00Z\n",
  "C001,Ann\nC002,Bob\n",
  "Ann,ann@example.com\nBob,bob@example.org\n",
  "Ann,JP\nBob,US\n",
  "Ann,Oslo\nBob,Rome\nCy,Oslo\n",
  "Ann,NA,true\nBob,3,false\n",
  "Ann,unknown,5\nBob,3,4\n",
  "Ann,1990,2001\nBob,1985,2010\n",
  "Ann,30\n",
])("the first row of %j is not taken for a header", async (content) => {
  expect(await problemFrom(read(content))).toMatchObject({ code: "header-is-data", params: { line: 1 } });
  expect(await read(content, { header: false })).toHaveLength(content.split("\n").length - 1);
});

test.each([
  "country,2023,2024\nJP,10,12\n",
  "country,1/22/20,1/23/20\nJP,10,12\n",
  "name,Q1,Q2\nAnn,10,12\n",
  "address1,address2\n1 High St,Flat 2\n",
  "ID,NAME\n1,Ann\n",
  "ID,SKU,CC\n1,ABC,JP\n",
  "Country,2000,2010,2020\nJapan,126843000,128070000,126261000\n",
  ",0,1,2\n0,5,6,7\n",
  "id,total,2024\n1,5,5\n",
  "name,city\nAnn,Oslo\n",
  "名前,年齢\n花子,30\n",
])("the header of %j needs no setting", async (content) => {
  expect(await read(content)).toHaveLength(1);
});

test.each([
  "name,n\na,1\nb,2\nTotal,3\n",
  "name;n\r\na;1.000,50\r\nb;2,25\r\n;\r\nGrand Total:;1.002,75\r\n\r\n",
  'name,n\na,"$1,000"\nb,$20\nTOTAL,"$1,020"\n',
  "id,name,n\n1,a,5\n2,b,6\n,合計,11\n",
  "day,mean\n2024-06-05,5\n2024-06-06,7\nTotal,6\n",
  "name,city,mean\na,Oslo,5\nb,Rome,7\nTotal,,6\n",
])("the total of %j is a bad row until a setting says what it is", async (content) => {
  expect(await problemFrom(read(content))).toMatchObject({ code: "row-is-total" });
  expect(await read(content, { totalRow: "skip" })).toHaveLength(2);
  expect(await read(content, { skipBadRows: true })).toHaveLength(2);
  expect(await read(content, { totalRow: "keep" })).toHaveLength(3);
});

test.each([
  "company,revenue\nBP,210\nShell,316\nTotal,218\n",
  "company,year\nBP,2024\nShell,2024\nTotal,2024\n",
  "company,n\nBP,1\nTotal,1\nShell,2\n",
  "id,company\n1,BP\n2,Shell\n3,Total\n",
  "word\nnone\nsome\ntotal\n",
])("every row of %j is data", async (content) => {
  expect(await read(content)).toHaveLength(3);
});

test("in a long file a total is told from a company, and stays out of Parquet", async () => {
  const body = `name,n\n${`${"x".repeat(97)},2\n`.repeat(30_000)}`;
  expect(await problemFrom(read(`${body}Total,60000\n`))).toMatchObject({ params: { line: 30_002 } });
  expect(await read(`${body}Total,7\n`)).toHaveLength(30_001);
  const files = disk();
  await copy(files.put("in.csv", `${body}Total,60000\n`, { totalRow: "skip" }), files.at("out.parquet"));
  expect(await documents(files.at("out.parquet"))).toHaveLength(30_000);
});
