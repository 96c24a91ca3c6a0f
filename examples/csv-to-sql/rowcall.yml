# A CSV without a header line, in Blob Storage, goes into a table through a mapping file.
# Upload the contents of inbox/ to the container, then: rowcall run customers --yes
connections:
  drop: { type: blob, connectionString: "${DROP}", container: inbox }
  dw: { type: postgres, url: "${DW_URL}" } # or mssql

pipelines:
  customers:
    schedule: { cron: "0 * * * *" }
    countBy: Country
    steps:
      load:
        from: { connection: drop, path: customers.csv, header: false }
        mapping: { connection: drop, path: mappings/customers.json } # read at each run
        to: { connection: dw, table: customers, mode: upsert, key: [CustomerID] }
