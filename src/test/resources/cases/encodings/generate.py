"""Writes data/ and cases.jsonl. Run `generate.py gdal` with rasterio, pyproj and zarr installed,
then `generate.py netcdf` with netCDF4 and cftime, then `generate.py corners` with all of those and ogr2ogr."""

import calendar
import json
import os
import shutil
import struct
import subprocess
import sys
import warnings
import zipfile
from pathlib import Path

import numpy as np

os.environ["PROJ_NETWORK"] = "OFF"
warnings.simplefilter("ignore")
HERE = Path(__file__).parent
DATA = HERE / "data"
rng = np.random.default_rng(7)
cases = []


def case(name, tool, arguments, expect, tolerance=1e-12):
    cases.append({"name": name, "tool": tool, "arguments": arguments, "expect": expect, "tolerance": tolerance})


def values(uri, cells, name=None, **arguments):
    """Expects every cell in its place: the sum is weighted by position."""
    flat = np.asarray(cells, float).ravel()
    named = "".join(f", {key} := {value}" for key, value in arguments.items())
    sql = ("SELECT count(*) AS cells, count(value) AS valid, sum(value::DOUBLE * place) AS total FROM "
           f"(SELECT value, row_number() OVER () AS place FROM read_geo('{uri}'{named}))")
    total = float(np.nansum(flat * np.arange(1, flat.size + 1)))
    case(name or uri, "run_sql", {"sql": sql},
         {"result": {"rows": [{"cells": flat.size, "valid": int(np.isfinite(flat).sum()), "total": total}]}})


def refused(uri, *mentions, **arguments):
    case(f"refuse {uri}", "read_region", {"uri": uri, **arguments}, {"error": True, "mentions": mentions})


def noise(shape, dtype):
    if np.dtype(dtype).kind == "f":
        return (rng.integers(-400, 400, shape) / 8).astype(dtype)
    limits = np.iinfo(dtype)
    return rng.integers(max(limits.min, -2**40), min(limits.max, 2**40), shape).astype(dtype)


def write_tiff(name, cells, crs="EPSG:4326", transform=(0.5, 0, 10, 0, -0.5, 50), **options):
    import rasterio
    bands, height, width = cells.shape
    with rasterio.open(DATA / name, "w", driver="GTiff", count=bands, height=height, width=width, dtype=cells.dtype,
                       crs=crs, transform=rasterio.Affine(*transform), **options) as file:
        file.write(cells)


def tiffs():
    tiles = {"tiled": True, "blockxsize": 16, "blockysize": 16}
    kinds = [("int8", 1, "lzw", 2), ("uint8", 3, "deflate", 2), ("int16", 2, "zstd", 2), ("uint16", 2, "none", 1),
             ("int32", 1, "lzw", 2), ("uint32", 2, "deflate", 1), ("int64", 1, "zstd", 2), ("float32", 3, "lzw", 3),
             ("float32", 1, "deflate", 2), ("float64", 2, "zstd", 3)]
    for dtype, bands, compress, predictor in kinds:
        for kind, options in {"tiles": tiles | {"endianness": "big"}, "strips": {"blockysize": 7},
                              "planes": tiles | {"interleave": "band", "bigtiff": "yes"}}.items():
            name, cells = f"{dtype}_{compress}_{predictor}_{kind}.tif", noise((bands, 18, 19), dtype)
            write_tiff(name, cells, compress=compress, predictor=predictor, **options)
            values(name, cells)
    cells = rng.integers(0, 7, (1, 200, 256)).astype("uint8")
    write_tiff("lzw_full_table.tif", cells, compress="lzw", blockysize=200)
    values("lzw_full_table.tif", cells)
    for nodata in (None, -9999):
        cells = noise((1, 20, 20), "float32")
        cells[:, :16, :16] = nodata or 0
        write_tiff(f"sparse_{nodata}.tif", cells, nodata=nodata, sparse_ok=True, **tiles)
        values(f"sparse_{nodata}.tif", np.where(cells == nodata, np.nan, cells))
    write_tiff("ids.tif", np.array([[[2**64 - 1, 2**53 + 1, 7]]], "uint64"))
    case("64-bit integers stay exact", "read_region", {"uri": "ids.tif"},
         {"result": {"rows": [{"value": str(2**64 - 1)}, {"value": str(2**53 + 1)}, {"value": 7}]}})
    write_tiff("packbits.tif", noise((1, 4, 4), "uint8"), compress="packbits")
    refused("packbits.tif", "PackBits")
    write_tiff("rotated.tif", noise((1, 4, 4), "uint8"), transform=(0.5, 0.1, 10, 0.1, -0.5, 50))
    refused("rotated.tif", "rotated", bbox={"lon_min": 0, "lat_min": 0, "lon_max": 90, "lat_max": 90})
    write_tiff("cut.tif", noise((1, 18, 19), "int16"), compress="deflate", **tiles)
    (DATA / "cut.tif").write_bytes((DATA / "cut.tif").read_bytes()[:-9])
    refused("cut.tif", "cut.tif", "chunk [1, 1]")


