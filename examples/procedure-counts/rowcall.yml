# A stored procedure runs for each day, and a query says how many rows it loaded for each country.
# psql "$DW_URL" -f setup.sql, then: rowcall backfill sales 2024-06-01..2024-06-02 --yes
connections:
  dw: { type: postgres, url: "${DW_URL}" }

pipelines:
  sales:
    schedule: { every: 1d, start: 2024-06-01 }
    steps:
      load:
        sql:
          connection: dw
          procedure: load_sales
          arguments: ["@windowStart", "@windowEnd"]
          idempotent: true # it replaces its day, so it may be repeated after a crash
        count:
          connection: dw
          query: select country, count(*) from sales where sold_at >= @windowStart and sold_at < @windowEnd group by country
