version: 0.2.0.dev0
semantic_model:
  - name: shop
    description: Sales and refunds of an invented chain of bicycle shops.
    ai_context:
      instructions: >-
        Time: all dates are calendar days of 2025. Grain: SALE is one order line, REFUND one refund.
        Missing values: a sale without a customer was paid in cash. Owner: the demo.
        Refresh: never. Classification: invented.
    datasets:
      - name: SALE
        source: lakehouse.shop.sales
        description: One order line.
        fields:
          - {name: order_id, expression: order_id, description: The order.}
          - {name: customer_id, expression: customer_id, description: The card holder.}
          - {name: sold_on, expression: sold_on, description: Day of sale., datatype: Date, dimension: {}}
          - {name: channel, expression: channel, description: shop or web., dimension: {}}
          - {name: amount, expression: amount, description: Price paid.}
      - name: REFUND
        source: lakehouse.shop.refunds
        description: One refund.
        fields:
          - {name: reason, expression: reason, description: The reason given., dimension: {}}
          - {name: amount, expression: amount, description: Money paid back.}
      - name: STORE
        source: lakehouse.shop.stores
        description: A shop.
        primary_key: [store_id]
        fields:
          - {name: store_id, expression: store_id, description: The key.}
          - {name: city, expression: city, description: Each city has one shop., dimension: {}}
          - {name: country, expression: country, description: In English., dimension: {}}
          - {name: lon, expression: lon, description: Degrees east., dimension: {}}
          - {name: lat, expression: lat, description: Degrees north., dimension: {}}
      - name: PRODUCT
        source: lakehouse.shop.products
        description: An article.
        primary_key: [product_id]
        fields:
          - {name: product_id, expression: product_id, description: The key.}
          - {name: name, expression: name, description: As on the shelf., dimension: {}}
          - {name: category, expression: category, description: The department., dimension: {}}
    relationships:
      - {name: sale_store, from: SALE, to: STORE, from_columns: [store_id], to_columns: [store_id]}
      - {name: sale_product, from: SALE, to: PRODUCT, from_columns: [product_id], to_columns: [product_id]}
      - {name: refund_store, from: REFUND, to: STORE, from_columns: [store_id], to_columns: [store_id]}
      - {name: refund_product, from: REFUND, to: PRODUCT, from_columns: [product_id], to_columns: [product_id]}
    metrics:
      - name: revenue
        description: 'What customers paid. Unit: euro.'
        expression: SUM(SALE.amount)
        ai_context: {synonyms: [turnover, sales]}
      - name: customers
        description: 'Card holders who bought something. Unit: people.'
        expression: COUNT(DISTINCT SALE.customer_id)
      - name: refund_rate
        description: 'Refunds as a share of revenue. Unit: percent.'
        expression: ROUND(100 * SUM(REFUND.amount) / SUM(SALE.amount), 1)