def write_zarr(name, cells, version, **options):
    import zarr
    zarr.create_array(DATA / name, data=cells, zarr_format=version, **options)


def projections():
    import pyproj
    places = {32633: (14, 51), 32756: (151, -34), 3857: (10, 60), 3395: (10, 60), 3035: (-3, 40), 5070: (-110, 45),
              2154: (2, 48), 27700: (-1, 52), 28992: (5, 52), 3413: (-40, 70), 3031: (100, -75), 2263: (-74, 40.7),
              2193: (174, -40), 31467: (9, 50), 3448: (-77, 18), 3577: (140, -30), 6933: (20, 30), 2056: (8, 47),
              "+proj=sinu +R=6371007.181": (20, 30), "+proj=aea +lat_1=20 +lat_2=60 +lat_0=40 +lon_0=-96 +datum=NAD83": (-100, 35),
              "+proj=lcc +lat_1=25 +lat_2=60 +lat_0=42.5 +lon_0=-100 +datum=WGS84": (-90, 35)}
    for number, (code, (lon, lat)) in enumerate(places.items()):
        crs = pyproj.CRS(code)
        x, y = pyproj.Transformer.from_crs(4326, crs, always_xy=True).transform(lon, lat)
        transform, cells = (100, 0, x - 150, 0, -100, y + 150), np.arange(9, dtype="uint8").reshape(1, 3, 3)
        write_tiff(f"crs_{number}.tif", cells, crs=crs.to_wkt(), transform=transform)
        names = [f"crs_{number}.tif"]
        if code not in (6933, 2056):
            names.append(f"crs_{number}.zarr")
            wkt = crs.to_wkt("WKT1_ESRI" if isinstance(code, int) else "WKT2_2019")
            write_zarr(names[1], cells[0], 3, attributes={"proj:wkt2": wkt, "spatial:transform": transform})
        for name in names:
            rows = [{"lon": lon, "lat": lat, "value": 4}]
            case(f"{name} in {code}", "extract_point_timeseries", {"uri": name, "lon": lon, "lat": lat}, {"result": {"rows": rows}}, 3e-6)


def zarrs():
    import numcodecs as nc
    import xarray as xr
    from zarr import codecs
    from zarr.codecs import numcodecs as wrapped
    second = {"raw": ("<u2", None, None), "zlib_delta": (">i4", nc.Zlib(), [nc.Delta(">i4")]), "lz4": ("<f8", nc.LZ4(), None),
              "gzip_shuffle": ("<f4", nc.GZip(), [nc.Shuffle(4)]), "zstd_delta": ("<f4", nc.Zstd(), [nc.Delta("<f4")]),
              "blosclz": ("<i8", nc.Blosc("blosclz"), None)}
    for name, (dtype, compressor, filters) in second.items():
        cells = noise((3, 9, 10), dtype)
        write_zarr(f"{name}.zarr", cells, 2, chunks=(2, 9, 6), compressors=compressor, filters=filters, order="F", fill_value=None)
        values(f"{name}.zarr", cells)
    sharding = codecs.ShardingCodec(chunk_shape=(1, 3, 2), index_location="start", codecs=[codecs.BytesCodec(), codecs.BloscCodec()])
    third = {"transposed": {"filters": [codecs.TransposeCodec(order=(1, 2, 0))], "serializer": codecs.BytesCodec(endian="big")},
             "wrapped": {"compressors": [wrapped.Shuffle(elementsize=2), wrapped.Zlib()]},
             "index_first": {"serializer": sharding, "compressors": None},
             "old_keys": {"chunk_key_encoding": {"name": "v2", "separator": "."}}}
    for name, options in third.items():
        cells = noise((3, 9, 10), "int16")
        write_zarr(f"{name}.zarr", cells, 3, chunks=(2, 9, 6), **options)
        values(f"{name}.zarr", cells)
    write_zarr("bz2.zarr", noise((2, 2), "uint8"), 2, compressors=nc.BZ2())
    refused("bz2.zarr", "bz2")
    for version in (2, 3):
        coordinates = {"scenario": ["low", "höch"], "lat": [1.0, 0.0], "lon": [0.0, 1.0]}
        xr.Dataset({"risk": (list(coordinates), np.arange(8.0).reshape(2, 2, 2))}, coordinates).to_zarr(DATA / f"labels_{version}.zarr", zarr_format=version)
        case(f"labels in v{version}", "extract_point_timeseries",
             {"uri": f"labels_{version}.zarr", "lon": 1, "lat": 0, "select": {"scenario": "höch"}}, {"result": {"rows": [{"scenario": "höch", "value": 7}]}})


