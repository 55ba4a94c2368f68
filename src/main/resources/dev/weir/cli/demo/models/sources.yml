sources:
  - {name: stores, lakehouse: demo, table: shop.stores}
  - {name: products, lakehouse: demo, table: shop.products}
  - {name: sales, lakehouse: demo, table: shop.sales}
