# Every table of a schema goes to the lake each hour, one of them incrementally. A Databricks job follows.
# psql "$DW_URL" -f setup.sql, then: rowcall run erp --env dev --yes
connections:
  dw: { type: postgres, url: "${DW_URL}", concurrency: 8 }
  lake: { type: adls, url: "https://account.dfs.core.windows.net/raw" }
  dbx: { type: databricks, url: "${DATABRICKS_HOST}", token: "${DATABRICKS_TOKEN}" }

pipelines:
  erp:
    schedule: { every: 1h, start: 2024-06-01 }
    tables:
      - sales.*
      - { name: sales.orders, watermark: updated_at, key: [id], lookback: 10m }
    each:
      from: { connection: dw }
      to:
        connection: lake
        path: "@{item().name}/ingest_timestamp=@{ingestTimestamp()}/@{item().fileName}.parquet"
    steps:
      ingest:
        needs: [each]
        databricks: { connection: dbx, job: 123, parameters: { ingest_timestamp: "@{ingestTimestamp()}" } }

environments:
  dev:
    connections:
      lake: { type: local, root: ./lake }
