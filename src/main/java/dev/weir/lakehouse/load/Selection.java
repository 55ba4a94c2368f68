package dev.weir.lakehouse.load;

import static dev.weir.tool.CommonCode.INVALID_ARGUMENT;
import static dev.weir.tool.CommonCode.TOO_LARGE;

import dev.weir.tool.Refusal;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/// A file, the data files directly in a folder, or the files below a folder that match a glob.
/// Hidden files and the lock files of office programs are never selected.
///
/// @param glob empty for a file or a whole folder
public record Selection(Path path, String glob) {
  private static final int MOST_FILES = 10_000;
  private static final Pattern WILDCARD = Pattern.compile("[*?\\[{]");

  /// A name that exists is never a pattern.
  static Selection parse(String text) {
    Matcher wildcard = WILDCARD.matcher(text);
    int base = -1;
    while (!Files.exists(Path.of(text)) && wildcard.find(base + 1)) {
      int slash = text.indexOf('/', wildcard.start());
      if (slash < 0 || !Files.isDirectory(Path.of(text.substring(0, slash)))) {
        int start = text.lastIndexOf('/', wildcard.start()) + 1;
        return new Selection(Path.of(text.substring(0, start)), text.substring(start));
      }
      base = slash;
    }
    return new Selection(Path.of(text), "");
  }

  boolean isOneFile() {
    return glob.isEmpty() && !Files.isDirectory(path);
  }

  /// In the order of their names.
  List<Path> files() throws IOException {
    return isOneFile() ? List.of(path) : entries().stream().filter(this::isData).toList();
  }

  /// What else is there, which a person may have expected to be loaded.
  List<Path> others() throws IOException {
    return isOneFile() ? List.of() : entries().stream().filter(entry -> !isData(entry)).toList();
  }

  /// A glob that spells out an ending, such as `*.txt`, means those files.
  private boolean isData(Path entry) {
    return Files.isRegularFile(entry)
        && (Format.of(entry) != Format.UNKNOWN || !(glob.isEmpty() || glob.endsWith("*")));
  }

  private List<Path> entries() throws IOException {
    PathMatcher matcher = matcher();
    int depth = glob.contains("**") ? Integer.MAX_VALUE : glob.split("/", -1).length;
    SortedSet<Path> found = new TreeSet<>();
    if (!Files.isDirectory(path)) {
      return List.of();
    }
    Files.walkFileTree(
        path,
        Set.of(FileVisitOption.FOLLOW_LINKS),
        depth,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
            return folder.equals(path) || !isHidden(folder)
                ? FileVisitResult.CONTINUE
                : FileVisitResult.SKIP_SUBTREE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            if (!isHidden(file) && matcher.matches(path.relativize(file))) {
              found.add(file);
            }
            if (found.size() > MOST_FILES) {
              throw Refusal.of(TOO_LARGE, "%s has over %,d files.", Selection.this, MOST_FILES)
                  .next("Give a narrower pattern.");
            }
            return FileVisitResult.CONTINUE;
          }
        });
    return List.copyOf(found);
  }

  /// As in a shell, `**/` may stand for no folder at all.
  private PathMatcher matcher() {
    try {
      return path.getFileSystem()
          .getPathMatcher("glob:" + (glob.isEmpty() ? "*" : glob.replace("**/", "{**/,}")));
    } catch (PatternSyntaxException _) {
      throw Refusal.of(INVALID_ARGUMENT, "There is no file %s, and it is no pattern.", this)
          .next("A pattern may use *, **, ?, [abc] and {a,b}.");
    }
  }

  private static boolean isHidden(Path entry) {
    String name = String.valueOf(entry.getFileName());
    return name.startsWith(".") || name.startsWith("~$");
  }

  @Override
  public String toString() {
    return path.resolve(glob).toString();
  }
}
