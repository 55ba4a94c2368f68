SELECT products.name AS product, count(*) AS orders, sum(amount) AS revenue
FROM {{ ref("sales") }} AS sales
JOIN {{ ref("products") }} AS products USING (product_id)
WHERE store_id IN ({{ prms.shops.get_selected_ids_quoted_joined() }})
  AND sold_on BETWEEN {{ prms.period.get_selected_start_date_quoted() }} AND {{ prms.period.get_selected_end_date_quoted() }}
GROUP BY product
ORDER BY revenue DESC
