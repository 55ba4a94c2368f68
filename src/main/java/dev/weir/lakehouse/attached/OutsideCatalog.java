package dev.weir.lakehouse.attached;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Suppliers;
import com.google.common.escape.Escaper;
import com.google.common.net.PercentEscaper;
import dev.weir.lakehouse.storage.Storage;
import dev.weir.lakehouse.storage.Storages;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Json;
import dev.weir.tool.Refusal;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequestParser;
import org.apache.iceberg.rest.responses.LoadTableResponse;
import org.apache.iceberg.rest.responses.LoadTableResponseParser;
import org.apache.iceberg.rest.responses.LoadViewResponseParser;
import org.apache.iceberg.view.ViewMetadata;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/// An attached catalog as one caller sees it, by Iceberg's REST specification. Each question is put
/// to the catalog anew, so its grants apply at once. What it hides counts as absent.
///
/// Iceberg's own client would let the catalog redirect tokens and load classes by its
/// configuration, would log its errors in full, and cannot be cancelled.
public final class OutsideCatalog {
  private static final String DELEGATION = "X-Iceberg-Access-Delegation";
  private static final int MOST_PAGES = 1000;

  /// A prefix and a separator come encoded already.
  private static final Escaper ENCODED = new PercentEscaper("-._~%/:@", false);

  /// How catalogs without views answer for them.
  private static final Set<Integer> NO_SUCH_ROUTE = Set.of(400, 405, 406, 501);

  /// Sends a request, with a token, to a path under `/v1/`.
  interface Sender {
    Http.Reply send(String path, HttpRequest.Builder request);
  }

  /// `files` refuses if the catalog gave this caller no way to read them.
  public record Table(TableMetadata metadata, Supplier<Storage> files) {}

  private final Attachment attachment;
  private final Sender sender;
  private final Supplier<Map<String, String>> configuration;
  private final Storages storages;
  private final Path folder;

  OutsideCatalog(
      Attachment attachment,
      Sender sender,
      Supplier<Map<String, String>> configuration,
      Storages storages,
      Path folder) {
    this.attachment = attachment;
    this.sender = sender;
    this.configuration = configuration;
    this.storages = storages;
    this.folder = folder;
  }

  /// Where this caller's copies of data files are. Under token exchange nobody else's are.
  public Path folder() {
    return folder;
  }

  /// Refuses if the address, the warehouse or the credential is wrong.
  public void requireReachable() {
    Map<String, String> _ = configuration.get();
  }

  public boolean has(Namespace namespace) {
    return found(get(path(namespace))).isPresent();
  }

  /// The levels of each namespace directly under one.
  public List<List<String>> children(Namespace parent) {
    String query = parent.isEmpty() ? "" : "parent=" + encoded(parent) + "&";
    return pages(
            "namespaces?" + query,
            "namespaces",
            reply -> !parent.isEmpty() && reply.isHiddenOrAbsent())
        .stream()
        .map(levels -> levels.valueStream().map(level -> level.asString("")).toList())
        .toList();
  }

  public List<String> tables(Namespace namespace) {
    return names(pages(path(namespace) + "/tables?", "identifiers", Http.Reply::isHiddenOrAbsent));
  }

  public List<String> views(Namespace namespace) {
    return names(pages(path(namespace) + "/views?", "identifiers", OutsideCatalog::hasNoView));
  }

  public Optional<ViewMetadata> view(TableIdentifier name) {
    return Optional.of(get(path(name.namespace()) + "/views/" + Http.escape(name.name())))
        .filter(reply -> !hasNoView(reply))
        .map(reply -> reply.read(json -> LoadViewResponseParser.fromJson(json).metadata()));
  }

  public Optional<Table> table(TableIdentifier name) {
    return load(name).map(loaded -> table(name, loaded));
  }

  /// Makes the namespace if need be, and has the catalog choose a place for a table that the next
  /// [#commit] creates.
  public Table stage(TableIdentifier name, TableMetadata wanted) {
    create(name.namespace());
    ObjectNode request = Json.object().put("name", name.name()).put("stage-create", true);
    request.set("schema", Json.MAPPER.readTree(SchemaParser.toJson(wanted.schema())));
    request.putObject("properties").put("format-version", Integer.toString(wanted.formatVersion()));
    return table(
        name,
        send(path(name.namespace()) + "/tables", delegating(posting(request.toString())))
            .read(LoadTableResponseParser::fromJson));
  }