def mosaic():
    whole, items = np.full((26, 30), np.nan), []
    for day, (top, left) in enumerate([(6, 10), (0, 0), (3, 5)], 1):
        cells = rng.integers(0, 4, (1, 20, 20)).astype("int16")
        write_tiff(f"part_{day}.tif", cells, transform=(0.5, 0, 10 + left / 2, 0, -0.5, 50 - top / 2), nodata=0, tiled=True, blockxsize=16, blockysize=16)
        np.copyto(whole[top:top + 20, left:left + 20], cells[0], where=cells[0] != 0)
        items.insert(0, {"type": "Feature", "id": f"part_{day}", "properties": {"datetime": f"2024-01-0{day}T00:00:00Z"}, "assets": {"b": {"href": f"part_{day}.tif"}}})
    (DATA / "parts.json").write_text(json.dumps({"type": "FeatureCollection", "features": items}))
    values("parts.json", whole, mosaic="true")
    refused("parts.json", "mosaic")


def masks():
    """The answers are GDAL's own masked reads."""
    import rasterio
    cells = (np.arange(3 * 35 * 37) % 251).astype("uint8").reshape(3, 35, 37)
    is_valid = (np.arange(35 * 37).reshape(35, 37) % 7 > 1) & (np.arange(35) > 15)[:, None]
    tiles = {"tiled": True, "blockxsize": 16, "blockysize": 16, "compress": "deflate"}

    def as_gdal_reads(name):
        with rasterio.open(DATA / name) as file:
            stored = file.read(masked=True).astype(float).filled(np.nan)
            values(name, stored * file.scales[0] + file.offsets[0])

    for name, is_internal, options in [("mask_tiles.tif", True, tiles), ("mask_strips.tif", True, {"blockysize": 8, "interleave": "band"}),
                                       ("mask_beside.tif", False, {"blockysize": 8})]:
        write_tiff(name, cells, **options)
        with rasterio.Env(GDAL_TIFF_INTERNAL_MASK=is_internal), rasterio.open(DATA / name, "r+") as file:
            file.write_mask(is_valid)
        as_gdal_reads(name)
    write_tiff("alpha.tif", np.concatenate([cells, is_valid[None].astype("uint8") * 255]), photometric="RGB", alpha="YES", **tiles)
    as_gdal_reads("alpha.tif")
    write_tiff("noted.tif", cells[:1, :3, :4])
    (DATA / "noted.tif.aux.xml").write_text(
        '<PAMDataset><PAMRasterBand band="1"><NoDataValue>2.0E+00</NoDataValue><Offset>3</Offset><Scale>0.5</Scale></PAMRasterBand></PAMDataset>')
    as_gdal_reads("noted.tif")
    write_tiff("rounded_nodata.tif", np.array([[[1, np.finfo("float32").min, 2]]], "float32"), nodata=-3.40282e38)
    as_gdal_reads("rounded_nodata.tif")

    write_tiff("unscaled.tif", cells[:2, :3, :4])
    first, second = cells[:2, :3, :4].astype(float)
    assets = {"old": {"href": "unscaled.tif", "raster:bands": [{"scale": 0.5, "offset": -1, "nodata": 0}, {"scale": 2, "nodata": 0}]},
              "new": {"href": "unscaled.tif", "raster:scale": 0.25, "bands": [{"name": "a"}, {"name": "b"}]},
              "both": {"href": "noted.tif", "raster:bands": [{"scale": 0.5, "offset": 3}]}}
    (DATA / "scaled.json").write_text(json.dumps({"type": "Feature", "id": "scaled", "properties": {"datetime": "2024-01-01T00:00:00Z"}, "assets": assets}))
    values("scaled.json", [np.where(first == 0, np.nan, first * 0.5 - 1), second * 2], "a STAC 1.0 scale", asset="'old'")
    values("scaled.json", [first / 4, second / 4], "a STAC 1.1 scale", asset="'new'")
    values("scaled.json", np.where(first == 2, np.nan, first * 0.5 + 3), "a scale applies once", asset="'both'")


