package dev.weir.cli;

import dev.weir.tool.Json;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.time.zone.ZoneRulesProvider;
import java.util.Calendar;
import java.util.TimeZone;
import java.util.UUID;

/// Sets up, on another core, what nearly every command needs once its arguments have been read.
final class HeadStart {
  private HeadStart() {}

  static void begin() {
    // Picocli would open every jar in search of Groovy.
    System.setProperty("picocli.disable.closures", "true");
    Thread.ofPlatform().name("head-start").daemon().start(HeadStart::setUp);
  }

  /// Each of these takes 20 to 60 ms the first time. They stand in the order in which they are
  /// used.
  private static void setUp() {
    // Like the search for a logger, this opens every jar.
    Object _ = ZoneRulesProvider.getAvailableZoneIds();
    Object _ = Calendar.getInstance(TimeZone.getTimeZone(ZoneOffset.UTC));
    Object _ = BigDecimal.TEN.negate();
    Object _ = Json.MAPPER.writeValueAsString(Json.MAPPER.readTree("{\"a\": [1]}"));
    Object _ = UUID.randomUUID();
  }
}
