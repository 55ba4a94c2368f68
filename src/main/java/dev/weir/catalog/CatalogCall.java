package dev.weir.catalog;

import dev.weir.lakehouse.IcebergCatalog;

/// A request, with the catalog that its caller was found to have the right to.
record CatalogCall(CatalogRequest request, IcebergCatalog catalog, IcebergApi.Served served) {}