def seams():
    """Every cell is 1, so a count is an area. PROJ moves the vertices, and GEOS measures."""
    import pyproj
    import shapely

    def moved(shape, source, target):
        move = pyproj.Transformer.from_crs(source, target, always_xy=True, force_over=True)
        return shapely.transform(shape, move.transform, interleaved=False)

    def eastward(shape):
        return shapely.transform(shape, lambda x, y: (x % 360, y), interleaved=False)

    def count(name, uri, shape, crs, cells):
        polygons = shapely.geometry.mapping(shape) | {"crs": {"type": "name", "properties": {"name": f"EPSG:{crs}"}}}
        case(name, "zonal_stats", {"grid_uri": uri, "polygons": json.dumps(polygons), "metric": "count", "convention": "area_weighted"},
             {"result": {"rows": [{"metric": cells}]}}, 1e-7)

    ones, edge = np.ones((1, 18, 36), "uint8"), 6378137 * np.pi
    write_tiff("globe.tif", ones, transform=(10, 0, -180, 0, -10, 90))
    write_tiff("globe_from_0.tif", ones, transform=(10, 0, 0, 0, -10, 90))
    write_tiff("web.tif", ones, crs="EPSG:3857", transform=(edge / 18, 0, -edge, 0, -edge / 9, edge))
    write_tiff("zone_33.tif", ones, crs="EPSG:32633", transform=(1000, 0, 480_000, 0, -1000, 5_600_000))
    write_tiff("antarctic.tif", ones, crs="EPSG:3031", transform=(2e5, 0, -36e5, 0, -2e5, 18e5))
    web_cell = edge / 18 * edge / 9
    island = shapely.box(6e5, 55e5, 8e5, 56e5).difference(shapely.box(7.5e5, 55.2e5, 7.8e5, 55.6e5))
    degrees = eastward(moved(island, 32660, 4326))
    for uri in ("globe.tif", "globe_from_0.tif"):
        count(f"UTM across the antimeridian of {uri}", uri, island, 32660, degrees.area / 100)
    count("UTM across the edge of a Mercator map", "web.tif", shapely.segmentize(island, 500), 32660,
          moved(eastward(moved(shapely.segmentize(island, 500), 32660, 4326)), 4326, 3857).area / web_cell)
    for west, east in [(170, 195), (-170, 170), (-180, 180), (0, 360), (180, 190)]:
        box = shapely.box(west, -20, east, 50)
        count(f"Mercator from {west} to {east}", "globe.tif", moved(box, 4326, 3857), 3857, box.area / 100)
        count(f"degrees from {west} to {east} on Mercator", "web.tif", box, 4326, moved(box, 4326, 3857).area / web_cell)
    cap = shapely.box(-180, -90, 180, -80).segmentize(1)
    disc, core = (moved(shapely.Polygon([(lon + 0.5, lat) for lon in range(start, start + 360, 5)]), 4326, 3031) for start, lat in [(0, -80), (90, -85)])
    count("a ring round the pole", "globe.tif", disc, 3031, 36)
    count("a ring and a hole round the pole", "globe.tif", shapely.Polygon(disc.exterior, [core.exterior]), 3031, 18)
    count("a polar cap in degrees", "antarctic.tif", cap, 4326, moved(cap, 4326, 3031).area / 4e10)
    count("the far side of the globe from a UTM zone", "zone_33.tif", shapely.box(-175, -9, -155, 9), 4326, 0)

    for number, code in enumerate(["EPSG:3994", "+proj=merc +lat_ts=30 +datum=WGS84", "ESRI:54009", "EPSG:5880", "EPSG:3140"]):
        x, y = pyproj.Transformer.from_crs(4326, code, always_xy=True).transform(-50, -20)
        name = f"world_{number}.tif"
        write_tiff(name, ones[:, :1, :1], crs=pyproj.CRS(code).to_wkt(), transform=(100, 0, x - 50, 0, -100, y + 50))
        found = {"result": {"rows": [{"lon": -50, "lat": -20, "value": 1}]}}
        case(f"{name} in {code}", "extract_point_timeseries", {"uri": name, "lon": -50, "lat": -20},
             {"error": True, "mentions": ["not supported"]} if code in ("EPSG:5880", "EPSG:3140") else found, 1e-7)


