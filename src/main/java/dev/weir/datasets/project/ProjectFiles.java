package dev.weir.datasets.project;

import dev.weir.tool.Refusal;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.FileVisitor;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/// The files that make up a project at one moment. Two are equal unless a file was edited, added or
/// removed between them.
///
/// @param stamps by path from the project's folder
public record ProjectFiles(SortedMap<String, Stamp> stamps) {
  public static final String CONTEXT = "context.jinja";
  private static final List<String> FOLDERS =
      List.of("models", "seeds", "macros", "pyconfigs", "dashboards");

  public record Stamp(long size, FileTime modified) {}

  public static ProjectFiles scan(Path root) throws IOException {
    SortedMap<String, Stamp> stamps = new TreeMap<>();
    FileVisitor<Path> visitor =
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            stamps.put(
                root.relativize(file).toString(),
                new Stamp(attributes.size(), attributes.lastModifiedTime()));
            return FileVisitResult.CONTINUE;
          }

          // Most of them are optional, and an editor may remove one while we look.
          @Override
          public FileVisitResult visitFileFailed(Path file, IOException failure)
              throws IOException {
            return failure instanceof NoSuchFileException
                ? FileVisitResult.CONTINUE
                : super.visitFileFailed(file, failure);
          }
        };
    for (List<String> names :
        List.of(List.of(Manifest.FILE, CONTEXT), Environment.FILES, FOLDERS)) {
      for (String name : names) {
        Files.walkFileTree(
            root.resolve(name), Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, visitor);
      }
    }
    return new ProjectFiles(stamps);
  }

  public boolean has(String file) {
    return stamps.containsKey(file);
  }

  /// Refuses the Python that Squirrels would run: without it, answers would differ unnoticed.
  public void requireNoPython() {
    List<String> lines =
        stamps.keySet().stream()
            .filter(
                file ->
                    file.matches("(pyconfigs|models|dashboards)/.*\\.py")
                        && !file.endsWith("__init__.py"))
            .map(file -> "  " + file + ": " + replacement(file))
            .toList();
    if (!lines.isEmpty()) {
      throw Refusal.of(
          DatasetCode.INVALID_PROJECT,
          "Weir runs no Python. Replace these files, then remove them;"
              + " docs/migrating-from-python.md shows how.\n"
              + "%s",
          String.join("\n", lines));
    }
  }

  private static String replacement(String file) {
    return switch (file) {
      case "pyconfigs/parameters.py" -> "declare the widgets under 'parameters' in squirrels.yml";
      case "pyconfigs/context.py" -> "fill ctx in " + CONTEXT;
      case "pyconfigs/user.py" -> "declare custom fields under 'user_fields' in squirrels.yml";
      case "pyconfigs/connections.py" -> "declare them under 'connections' in squirrels.yml";
      case String _ when file.startsWith("models/") ->
          "write the model in SQL, as " + file.replaceFirst("py$", "sql");
      case String _ when file.startsWith("dashboards/") ->
          "Weir has no dashboards; chart a dataset's result instead";
      default -> "move its logic into a macro or " + CONTEXT;
    };
  }
}
