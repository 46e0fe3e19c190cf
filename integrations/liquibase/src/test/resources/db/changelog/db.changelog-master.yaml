databaseChangeLog:
  - property:
      name: rows
      value: 1000
  - changeSet:
      id: orders
      author: shop
      changes:
        - sql:
            sql: >
              CREATE TABLE orders (id serial PRIMARY KEY, created_at timestamptz NOT NULL);
              INSERT INTO orders (created_at) VALUES ('2021-06-01Z')
  - changeSet:
      id: snowflake-keys
      author: shop
      changes:
        - firnidMigrate:
            path: db/changelog/keys.yaml
            maxRows: ${rows}
            subscribersReady: false
            accept: [key-literal, broken-function]