def bounds():
    import xarray as xr
    grid = xr.Dataset({"v": (("lat", "lon"), [[1.0, 2], [3, 4]]), "edges": (("lat", "side"), [[50, 49.25], [49.25, 47]])},
                      {"lat": ("lat", [49.5, 48.5], {"bounds": "edges"}), "lon": [10.5, 11.5]})
    grid.to_zarr(DATA / "bounds.zarr", zarr_format=3, consolidated=False)
    case("CF bounds place a point", "extract_point_timeseries", {"uri": "bounds.zarr", "points": [{"lon": 10.5, "lat": 49.1}, {"lon": 11.5, "lat": 47.1}]},
         {"result": {"rows": [{"value": 3}, {"value": 4}]}})
    box = {"type": "Polygon", "coordinates": [[[10, 48], [11, 48], [11, 50], [10, 50], [10, 48]]]}
    case("CF bounds weigh a cell", "zonal_stats", {"grid_uri": "bounds.zarr", "polygons": json.dumps(box), "metric": "sum", "convention": "area_weighted"},
         {"result": {"rows": [{"metric": 1 + 3 * 1.25 / 2.25}]}})


def netcdfs():
    import cftime
    import netCDF4
    with netCDF4.Dataset(DATA / "layouts.nc", "w") as file:
        for name, size in {"step": None, "lat": 9, "lon": 10}.items():
            file.createDimension(name, size)
        file.createVariable("lat", "f4", ("lat",))[:] = np.arange(9)
        file.createVariable("lon", "f4", ("lon",))[:] = np.arange(10)
        layouts = {"zlib": {"compression": "zlib", "fletcher32": True}, "big": {"endian": "big"}, "inner/nested": {"compression": "zlib", "shuffle": False}}
        for name, options in layouts.items():
            cells = noise((3, 9, 10), "float32")
            file.createVariable(name, "f4", ("step", "lat", "lon"), chunksizes=(2, 4, 6), fill_value=-1e30, **options)[:, :4] = cells[:, :4]
            cells[:, 4:] = np.nan
            values(f"layouts.nc/{name}", cells)
        cells = noise((9, 10), "uint16")
        file.createVariable("contiguous", "u2", ("lat", "lon"), contiguous=True)[:] = cells
        values("layouts.nc", cells, asset="'contiguous'")
    origins = {"standard": "hours since 1-1-1 00:00:0.0", "gregorian": "days since 1582-10-01", "proleptic_gregorian": "days since 1500-03-01",
               "julian": "days since 1899-12-31T12:00:00Z", "noleap": "minutes since 2000-01-01 00:00:00 -06:00",
               "all_leap": "days since 1850-1-1", "360_day": "seconds since 1970-02-30 06:30:00"}
    with netCDF4.Dataset(DATA / "calendars.nc", "w") as file:
        for name, units in origins.items():
            steps = np.concatenate([np.arange(0, 70, 7 if "seconds" in units else 7.25), np.sort(rng.integers(100, 700_000, 12))])
            group = file.createGroup(name)
            group.createDimension("t", steps.size)
            group.createVariable("t", "f8", ("t",))[:] = steps
            group["t"].setncatts({"units": units, "calendar": name})
            group.createVariable("v", "f8", ("t",))[:] = steps
            dates = cftime.num2date(steps, units, name)
            rows = [{"time_iso": date.strftime("%Y-%m-%dT%H:%M:%SZ"),
                     "t": calendar.timegm(date.timetuple()) if date.day <= calendar.monthrange(date.year, date.month)[1] else None} for date in dates]
            case(f"calendar {name}", "read_region", {"uri": f"calendars.nc/{name}/v"}, {"result": {"rows": rows}}, 0)


