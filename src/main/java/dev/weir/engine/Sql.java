package dev.weir.engine;

import static java.util.stream.Collectors.joining;

import dev.weir.table.Value;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;

/// A piece of SQL, with the values that its `?` marks stand for. Names and values only get in
/// quoted or bound, so they stay text.
///
/// @param remoteFiles what must be on this machine whenever it runs
public record Sql(String text, List<Value> parameters, List<RemoteFile> remoteFiles) {
  public static final Sql EMPTY = of("");

  public Sql {
    parameters = List.copyOf(parameters);
    remoteFiles = List.copyOf(remoteFiles);
  }

  public Sql(String text, List<Value> parameters) {
    this(text, parameters, List.of());
  }

  /// Fills each `%s` of a template, which must be our own text, with the next part.
  public static Sql of(String template, Sql... parts) {
    StringBuilder text = new StringBuilder();
    List<Value> parameters = new ArrayList<>();
    List<RemoteFile> remoteFiles = new ArrayList<>();
    int from = 0;
    for (Sql part : parts) {
      int gap = template.indexOf("%s", from);
      text.append(template, from, gap).append(part.text);
      parameters.addAll(part.parameters);
      remoteFiles.addAll(part.remoteFiles);
      from = gap + 2;
    }
    return new Sql(
        text.append(template, from, template.length()).toString(), parameters, remoteFiles);
  }

  /// A quoted identifier.
  public static Sql name(String name) {
    return quoted(name, "\"");
  }

  /// A text literal, for the places where DuckDB takes no parameter.
  public static Sql literal(String text) {
    return quoted(text, "'");
  }

  public static Sql number(long number) {
    return of(Long.toString(number));
  }

  public static Sql bound(Value value) {
    return new Sql("?", List.of(value));
  }

  public static Sql join(String separator, Collection<Sql> parts) {
    return new Sql(
        parts.stream().map(Sql::text).collect(joining(separator)),
        parts.stream().flatMap(part -> part.parameters.stream()).toList(),
        parts.stream().flatMap(part -> part.remoteFiles.stream()).toList());
  }

  /// The SQL of each item, between commas.
  public static <T> Sql list(Collection<T> items, Function<? super T, Sql> each) {
    return join(", ", items.stream().<Sql>map(each).toList());
  }

  private static Sql quoted(String text, String quote) {
    if (text.indexOf('\0') >= 0) {
      throw Refusal.of(
          CommonCode.INVALID_ARGUMENT, "A name or text holds a NUL character. Remove it.");
    }
    return new Sql(quote + text.replace(quote, quote + quote) + quote, List.of());
  }
}
