project_variables:
  name: shop
  major_version: 1
  description: Reports of a chain of bicycle shops
  auth_type: required

parameters:
  - type: SingleSelectParameter
    factory: CreateFromSource
    arguments:
      name: country
      label: Country
      data_source: {source: vdl, table_or_query: stores, id_col: country, options_col: country}

  # A cascade: only the shops of the selected country are offered.
  - type: MultiSelectParameter
    factory: CreateFromSource
    arguments:
      name: shops
      label: Shops
      parent_name: country
      data_source: {source: vdl, table_or_query: stores, id_col: store_id, options_col: city, parent_id_col: country}

  - type: DateRangeParameter
    factory: CreateSimple
    arguments:
      name: period
      label: Period
      default_start_date: 2025-01-01
      default_end_date: 2025-12-31

datasets:
  - name: best_sellers
    label: Best sellers
    description: Orders and revenue by product, in the chosen shops and period