def classics():
    """The answers are the NetCDF library's own masked reads."""
    import netCDF4
    forms = {"classic": "NETCDF3_CLASSIC", "offset": "NETCDF3_64BIT_OFFSET", "data": "NETCDF3_64BIT_DATA", "hdf": "NETCDF4"}
    for form, kind in forms.items():
        name = f"records_{form}.nc"
        with netCDF4.Dataset(DATA / name, "w", format=kind) as file:
            for dimension, size in {"time": None, "lat": 3, "lon": 5}.items():
                file.createDimension(dimension, size)
                file.createVariable(dimension, "f4", (dimension,))[:] = np.arange(size or 4)
            file["time"].units = "days since 2024-01-01"
            file.createVariable("packed", "i2", ("time", "lat", "lon"), fill_value=7)[:] = noise((4, 3, 5), "int16") % 9 - 1
            file["packed"].setncatts({"scale_factor": 0.5, "add_offset": 3.0})
            file.createVariable("half_written", "f4", ("time", "lat", "lon"))[:2] = noise((2, 3, 5), "float32")
            file.createVariable("fixed", "u8" if form == "data" else "i4", ("lat", "lon"))[1:] = noise((2, 5), "uint16")
        with netCDF4.Dataset(DATA / name) as file:
            for variable in ("packed", "half_written", "fixed"):
                values(f"{name}/{variable}", file[variable][:].astype(float).filled(np.nan))
    case("a record's time", "extract_point_timeseries", {"uri": "records_classic.nc/packed", "lon": 1, "lat": 1},
         {"result": {"rows": [{"time_iso": f"2024-01-0{day}T00:00:00Z"} for day in (1, 2, 3, 4)]}})
    with netCDF4.Dataset(DATA / "lone_record.nc", "w", format="NETCDF3_CLASSIC") as file:
        file.createDimension("step", None)
        file.createDimension("place", 3)
        file.createVariable("v", "i1", ("step", "place"))[:] = cells = noise((5, 3), "int8")
    values("lone_record.nc", cells)
    (DATA / "cut.nc").write_bytes((DATA / "records_classic.nc").read_bytes()[:-20])
    refused("cut.nc/half_written", "cut short")


def middle(name, uri, lon, lat, tolerance=3e-7):
    """Expects the middle one of nine cells, with its centre where PROJ puts it."""
    case(name, "extract_point_timeseries", {"uri": uri, "lon": lon, "lat": lat}, {"result": {"rows": [{"lon": lon, "lat": lat, "value": 4}]}}, tolerance)


def not_placed(name, uri, mention):
    case(name, "extract_point_timeseries", {"uri": uri, "lon": 1, "lat": 1}, {"error": True, "mentions": [mention]})


def mappings():
    import cftime
    import netCDF4
    import pyproj

    def write(name, crs, lon, lat, attributes, units="m", grid_mapping="crs"):
        x, y = pyproj.Transformer.from_crs(4326, crs, always_xy=True).transform(lon, lat)
        with netCDF4.Dataset(DATA / name, "w", format="NETCDF3_CLASSIC") as file:
            for axis, centre in {"y": y, "x": x}.items():
                file.createDimension(axis, 3)
                file.createVariable(axis, "f8", (axis,))[:] = centre + np.array([-20, 0, 20])
                file[axis].units = units
            file.createVariable("crs", "i4").setncatts(attributes)
            file.createVariable("degrees", "i4").grid_mapping_name = "latitude_longitude"
            file.createVariable("v", "i2", ("y", "x"))[:] = np.arange(9).reshape(3, 3)
            file["v"].grid_mapping = grid_mapping

    zone = {"grid_mapping_name": "transverse_mercator", "longitude_of_central_meridian": 24, "scale_factor_at_central_meridian": 0.9996,
            "false_easting": 500_000, "semi_major_axis": 6378137.0, "inverse_flattening": 298.257222101}
    shift = [-199.87, 74.79, 246.62]
    write("two_mappings.nc", 2100, 23, 38, zone | {"towgs84": shift}, grid_mapping="degrees: lat lon crs: x y")
    middle("the mapping of x and y, with its shift", "two_mappings.nc", 23, 38)
    write("named_datum.nc", 2100, 23, 38, zone | {"horizontal_datum_name": "Greek Geodetic Reference System 1987"})
    middle("a mapping's datum by name", "named_datum.nc", 23, 38)
    write("feet.nc", 2100, 23, 38, zone, units="US_survey_foot")
    not_placed("axes in feet under a mapping in metres", "feet.nc", "US_survey_foot")
    write("meridian.nc", 2100, 23, 38, zone | {"longitude_of_prime_meridian": 2.33722917})
    not_placed("a mapping from Paris", "meridian.nc", "another meridian")
    write("one_parallel.nc", "+proj=aea +lat_1=40 +lat_2=40 +lon_0=10 +datum=WGS84", 20, 45,
          {"grid_mapping_name": "albers_conical_equal_area", "standard_parallel": 40.0, "longitude_of_central_meridian": 10.0})
    middle("Albers with one parallel", "one_parallel.nc", 20, 45)
    for code, place in {3405: (105, 20), 2039: (35, 32), 2263: (-74, 40.7)}.items():
        write(f"esri_{code}.nc", code, *place, {"crs_wkt": pyproj.CRS(code).to_wkt("WKT1_ESRI")}, units="ft" if code == 2263 else "m")
        middle(f"ESRI's text for {code}", f"esri_{code}.nc", *place)
    bound = pyproj.CRS("+proj=utm +zone=34 +ellps=GRS80 +towgs84=-199.87,74.79,246.62")
    write("bound.nc", bound, 23, 38, {"crs_wkt": bound.to_wkt()})
    not_placed("a bound system without a code", "bound.nc", "not known")

    for name, attributes in {"julian_day.nc": {}, "own_calendar.nc": {"month_lengths": np.full(12, 31, "i4")}}.items():
        with netCDF4.Dataset(DATA / name, "w", format="NETCDF3_CLASSIC") as file:
            file.createDimension("time", 1)
            file.createVariable("time", "f8", ("time",))[:] = 2460000
            file["time"].setncatts({"units": "days since -4713-01-01 12:00:00"} | attributes)
            file.createVariable("v", "f4", ("time",))[:] = 1
    date = cftime.num2date(2460000, "days since -4713-01-01 12:00:00", "standard")
    case("Julian days", "read_region", {"uri": "julian_day.nc"}, {"result": {"rows": [{"time_iso": date.strftime("%Y-%m-%dT%H:%M:%SZ")}]}})
    refused("own_calendar.nc", "calendar")