  /// False if another commit came first.
  ///
  /// @throws CommitStateUnknownException if it may have taken effect all the same
  public boolean commit(TableIdentifier name, UpdateTableRequest request) {
    Http.Reply reply;
    try {
      reply = send(path(name), posting(UpdateTableRequestParser.toJson(request)));
      if (reply.status() / 100 != 4) {
        reply.requireSuccess();
      }
    } catch (RuntimeException e) {
      throw new CommitStateUnknownException(e);
    }
    if (reply.status() != 409) {
      reply.requireSuccess();
    }
    return reply.isSuccess();
  }

  private void create(Namespace namespace) {
    for (int depth = 1; depth <= namespace.length(); depth++) {
      Namespace part = Namespace.of(Arrays.copyOf(namespace.levels(), depth));
      if (!has(part)) {
        Http.Reply reply =
            send(
                "namespaces",
                posting(Json.MAPPER.writeValueAsString(Map.of("namespace", part.levels()))));
        if (reply.status() != 409) {
          reply.requireSuccess();
        }
      }
    }
  }

  /// Polaris refuses to vend to someone who may see a table but not its data.
  private Optional<LoadTableResponse> load(TableIdentifier name) {
    Http.Reply reply = send(path(name), delegating(HttpRequest.newBuilder()));
    return found(reply.status() == 403 ? get(path(name)) : reply)
        .map(success -> success.read(LoadTableResponseParser::fromJson));
  }

  private Table table(TableIdentifier name, LoadTableResponse loaded) {
    TableFiles files =
        new TableFiles(attachment, storages, folder, configuration.get(), () -> load(name));
    return new Table(loaded.tableMetadata(), Suppliers.memoize(() -> files.of(loaded)));
  }

  private HttpRequest.Builder delegating(HttpRequest.Builder request) {
    return attachment.serverKeysFor().isPresent()
        ? request
        : request.header(DELEGATION, "vended-credentials");
  }

  /// An empty token asks for the first page.
  private List<JsonNode> pages(String path, String field, Predicate<Http.Reply> meansNone) {
    List<JsonNode> items = new ArrayList<>();
    String token = "";
    for (int page = 0; page < MOST_PAGES; page++) {
      Http.Reply reply = get(path + "pageToken=" + Http.escape(token));
      if (page == 0 && meansNone.test(reply)) {
        return items;
      }
      JsonNode answer = reply.json();
      answer.path(field).forEach(items::add);
      token = answer.path("next-page-token").stringValueOpt().orElse("");
      if (token.isEmpty()) {
        return items;
      }
    }
    throw Refusal.of(
            CommonCode.TOO_LARGE, "The attached catalog's list has more than %d pages.", MOST_PAGES)
        .next("Ask for an object by its name.");
  }

  private static List<String> names(List<JsonNode> identifiers) {
    return identifiers.stream().map(identifier -> identifier.path("name").asString("")).toList();
  }

  private static boolean hasNoView(Http.Reply reply) {
    return reply.isHiddenOrAbsent() || NO_SUCH_ROUTE.contains(reply.status());
  }

  private static Optional<Http.Reply> found(Http.Reply reply) {
    if (reply.isHiddenOrAbsent()) {
      return Optional.empty();
    }
    reply.requireSuccess();
    return Optional.of(reply);
  }

  private static HttpRequest.Builder posting(String json) {
    return HttpRequest.newBuilder()
        .header("Content-Type", "application/json")
        .POST(HttpRequest.BodyPublishers.ofString(json));
  }

  private Http.Reply get(String path) {
    return send(path, HttpRequest.newBuilder());
  }

  private Http.Reply send(String path, HttpRequest.Builder request) {
    String prefix = configuration.get().getOrDefault("prefix", "");
    return sender.send(prefix.isEmpty() ? path : ENCODED.escape(prefix) + "/" + path, request);
  }

  private String path(TableIdentifier name) {
    return path(name.namespace()) + "/tables/" + Http.escape(name.name());
  }

  private String path(Namespace namespace) {
    return "namespaces/" + encoded(namespace);
  }

  private String encoded(Namespace namespace) {
    String separator = configuration.get().getOrDefault("namespace-separator", "%1F");
    return Stream.of(namespace.levels())
        .map(Http::escape)
        .collect(joining(ENCODED.escape(separator)));
  }
}
