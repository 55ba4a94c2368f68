package dev.weir.limits;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.weir.config.Setting;
import dev.weir.config.Settings;
import dev.weir.config.Workspace;
import dev.weir.wiring.Weir;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Keeps `docs/limits.md` true. Each number there is a setting's default, a [Boundary] that is
/// tried, or one of the constants here, whose inputs are too large or slow to try on every run.
class LimitsPageTest {
  private static final Map<String, String> CONSTANTS =
      Splitter.on('\n')
          .omitEmptyStrings()
          .withKeyValueSeparator(" = ")
          .split(
              """
              Calls of one caller that run at once = tool.CallThreads#THREADS_PER_CALLER
              Calls of one caller that run or wait = tool.CallThreads#CALLS_PER_CALLER
              Open requests and unread answers of one caller = mcp.Backlog#MOST_BYTES
              Characters of a refusal = tool.Refusal#LONGEST_MESSAGE
              Wrong passwords for a name, and then one a minute = access.Attempts#BURST
              Log-ins that wait for their turn = access.Passwords#MOST_WAITING
              Characters of a password = access.PasswordHash#LONGEST_PASSWORD
              Keys of a user = access.Keys#MOST_PER_USER
              Teams of a user = access.Teams#MOST_PER_USER
              Console sessions of a user = access.BrowserSessions#MOST_PER_CALLER
              Tokens of a share = access.ShareSecrets#MOST_TOKENS
              Views that read one another = scratch.Inputs#DEEPEST_VIEWS
              Columns of a file = lakehouse.load.Layout#MOST_COLUMNS
              Size of the rows shown = engine.Session#MOST_RESULT_BYTES
              Columns of a `sql_query` = datasets.polars.Queries#MOST_COLUMNS
              Columns for a draft = semantic.draft.Drafter#MOST_COLUMNS
              Levels in the source = datasets.template.Cursor#DEEPEST_NESTING
              Levels while running, with macro calls = datasets.template.Budget#DEEPEST
              Steps of all dimensions together = grids.Layout#MOST_STEPS
              Cells in a chunk of a mask or further STAC item, if more than in the grid's own = grids.Layout#MOST_SIDE_CELLS
              Cells in a chunk of coordinates, if more than the axis has = grids.cf.CoordinateReader#ROOMIEST_CHUNK
              A NetCDF-3 header = grids.netcdf.ClassicFile#LARGEST_HEADER
              Chunks that a call reads = grids.Selection#MOST_CHUNKS
              A file of JSON metadata = grids.io.JsonFiles#LARGEST
              Redirects = grids.io.Remotes#MOST_REDIRECTS
              Square degrees of a STAC search = grids.stac.Catalogue#LARGEST_SEARCH
              Features of a layer = grids.vector.Intake#MOST_FEATURES
              A GeoPackage, GeoParquet or remote file of polygons = grids.vector.Vectors#LARGEST_COPY
              Times that one part of a polygon crosses itself = grids.zonal.Repair#MOST_CROSSINGS_OF_A_PART
              Times that parts cross, in one step of uniting them = grids.zonal.Repair#MOST_CROSSINGS_BETWEEN_PARTS
              Pairs of edges or rings with overlapping boxes, in a polygon that touches itself = grids.zonal.Contacts#MOST_PAIRS_TO_CHECK
              Such pairs in one step of a repair = grids.zonal.Contacts#MOST_PAIRS_TO_REPAIR
              Layers of a zonal statistic, such as times = grids.zonal.Layers#MOST_PLANES
              Rows of a zonal statistic = grids.zonal.Zonal#MOST_ROWS
              Visible corners of a map = scratch.chart.Outlines#MOST_CORNERS
              A sheet, unpacked = lakehouse.load.WorkbookParts#MOST_SHEET_BYTES
              Another part of a workbook, unpacked = lakehouse.load.WorkbookParts#MOST_OTHER_BYTES
              Times that a part over 16 MB expands = lakehouse.load.WorkbookParts#MOST_RATIO
              Merged cells of a sheet = lakehouse.load.WorkbookParts#MOST_MERGES
              Files in one load = lakehouse.load.Selection#MOST_FILES
              Partitions in one load = lakehouse.load.Partitions#MOST_PARTITIONS
              A seed = lakehouse.load.SmallCsv#MOST_BYTES
              Levels of a namespace = lakehouse.Namespace#MOST_LEVELS
              Tables in a transaction = lakehouse.TableEntries#MOST_CHANGES
              A metadata file to register = lakehouse.Entries#LARGEST_METADATA
              Pages of an attached catalog's list = lakehouse.attached.OutsideCatalog#MOST_PAGES
              Shares of a database = lakehouse.tools.Sharing#MOST_SHARES
              Objects of a share = lakehouse.tools.ShareContents#MOST_OBJECTS
              """);

  @Test
  void everyNumberIsTriedOrIsTheOneInTheCode(@TempDir Path folder) throws Exception {
    Map<String, Object> defaults = defaults(new Workspace(folder));
    List<String> tried = Boundary.all().map(Boundary::what).toList();
    List<Limit> limits = Limit.all();

    assertThat(limits).extracting(Limit::what).containsAll(tried).containsAll(CONSTANTS.keySet());
    for (Limit limit : limits) {
      if (CONSTANTS.containsKey(limit.what()) || !tried.contains(limit.what())) {
        Object inCode =
            CONSTANTS.containsKey(limit.what())
                ? constant(CONSTANTS.get(limit.what()))
                : defaults.get(limit.code());
        assertThat(inCode instanceof Duration time ? time.toSeconds() : inCode)
            .as(limit.what())
            .hasToString(Long.toString(limit.value()));
      }
    }
  }

  private static Map<String, Object> defaults(Workspace workspace) throws IOException {
    Settings settings = Settings.read(Weir.declaredSettings(), Map.of(), Map.of(), workspace);
    Map<String, Object> defaults = new HashMap<>();
    for (Setting<?> setting : Weir.declaredSettings()) {
      defaults.put(setting.name(), settings.get(setting));
    }
    return defaults;
  }

  private static Object constant(String place) throws ReflectiveOperationException {
    String[] parts = place.split("#", 2);
    Field field = Class.forName("dev.weir." + parts[0]).getDeclaredField(parts[1]);
    field.setAccessible(true);
    return field.get(null);
  }
}
