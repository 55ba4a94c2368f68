package dev.weir.grids;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testing.TestWeir;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/// What a file means by things that stand beside it, or that it leaves unsaid.
class NotesAndFillsTest {
  @TempDir private static Path folder;
  @AutoClose private static TestWeir weir;

  @BeforeAll
  static void start() {
    weir = new TestWeir(folder);
  }

  @Test
  void theSystemInASidecarGoesWithItsTransform() throws IOException {
    Files.copy(
        Path.of("src/test/resources/cases/encodings/data/moved.tif"), folder.resolve("a.tif"));
    Files.writeString(
        folder.resolve("a.tif.aux.xml"),
        """
        <PAMDataset>
          <SRS dataAxisToSRSAxisMapping="1,2">EPSG:32631</SRS>
          <GeoTransform>498500, 1000, 0, 1500, 0, -1000</GeoTransform>
        </PAMDataset>
        """);

    // The zone's meridian meets the equator in the middle one of nine cells.
    JsonNode answer =
        weir.owner().ask("extract_point_timeseries", "{uri: 'a.tif', lon: 3, lat: 0}");

    assertThat(answer.at("/rows/0/value").asInt()).as("%s", answer).isEqualTo(4);
  }

  /// Packed data use all of sixteen bits.
  @Test
  void theDefaultFillOfAShortIsData() throws IOException {
    ByteBuffer file = ByteBuffer.allocate(84).put("CDF\1".getBytes(US_ASCII)).putInt(0);
    file.putInt(10).putInt(1).putInt(1).putInt('n' << 24).putInt(2).putLong(0);
    file.putInt(11).putInt(1).putInt(1).putInt('v' << 24).putInt(1).putInt(0).putLong(0);
    file.putInt(3).putInt(4).putInt(80).putShort((short) -32767).putShort((short) 7);
    Files.write(folder.resolve("b.nc"), file.array());

    JsonNode answer =
        weir.owner()
            .ask("run_sql", "{sql: %s}", "SELECT sum(value) AS total FROM read_geo('b.nc/v')");

    assertThat(answer.at("/rows/0/total").asInt()).as("%s", answer).isEqualTo(-32760);
  }
}
