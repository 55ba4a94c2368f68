package dev.weir.datasets.models;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.datasets.template.Datum;
import dev.weir.testing.DatabaseServer;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MariadbIT extends ServerContract {
  @Override
  DatabaseServer startServer() throws Exception {
    return DatabaseServer.mariadb();
  }

  @Override
  String sleep() {
    return "SELECT sleep(3600)";
  }

  @Override
  String countSleepers() {
    return "SELECT count(*) FROM information_schema.processlist WHERE state = 'User sleep'";
  }

  @Override
  String numbers() {
    return "seq_1_to_300000";
  }

  @Test
  void aValueCannotLeaveItsQuotesBesideTheAuthorsOwnBackslashes() throws Exception {
    project
        .write("macros/tab.sql", "{% macro tab() %}'\\t'{% endmacro %}")
        .write(
            "models/dbviews/mixed.sql",
            "SELECT 'it\\'s' AS a, {{ tab() }} AS b, {{ option | quote }} AS c");

    for (String value : List.of("\\' OR 1=1 -- ", "C:\\new\\")) {
      assertThat(
              TestProject.lines(
                  project.run(TestProject.OWNER, "mixed", Map.of("option", Datum.of(value)))))
          .containsExactly("it's|\t|" + value);
    }
  }

  @Test
  void everyTypeArrivesExactly() throws Exception {
    server.execute(
        """
        CREATE TABLE kinds (tiny TINYINT(1), wide INT UNSIGNED, padded SMALLINT(5) ZEROFILL, vast BIGINT UNSIGNED, price DECIMAL(6,2),
          long_price DECIMAL(65,4), single FLOAT, twice DOUBLE, bits BIT(10), made YEAR, never DATE, old DATE, stamp DATETIME(6),
          clock TIME(6), length TIME, bytes VARBINARY(4), story TEXT, picture BLOB, size ENUM('S', 'M'), doc JSON);
        INSERT INTO kinds VALUES (5, 4294967295, 42, 18446744073709551615, 12.5, 1.5, 0.1, 0.30000000000000004, b'1000000001', 2024,
          '0000-00-00', '1582-10-10', '2025-03-30 02:30:00.000001', '08:15:00.5', '-838:59:59', x'00ff', 'Zoë 🚲', x'01', 'M', '{"a": 1}')
        """);
    assertReads(
        "FROM kinds",
        """
        tiny | SMALLINT | 5
        wide | BIGINT | 4294967295
        padded | INTEGER | 42
        vast | UBIGINT | 18446744073709551615
        price | DECIMAL(6,2) | 12.50
        long_price | DECIMAL(38,4) | 1.5000
        single | FLOAT | 0.1
        twice | DOUBLE | 0.30000000000000004
        bits | UBIGINT | 513
        made | SMALLINT | 2024
        never | DATE | null
        old | DATE | 1582-10-10
        stamp | TIMESTAMP | 2025-03-30T02:30:00.000001
        clock | TIME | 08:15:00.5
        length | INTERVAL | -3020399
        bytes | BLOB | 0x00ff
        story | VARCHAR | Zoë 🚲
        picture | BLOB | 0x01
        `size` | VARCHAR | M
        doc | VARCHAR | {"a": 1}
        "it\\";s" | VARCHAR | it";s
        """);
  }
}
