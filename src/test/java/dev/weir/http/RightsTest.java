package dev.weir.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import com.google.common.io.Resources;
import dev.weir.access.Accounts;
import dev.weir.catalog.CatalogRoutes;
import dev.weir.catalog.IcebergApi;
import dev.weir.mcp.HttpTransport;
import dev.weir.wiring.Door;
import dev.weir.wiring.Weir;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/// Every kind of caller against every tool and route, as `rights.txt` has it.
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class RightsTest {
  private static final String OK = "ok";
  private static final String NOT_TRIED = ".";
  private static final String CHANGES = "changes";

  /// @param request where it goes, its tool or method, and the rest, with spaces between
  /// @param evidence of success
  private record Row(Map<Who, String> cells, String request, String evidence) {
    List<Who> where(Predicate<String> cell) {
      return cells.keySet().stream().filter(who -> cell.test(cells.get(who))).toList();
    }
  }

  private final List<Row> rows = new ArrayList<>();
  @AutoClose private Stage stage;

  @BeforeAll
  void start(@TempDir Path folder) throws IOException, InterruptedException {
    stage = new Stage(folder);
    String section = "";
    for (String line :
        Resources.readLines(
            Resources.getResource(getClass(), "rights.txt"), StandardCharsets.UTF_8)) {
      if (line.startsWith("[")) {
        section = line.substring(1, line.length() - 1);
      } else if (line.startsWith(" ")) {
        rows.add(row(section, line));
      }
    }
  }

  private static Row row(String section, String line) {
    List<String> columns = Splitter.onPattern(" \\| | => ").trimResults().splitToList(line);
    List<String> marks = Splitter.on(' ').omitEmptyStrings().splitToList(columns.getFirst());
    assertThat(marks).as(line).hasSameSizeAs(Who.values());
    Map<Who, String> cells = new EnumMap<>(Who.class);
    Streams.forEachPair(Stream.of(Who.values()), marks.stream(), cells::put);
    cells.values().removeIf(NOT_TRIED::equals);
    String request = columns.get(1);
    return new Row(
        cells,
        section.endsWith(HttpTransport.PATH)
            ? section + " " + request
            : request.replaceFirst(" ", Matcher.quoteReplacement(" " + section)),
        Iterables.get(columns, 2, ""));
  }

  @Test
  void everyToolAndRouteHasARowInWhichSomeoneSucceeds() {
    List<String> requests =
        rows.stream().filter(row -> row.cells.containsValue(OK)).map(Row::request).toList();

    assertThat(served().filter(each -> requests.stream().noneMatch(requestFor(each))))
        .as("without a row in rights.txt")
        .isEmpty();
  }

  private Stream<String> served() {
    Weir weir = stage.weir();
    ServedProject project =
        new ServedProject(
            weir.datasets().orElseThrow(),
            Accounts.in(weir.store(), Optional::empty, InstantSource.system()),
            weir.audit(),
            Duration.ZERO);
    return Streams.concat(
        stage.accountTools().stream().map(tool -> "POST " + Stage.CONSOLE + "account/" + tool),
        weir.toolbox(Door.HTTP).all().stream().map(tool -> HttpTransport.PATH + " " + tool.name()),
        weir.adminToolbox(Door.HTTP).all().stream()
            .map(tool -> HttpDoor.ADMIN_PATH + " " + tool.name()),
        CatalogRoutes.ALL.stream()
            .map(route -> route.method() + " " + IcebergApi.PATH + route.path()),
        RestApi.routesOf(project).stream()
            .flatMap(route -> route.methods().stream().map(method -> method + " " + route.path())),
        Monitoring.PATHS.stream().map(path -> "GET " + path),
        Stream.of(
            "POST " + IcebergApi.PATH + IcebergApi.TOKENS,
            "GET " + SignIn.METADATA_PATH,
            "GET /exports/{token}"));
  }

  private static Predicate<String> requestFor(String template) {
    return Pattern.compile(template.replaceAll("\\{\\w+}", "[^/ ]+") + "([ ?].*)?")
        .asMatchPredicate();
  }

  @TestFactory
  Stream<DynamicTest> eachCallerGetsWhatItsColumnSays() {
    return DynamicTest.stream(rows.stream(), Row::request, this::play);
  }

  /// The first who is allowed sends the very request that the others were refused, which shows that
  /// it was sound.
  private void play(Row row) {
    Map<String, String> props = new HashMap<>();
    Map<Who, String> denied =
        Maps.toMap(
            row.where(Predicate.not(OK::equals)), who -> stage.fill(row.request, who, props));
    Set<String> before = stage.stored();
    denied.forEach(
        (who, request) -> assertRefused(who, request, Objects.requireNonNull(row.cells.get(who))));
    assertThat(stage.stored()).as("after the refusals of %s", row.request).isEqualTo(before);

    for (Who who : row.where(OK::equals)) {
      assertSucceeds(who, stage.fill(row.request, who, props), row.evidence);
      props.clear();
    }
  }

  private void assertRefused(Who who, String request, String cell) {
    Stage.Answer answer = stage.send(who, request);
    assertThat(answer.mark()).as("%s: %s: %s", who, request, answer.text()).isEqualTo(cell);
    assertNothingHiddenIsNamed(who, request, answer);
    if (cell.equals("404")) {
      String ofNothing = stage.aboutWhatIsAbsent(request, who);
      assertThat(ofNothing).isNotEqualTo(request);
      assertThat(stage.send(who, ofNothing).toString().replace(Stage.ABSENT, ""))
          .as("%s: %s", who, ofNothing)
          .isEqualTo(answer.toString());
    }
  }

  private void assertSucceeds(Who who, String request, String evidence) {
    Set<String> before = evidence.equals(CHANGES) ? stage.stored() : Set.of();
    Stage.Answer answer = stage.send(who, request);
    assertThat(answer.mark()).as("%s: %s: %s", who, request, answer.text()).isEqualTo(OK);
    assertNothingHiddenIsNamed(who, request, answer);
    if (evidence.equals(CHANGES)) {
      assertThat(stage.stored()).as("%s: %s", who, request).isNotEqualTo(before);
    } else {
      assertThat(answer.text()).as("%s: %s", who, request).contains(evidence);
    }
  }

  private static void assertNothingHiddenIsNamed(Who who, String request, Stage.Answer answer) {
    // Descriptions of arguments show what an id looks like.
    String text = answer.text().replace("db-…", "");
    assertThat(who.hidden().filter(name -> !request.contains(name) && text.contains(name)))
        .as("%s: %s: %s", who, request, answer.text())
        .isEmpty();
  }
}
