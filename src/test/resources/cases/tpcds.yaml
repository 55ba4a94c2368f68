version: 0.2.0.dev0
semantic_model:
  - name: stores
    description: Sales in the stores of the TPC-DS benchmark.
    ai_context: One row of store_sales is one line of a till receipt.
    datasets:
      - name: store_sales
        source: tpcds.public.store_sales
        primary_key: [ss_item_sk, ss_ticket_number]
        fields:
          - {name: ss_ext_sales_price, expression: ss_ext_sales_price, datatype: Decimal}
          - {name: ss_net_profit, expression: ss_net_profit, datatype: Decimal}
          - {name: ss_store_sk, expression: ss_store_sk, dimension: {}}
      - name: date_dim
        source: tpcds.public.date_dim
        primary_key: [d_date_sk]
        fields:
          - {name: d_date, expression: d_date, dimension: {}}
          - {name: d_year, expression: d_year, dimension: {is_time: true}}
          - {name: d_month_name, expression: d_month_name, dimension: {is_time: true}}
      - name: customer
        source: tpcds.public.customer
        primary_key: [c_customer_sk]
        fields:
          - {name: customer_full_name, expression: "c_first_name || ' ' || c_last_name"}
      - name: item
        source: tpcds.public.item
        primary_key: [i_item_sk]
        fields:
          - {name: i_brand, expression: i_brand}
          - {name: i_category, expression: i_category}
      - name: store
        source: tpcds.public.store
        primary_key: [s_store_sk]
        fields:
          - {name: s_store_name, expression: s_store_name, dimension: {}}
          - {name: s_city, expression: s_city, dimension: {}}
          - {name: s_number_employees, expression: s_number_employees}
    relationships:
      - {name: sold_on, from: store_sales, to: date_dim, from_columns: [ss_sold_date_sk], to_columns: [d_date_sk]}
      - {name: sold_to, from: store_sales, to: customer, from_columns: [ss_customer_sk], to_columns: [c_customer_sk]}
      - {name: sold_item, from: store_sales, to: item, from_columns: [ss_item_sk], to_columns: [i_item_sk]}
      - {name: sold_in, from: store_sales, to: store, from_columns: [ss_store_sk], to_columns: [s_store_sk]}
    metrics:
      - name: total_sales
        description: "What was paid. Unit: dollars."
        expression: SUM(store_sales.ss_ext_sales_price)
      - name: total_profit
        description: "What was earned. Unit: dollars."
        expression: SUM(store_sales.ss_net_profit)
      - name: sales_by_brand
        description: "Sales under a second name. Unit: dollars."
        expression: SUM(store_sales.ss_ext_sales_price)
      - name: customer_lifetime_value
        description: "Sales for each customer. Unit: dollars."
        expression: SUM(store_sales.ss_ext_sales_price) / COUNT(DISTINCT customer.c_customer_sk)
      - name: store_productivity
        description: "Sales for each employee. Unit: dollars."
        expression: SUM(store_sales.ss_ext_sales_price) / NULLIF(SUM(store.s_number_employees), 0)
