#!/bin/sh
# Writes the other files of this folder from parcels.geojson. Needs GDAL 3.12 and GeoPandas.
set -eu
export PROJ_NETWORK=OFF
cd "$(dirname "$0")"
rm -f ./*.gpkg ./*.fgb
ogr2ogr -nlt GEOMETRY parcels.gpkg parcels.geojson
ogr2ogr -lco SPATIAL_INDEX=NO -dim XYZM -t_srs EPSG:3857 -nln mercator layers.gpkg parcels.geojson
ogr2ogr -update -lco SPATIAL_INDEX=NO -limit 1 -nln first layers.gpkg parcels.geojson
ogr2ogr -lco SPATIAL_INDEX=NO parcels.fgb parcels.geojson
ogr2ogr -limit 1 -dim XYZ -t_srs EPSG:3857 indexed.fgb parcels.geojson
ogr2ogr -lco ENCODING=UTF-8 parcels.shp parcels.geojson
ogr2ogr -dim XYZM -t_srs EPSG:3857 mercator.shp parcels.geojson
python - <<'END'
import geopandas, pandas
parcels = geopandas.read_file("parcels.geojson", use_arrow=True, arrow_to_pandas_kwargs={"types_mapper": pandas.ArrowDtype})
parcels.to_parquet("parcels.parquet", write_covering_bbox=True)
parcels.to_crs(3857).to_parquet("mercator.parquet", compression="zstd", row_group_size=2)
parcels.to_parquet("geoarrow.parquet", geometry_encoding="geoarrow")
parcels.to_parquet("pages_v2.parquet", data_page_version="2.0", use_dictionary=False, data_page_size=1, write_batch_size=1)
parcels.to_parquet("delta_gzip.parquet", compression="gzip", use_dictionary=False, column_encoding={"geometry": "DELTA_LENGTH_BYTE_ARRAY"})
END