def geokeys():
    import pyproj
    import rasterio
    nine = np.arange(9, dtype="uint8").reshape(1, 3, 3)

    def write(name, crs, lon, lat):
        crs = pyproj.CRS(crs)
        x, y = pyproj.Transformer.from_crs(4326, crs, always_xy=True).transform(lon, lat)
        write_tiff(name, nine, crs=crs.to_wkt(), transform=(20, 0, x - 30, 0, -20, y + 30))

    def patch(name, old, new):
        content = (DATA / name).read_bytes()
        assert content.count(old) == 1 and len(old) == len(new)
        (DATA / name).write_bytes(content.replace(old, new))

    pampa = pyproj.crs.ProjectedCRS(pyproj.crs.coordinate_operation.UTMConversion(19, "S"), geodetic_crs=pyproj.CRS(4161))
    shifted = {"fatu_iva": (3303, -138.65, -10.48), "pampa": (pampa, -67.5, -45.8), "ig05": (6991, 35, 32),
               "stereo70": (3844, 25, 46), "ferro": (31252, 13.5, 47.5),
               "own_shift": ("+proj=utm +zone=34 +ellps=GRS80 +towgs84=-150,60,200", 23, 38)}
    for name, (crs, lon, lat) in shifted.items():
        write(f"{name}.tif", crs, lon, lat)
        middle(f"the datum of {name}.tif", f"{name}.tif", lon, lat)
    write("psad56.tif", 24878, -75, -12)
    not_placed("a datum whose shift differs by region", "psad56.tif", "by region")
    write_tiff("grads.tif", nine, crs="EPSG:4807")
    not_placed("a system in grads", "grads.tif", "not known")
    write("feet.tif", 26910, -123, 45)
    patch("feet.tif", struct.pack("<4H", 3076, 0, 1, 9001), struct.pack("<4H", 3076, 0, 1, 9002))
    not_placed("a code with another unit", "feet.tif", "another unit")
    write_tiff("moved.tif", nine)
    (DATA / "moved.tif.aux.xml").write_text("<PAMDataset><GeoTransform> 2.0e+01, 1, 0, 40, 0, -1</GeoTransform></PAMDataset>")
    with rasterio.open(DATA / "moved.tif") as file:
        middle("the transform in an .aux.xml", "moved.tif", *map(float, file.xy(1, 1)))
    with rasterio.open(DATA / "role_first.tif", "w", driver="GTiff", count=1, height=3, width=3, dtype="uint8") as file:
        file.write(nine)
        file.scales = [0.5]
    patch("role_first.tif", b'sample="0" role="scale"', b'role="scale" sample="0"')
    with rasterio.open(DATA / "role_first.tif") as file:
        values("role_first.tif", file.read() * file.scales[0])


