package dev.weir.cli;

import static dev.weir.tool.CommonCode.INVALID_ARGUMENT;

import dev.weir.access.Teams;
import dev.weir.lakehouse.Attachments;
import dev.weir.lakehouse.Environment;
import dev.weir.lakehouse.attached.Attachment;
import dev.weir.lakehouse.attached.Credential;
import dev.weir.lakehouse.attached.Secret;
import dev.weir.lakehouse.storage.S3Location;
import dev.weir.tool.Refusal;
import dev.weir.wiring.Weir;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "attach", description = "Make an outside Iceberg REST catalog a database.")
final class AttachCommand extends WeirCommand {
  private static final Pattern URL = Pattern.compile("https?://[\\w.:\\[\\]-]+(/[\\w.~%/-]*)?");
  private static final Pattern LOOPBACK =
      Pattern.compile("http://(localhost|127(\\.\\d+){3}|\\[::1])(:\\d+)?(/.*)?");
  private static final int LONGEST_DESCRIPTION = 280;

  @Parameters(paramLabel = "URL", description = "The catalog's address, without /v1.")
  String url = "";

  @Option(
      names = "--database",
      required = true,
      paramLabel = "NAME",
      description = "Its name in Weir.")
  String database = "";

  @Option(
      names = "--team",
      paramLabel = "NAME",
      description = "The team that owns it. Default: default.")
  String team = "default";

  @Option(
      names = "--environment",
      paramLabel = "STAGE",
      description = "development, acceptance or production.")
  Environment environment = Environment.DEVELOPMENT;

  @Option(names = "--description", paramLabel = "TEXT", description = "What it holds.")
  String description = "";

  @Option(
      names = "--warehouse",
      paramLabel = "NAME",
      description = "The catalog's name at that address.")
  Optional<String> warehouse = Optional.empty();

  @Option(
      names = "--header",
      paramLabel = "NAME=VALUE",
      description = "For each request, such as Polaris-Realm. No secrets.")
  Map<String, String> headers = new TreeMap<>();

  @Option(
      names = "--client-id",
      paramLabel = "ID",
      description = "An OAuth client. Without one, the secret is a bearer token.")
  Optional<String> clientId = Optional.empty();

  @Option(
      names = "--secret-variable",
      paramLabel = "NAME",
      description = "The environment variable that holds the secret.")
  Optional<String> secretVariable = Optional.empty();

  @Option(
      names = "--secret-file",
      paramLabel = "FILE",
      description = "The file that holds the secret.")
  Optional<Path> secretFile = Optional.empty();

  @Option(
      names = "--token-url",
      paramLabel = "URL",
      description = "Where the client gets tokens. Default: from the catalog.")
  Optional<String> tokenUrl = Optional.empty();

  @Option(
      names = "--scope",
      paramLabel = "SCOPE",
      description = "To ask for, such as PRINCIPAL_ROLE:ALL.")
  Optional<String> scope = Optional.empty();

  @Option(
      names = "--exchange",
      description = "Exchange each caller's token, so that the catalog applies that user's grants.")
  boolean exchanges;

  @Option(names = "--audience", paramLabel = "NAME", description = "Of the exchanged token.")
  Optional<String> audience = Optional.empty();

  @Option(
      names = "--server-keys-for",
      paramLabel = "s3://PREFIX",
      description = "For a catalog that vends no credentials: use Weir's own, under this prefix.")
  Optional<String> serverKeysFor = Optional.empty();

  @Option(names = "--writable", description = "Let 'weir load' write to it.")
  boolean isWritable;

  @Option(names = "--allow-http", description = "Allow addresses without TLS on other hosts.")
  boolean allowsHttp;

  @Option(
      names = "--update",
      description = "Replace how an attached database is reached. Its models stay.")
  boolean updates;

  @Override
  Map<String, String> changes() {
    return Map.of("database", database);
  }

  @Override
  boolean needsWorkspace() {
    return false;
  }

  @Override
  void run(Weir weir) {
    URI catalog = address(url);
    require(
        serverKeysFor.isEmpty() || serverKeysFor.flatMap(S3Location::parse).isPresent(),
        "--server-keys-for takes s3://BUCKET or s3://BUCKET/PREFIX.");
    require(
        description.length() <= LONGEST_DESCRIPTION, "--description has at most 280 characters.");
    headers.forEach(AttachCommand::checkHeader);
    Attachment attachment =
        new Attachment(catalog, warehouse, headers, credential(catalog), isWritable, serverKeysFor);
    Attachments attachments = new Attachments(weir.lakehouse());
    String id =
        updates
            ? attachments.update(database, attachment)
            : attachments.attach(
                new Attachments.Place(
                    new Teams(weir.store()).named(team).id(), database, environment, description),
                attachment);
    out()
        .printf(
            "Attached %s as database %s (%s), %s.%n",
            catalog, database, id, isWritable ? "writable" : "read-only");
    if (exchanges) {
      out().println("It was not tried, as that takes a user who has signed in.");
    }
  }

  private Credential credential(URI catalog) {
    Optional<Secret> secret = secret();
    require(exchanges || audience.isEmpty(), "--audience goes with --exchange.");
    if (clientId.isEmpty()) {
      require(
          !exchanges && tokenUrl.isEmpty() && scope.isEmpty(),
          "--exchange, --token-url and --scope need --client-id.");
      return secret.<Credential>map(Credential.Fixed::new).orElseGet(Credential.None::new);
    }
    require(secret.isPresent(), "--client-id needs --secret-variable or --secret-file.");
    Credential.Client client =
        new Credential.Client(
            address(tokenUrl.orElse(catalog + "/v1/oauth/tokens")),
            clientId.get(),
            secret.orElseThrow(),
            scope);
    return exchanges ? new Credential.Exchange(client, audience) : client;
  }

  /// The refusal does not repeat what was given, which may be the secret itself.
  private Optional<Secret> secret() {
    require(
        secretVariable.isEmpty() || secretFile.isEmpty(),
        "Give --secret-variable or --secret-file, not both.");
    Optional<Secret> secret =
        secretVariable
            .map(name -> new Secret(Secret.Source.VARIABLE, name))
            .or(
                () ->
                    secretFile.map(
                        file -> new Secret(Secret.Source.FILE, file.toAbsolutePath().toString())));
    require(
        secret.isEmpty() || secret.flatMap(Secret::find).isPresent(),
        "That variable or file is missing or empty. Give its name, not the secret.");
    return secret;
  }

  private URI address(String text) {
    require(
        URL.matcher(text).matches(),
        "An address looks like https://catalog.example.com/api/catalog, with no user, password or"
            + " query.");
    require(
        allowsHttp || text.startsWith("https:") || LOOPBACK.matcher(text).matches(),
        "Tokens and S3 keys would cross the network unencrypted. Use https://, or add"
            + " --allow-http.");
    try {
      return HttpRequest.newBuilder(URI.create(text.replaceFirst("(/v1)?/*$", ""))).build().uri();
    } catch (IllegalArgumentException _) {
      throw Refusal.of(INVALID_ARGUMENT, "'%s' is not a valid address.", text);
    }
  }

  private static void checkHeader(String name, String value) {
    require(
        !name.equalsIgnoreCase("Authorization"),
        "Headers are stored readable. Give a token with --secret-variable or --secret-file.");
    try {
      HttpRequest.newBuilder().header(name, value);
    } catch (IllegalArgumentException _) {
      throw Refusal.of(
          INVALID_ARGUMENT, "The header '%s' is malformed, or is one that Weir sets itself.", name);
    }
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw Refusal.of(INVALID_ARGUMENT, "%s", otherwise);
    }
  }
}
