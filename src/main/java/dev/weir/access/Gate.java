package dev.weir.access;

import static dev.weir.tool.CommonCode.FORBIDDEN;
import static dev.weir.tool.CommonCode.INVALID_ARGUMENT;
import static dev.weir.tool.CommonCode.NOT_FOUND;

import dev.weir.config.Settings;
import dev.weir.config.Workspace;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Judges every path and URL that a caller names or that a file points to.
///
/// A path is judged after `..` and links are resolved. Outside the readable tree, what exists and
/// what does not get the same refusal.
public final class Gate {
  /// Who the callers are.
  public enum Audience {
    /// Reads the workspace, unless a tree is named.
    OWNER,
    /// Read only a tree that is named, and never the files of a datasets project, which would show
    /// them rows that its rules withhold.
    USERS
  }

  private static final Pattern URL =
      Pattern.compile("[a-zA-Z][a-zA-Z0-9+.-]*://.*", Pattern.DOTALL);

  /// The last is how temporary folders are named, which hold callers' results.
  private static final Pattern PRIVATE_NAME =
      Pattern.compile(
          "\\.weir|\\.git|\\.env.*|weir\\.yml|\\.?weir-tmp-.*", Pattern.CASE_INSENSITIVE);

  private static final Pattern PROJECT_FILE =
      Pattern.compile(
          "squirrels\\.ya?ml|(assets|dashboards|logs|macros|models|pyconfigs|resources|seeds|target)(/.*)?|.*\\.(db|duckdb|sqlite3?)",
          Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

  private final Workspace workspace;
  private final Audience audience;
  private final Optional<Path> tree;

  private final List<UrlPrefix> signed;
  private final List<UrlPrefix> unsigned;

  public Gate(Workspace workspace, Settings settings, Audience audience) {
    this.workspace = workspace;
    this.audience = audience;

    Path root = workspace.root();
    boolean isTooWide = isWideByAccident(root);
    tree =
        settings
            .get(GateSettings.TREE)
            .map(root::resolve)
            .or(() -> Optional.of(root).filter(_ -> audience == Audience.OWNER && !isTooWide));
    signed = settings.get(GateSettings.URLS);
    unsigned = settings.get(GateSettings.UNSIGNED_URLS);
  }

  /// Desktop clients start their servers in `/` or the home folder, which nobody chose to share.
  public static boolean isWideByAccident(Path root) {
    Optional<Path> folder = real(root);
    return folder.equals(real(Path.of("").toAbsolutePath()))
        && Stream.of("/", System.getProperty("user.home"), System.getenv("HOME"))
            .filter(Objects::nonNull)
            .map(Path::of)
            .map(Gate::real)
            .anyMatch(folder::equals);
  }

  /// The top of the readable tree.
  public Location.Local tree() {
    Path top = requireTree();
    if (!Files.isDirectory(top)) {
      throw Refusal.of(NOT_FOUND, "The folder that this server may read does not exist.")
          .next(
              "The operator names it with %s. A relative path starts at the workspace.",
              GateSettings.TREE.flag());
    }
    return admit(top, top.toString());
  }

  /// A path or URL that a caller named. A relative path is tried against the workspace, then the
  /// tree.
  public Location admit(String address) {
    if (URL.matcher(address).matches()) {
      URI uri = url(address);
      return "file".equalsIgnoreCase(uri.getScheme())
          ? admit(path(uri.getPath()), address)
          : admit(uri);
    }
    Path given = path(address);
    Path inWorkspace = workspace.root().resolve(given);
    boolean isInWorkspace =
        Files.exists(inWorkspace) && real(inWorkspace).filter(this::isReadable).isPresent();
    return admit(isInWorkspace ? inWorkspace : requireTree().resolve(given), address);
  }

  /// What `reference` names from the place of the file that holds it. A remote file cannot point to
  /// a local one.
  public Location follow(Location from, String reference) {
    return switch (from) {
      case Location.Remote remote -> {
        URI target = url(reference);
        // The JDK resolves a bare query as RFC 2396 did, and drops the last segment.
        yield admit(
            reference.startsWith("?")
                ? url(withoutQuery(remote.uri()) + reference)
                : remote.uri().resolve(target));
      }
      case Location.Local _ when URL.matcher(reference).matches() -> admit(reference);
      case Location.Local local -> admit(local.path().resolveSibling(path(reference)), reference);
    };
  }

  /// What lies at `name` inside a folder. A URL keeps its query, which may be its signature.
  public Location child(Location folder, String name) {
    return switch (folder) {
      case Location.Local local -> admit(local.path().resolve(path(name)), name);
      case Location.Remote remote -> {
        URI uri = remote.uri();
        String query = uri.getRawQuery() == null ? "" : "?" + uri.getRawQuery();
        String escaped = name.replace("%", "%25").replace("?", "%3F").replace("#", "%23");
        yield admit(url(withoutQuery(uri).replaceFirst("/$", "") + "/" + escaped + query));
      }
    };
  }

  /// A URL as it may be shown.
  public static String withoutQuery(URI uri) {
    return uri.getScheme() + "://" + uri.getRawAuthority() + uri.getRawPath();
  }

  private Location.Local admit(Path path, String shown) {
    Path top = requireTree();
    return real(path)
        .filter(this::isReadable)
        .map(real -> new Location.Local(path, real))
        .orElseThrow(
            () ->
                Refusal.of(FORBIDDEN, "'%s' is outside the readable folder, or is private.", shown)
                    .next(
                        "Call list_files to see what can be read. The operator names the folder,"
                            + " now '%s', with %s or GEOZARR_ALLOW_PATH.",
                        top.getFileName(), GateSettings.TREE.flag()));
  }

  private Location.Remote admit(URI given) {
    URI uri = given.normalize();
    if (!UrlPrefix.isPlain(uri)) {
      throw Refusal.of(
          FORBIDDEN,
          "A URL must start with http://, https:// or s3://, and hold no password and no '..'.");
    }
    boolean isPublic = unsigned.stream().anyMatch(prefix -> prefix.covers(uri));
    if (!isPublic && signed.stream().noneMatch(prefix -> prefix.covers(uri))) {
      throw Refusal.of(FORBIDDEN, "%s is not under an allowed prefix.", withoutQuery(uri))
          .next(
              "The operator can allow it with %s %s",
              GateSettings.URLS.flag(), UrlPrefix.around(uri));
    }
    return new Location.Remote(uri, !isPublic);
  }

  private boolean isReadable(Path real) {
    Optional<Path> top = tree.flatMap(Gate::real).filter(real::startsWith);
    if (top.isEmpty() || real(workspace.state()).filter(real::startsWith).isPresent()) {
      return false;
    }
    for (int depth = top.get().getNameCount(); depth < real.getNameCount(); depth++) {
      if (PRIVATE_NAME.matcher(real.getName(depth).toString()).matches()) {
        return false;
      }
    }
    return audience == Audience.OWNER || !isProjectFile(real);
  }

  private boolean isProjectFile(Path real) {
    return real(workspace.root())
        .filter(real::startsWith)
        .filter(root -> PROJECT_FILE.matcher(root.relativize(real).toString()).matches())
        .filter(
            root ->
                Files.exists(root.resolve("squirrels.yml"))
                    || Files.exists(root.resolve("squirrels.yaml")))
        .isPresent();
  }

  /// Where a path leads, whether or not anything is there. A broken link leads nowhere.
  private static Optional<Path> real(Path path) {
    try {
      return Optional.of(path.toRealPath());
    } catch (IOException _) {
      if (Files.exists(path, LinkOption.NOFOLLOW_LINKS) || path.endsWith("..")) {
        return Optional.empty();
      }
      return Optional.ofNullable(path.getParent())
          .flatMap(Gate::real)
          .map(parent -> parent.resolve(path.getFileName()));
    }
  }

  private Path requireTree() {
    return tree.orElseThrow(
        () ->
            Refusal.of(FORBIDDEN, "This server reads no local files.")
                .next(
                    "The operator can name a folder with %s or GEOZARR_ALLOW_PATH.",
                    GateSettings.TREE.flag()));
  }

  private static Path path(String text) {
    try {
      if (text.length() <= 4096) {
        return Path.of(text);
      }
    } catch (InvalidPathException _) {
      // Refused below.
    }
    throw Refusal.of(INVALID_ARGUMENT, "A path must have at most 4096 characters, and no NUL.");
  }

  private static URI url(String text) {
    try {
      return new URI(text.replace(" ", "%20"));
    } catch (URISyntaxException e) {
      throw Refusal.of(
          INVALID_ARGUMENT, "That is not a URL: %s at character %d.", e.getReason(), e.getIndex());
    }
  }
}