def documents():
    """Metadata that no writer at hand makes."""
    plain = {"zarr_format": 3, "node_type": "array", "shape": [2], "data_type": "int16", "fill_value": 0, "chunk_key_encoding": {"name": "default"},
             "chunk_grid": {"name": "regular", "configuration": {"chunk_shape": [2]}}, "codecs": [{"name": "bytes", "configuration": {"endian": "little"}}]}
    changes = {"extension": {"offset": {"by": 5}}, "ignorable": {"remark": {"must_understand": False}},
               "separator": {"chunk_key_encoding": {"name": "default", "configuration": {"separator": "-"}}},
               "order": {"codecs": [{"name": "bytes", "configuration": {"endian": "BIG"}}]}}
    for name, change in changes.items():
        (DATA / f"{name}.zarr/c").mkdir(parents=True, exist_ok=True)
        (DATA / f"{name}.zarr/zarr.json").write_text(json.dumps(plain | change))
        (DATA / f"{name}.zarr/c/0").write_bytes(struct.pack("<2h", 3, 4))
        values(f"{name}.zarr", [3, 4]) if name == "ignorable" else refused(f"{name}.zarr", f"the {name}".replace("the order", "byte order"))
    item = {"type": "Feature", "id": "a", "properties": {"datetime": "2024-01-01T00:00:00Z", "bands": [{"raster:scale": 2}]}, "assets": {"b": {"href": "moved.tif"}}}
    (DATA / "item_bands.json").write_text(json.dumps(item))
    values("item_bands.json", np.arange(9) * 2)
    (DATA / "asset_over_item_bands.json").write_text(json.dumps(item | {"assets": {"b": {"href": "moved.tif", "raster:scale": 3}}}))
    values("asset_over_item_bands.json", np.arange(9) * 3)
    link = {"rel": "next", "href": "item_bands.json", "headers": {"Search-After": "a"}}
    (DATA / "header_pages.json").write_text(json.dumps({"type": "FeatureCollection", "features": [item], "links": [link]}))
    refused("header_pages.json", "headers")


def shapefiles():
    """Each has one square over four cells of globe.tif."""
    square = {"type": "Feature", "properties": {"name": "Şile"}, "geometry": {"type": "Polygon", "coordinates": [[[0, 0], [20, 0], [20, 20], [0, 20], [0, 0]]]}}
    work = DATA / "work"
    work.mkdir()
    subprocess.run(["ogr2ogr", "-lco", "ENCODING=LDID/107", work / "a.shp", json.dumps(square)], check=True)
    parts = {extension: (work / f"a.{extension}").read_bytes() for extension in ("shp", "dbf", "prj")}
    shutil.rmtree(work)
    fields = [struct.pack("<11sc4xH14x", b"long", b"C", 300), struct.pack("<11sc4xH14x", b"after", b"N", 3)]
    wide = struct.pack("<B3xIHH20x", 3, 1, 97, 304) + b"".join(fields) + b"\r " + b"7" * 300 + b"123"
    archives = {"one.zip": {"in/a": parts, "__MACOSX/in/._a": parts}, "two.zip": {"a": parts, "b": parts | {"dbf": wide}}}
    for name, layers in archives.items():
        with zipfile.ZipFile(DATA / name, "w", zipfile.ZIP_DEFLATED) as archive:
            for layer, files in layers.items():
                for extension, content in files.items():
                    archive.writestr(f"{layer}.{extension}", content)
    question = {"grid_uri": "globe.tif", "metric": "count", "convention": "centroid"}
    case("a zipped Shapefile in code page 857", "zonal_stats", question | {"polygons": "one.zip"}, {"result": {"rows": [{"name": "Şile", "metric": 4}]}})
    case("a zip of two Shapefiles", "zonal_stats", question | {"polygons": "two.zip"}, {"error": True, "mentions": ["layer", "a, b"]})
    case("a text of over 255 bytes", "zonal_stats", question | {"polygons": "two.zip", "layer": "b"}, {"result": {"rows": [{"after": 123, "metric": 4}]}})


stages = {"gdal": (tiffs, projections, zarrs, mosaic, masks, seams, bounds), "netcdf": (netcdfs,),
          "corners": (classics, mappings, geokeys, documents, shapefiles)}
is_first = sys.argv[1] == "gdal"
if is_first:
    shutil.rmtree(DATA, ignore_errors=True)
    DATA.mkdir()
for part in stages[sys.argv[1]]:
    part()
with open(HERE / "cases.jsonl", "w" if is_first else "a") as file:
    file.writelines(json.dumps(each) + "\n" for each in cases)
