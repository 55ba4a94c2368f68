package dev.weir.lakehouse.load;

import static dev.weir.tool.CommonCode.CONFLICT;

import com.google.common.io.Closer;
import dev.weir.tool.Progress;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.DecimalType;
import org.apache.iceberg.types.Types.NestedField;

/// Files with the same columns, as one table. Each is read by its own conventions, and a column
/// gets the type that holds the values of them all.
final class UnionSource implements Source {
  private static final int MOST_DIGITS = 38;

  private record Part(String label, Source source) {
    /// -1 if it has no such column.
    int indexOf(String column) {
      List<NestedField> all = source.columns();
      return IntStream.range(0, all.size())
          .filter(index -> all.get(index).name().equalsIgnoreCase(column))
          .findFirst()
          .orElse(-1);
    }
  }

  @FunctionalInterface
  private interface Step {
    void run() throws IOException, InterruptedException;
  }

  private final List<Part> parts = new ArrayList<>();
  private final Closer closer = Closer.create();
  private final Set<String> notes = new LinkedHashSet<>();

  private UnionSource() {}

  static Source open(List<Input.File> files, Reading reading, Workbench bench, Progress progress)
      throws IOException, InterruptedException {
    UnionSource union = new UnionSource();
    try {
      for (Input.File file : files) {
        String label = String.valueOf(file.file().getFileName());
        int index = union.parts.size();
        // Every file is surveyed before the first is read, and a survey stays below a third.
        Progress share = done -> progress.report((index + done) / files.size() * done);
        naming(
            label,
            () ->
                union.parts.add(
                    new Part(label, union.closer.register(file.open(reading, bench, share)))));
        requireColumns(union.parts.getFirst(), union.parts.getLast());
        requireColumns(union.parts.getLast(), union.parts.getFirst());
      }
      union.agree(reading);
      return union;
    } catch (IOException | InterruptedException | RuntimeException e) {
      union.close();
      throw e;
    }
  }

  private static void naming(String label, Step step) throws IOException, InterruptedException {
    try {
      step.run();
    } catch (Refusal refusal) {
      throw Refusal.of(refusal.code(), "%s: %s", label, refusal.getMessage());
    }
  }

  private static void requireColumns(Part of, Part in) {
    for (NestedField column : of.source.columns()) {
      if (in.indexOf(column.name()) < 0) {
        throw Refusal.of(
                CONFLICT,
                "%s has a column '%s', and %s has not.",
                of.label,
                column.name(),
                in.label)
            .next("Leave out --table to make a table of each file.");
      }
    }
  }

  private void agree(Reading reading) throws IOException, InterruptedException {
    Map<String, Type> types = new LinkedHashMap<>();
    columns().forEach(column -> types.put(column.name(), common(column)));
    for (Part part : parts) {
      Map<String, Type> changes = new LinkedHashMap<>(types);
      changes
          .entrySet()
          .removeIf(
              wanted ->
                  part.source
                      .columns()
                      .get(part.indexOf(wanted.getKey()))
                      .type()
                      .equals(wanted.getValue()));
      if (!changes.isEmpty()) {
        naming(part.label, () -> part.source.retype(reading.inheriting(changes)));
      }
    }
  }

  private Type common(NestedField column) {
    Type common = null;
    String unit = "";
    for (Part part : parts) {
      int index = part.indexOf(column.name());
      if (part.source.isOpen(index)) {
        continue;
      }
      Type own = part.source.columns().get(index).type();
      String ownUnit = part.source.unit(index);
      if (!unit.isEmpty() && !ownUnit.isEmpty() && !unit.equals(ownUnit)) {
        throw Refusal.of(
                CONFLICT,
                "'%s' is in %s in %s, and in %s before it.",
                column.name(),
                ownUnit,
                part.label,
                unit)
            .next("Give --type '%s=string', or load the files apart.", column.name());
      }
      unit = ownUnit.isEmpty() ? unit : ownUnit;
      Type earlier = common == null ? own : common;
      common = wider(earlier, own).orElse(Types.StringType.get());
      if (wider(earlier, own).isEmpty()
          && notes.stream().noneMatch(note -> note.startsWith("'" + column.name() + "'"))) {
        notes.add(
            "'%s' is text, as it is %s in %s and %s before it."
                .formatted(column.name(), own, part.label, earlier));
      }
    }
    return common == null ? column.type() : common;
  }

  /// The type for the values of both, if they are of one kind.
  static Optional<Type> wider(Type one, Type other) {
    if (one.equals(other)) {
      return Optional.of(one);
    }
    Set<Type> both = Set.of(one, other);
    if (both.equals(Set.of(Types.DateType.get(), Types.TimestampType.withoutZone()))) {
      return Optional.of(Types.TimestampType.withoutZone());
    }
    if (!isNumber(one) || !isNumber(other)) {
      return Optional.empty();
    }
    if (both.contains(Types.DoubleType.get()) || both.contains(Types.FloatType.get())) {
      return Optional.of(Types.DoubleType.get());
    }
    OptionalInt scale =
        both.stream()
            .filter(DecimalType.class::isInstance)
            .mapToInt(type -> ((DecimalType) type).scale())
            .max();
    return Optional.of(
        scale.isPresent() ? DecimalType.of(MOST_DIGITS, scale.getAsInt()) : Types.LongType.get());
  }

  private static boolean isNumber(Type type) {
    return switch (type.typeId()) {
      case INTEGER, LONG, FLOAT, DOUBLE, DECIMAL -> true;
      default -> false;
    };
  }

  @Override
  public List<NestedField> columns() {
    return parts.getFirst().source.columns();
  }

  @Override
  public boolean isOpen(int column) {
    String name = columns().get(column).name();
    return parts.stream().allMatch(part -> part.source.isOpen(part.indexOf(name)));
  }

  @Override
  public void retype(Reading reading) throws IOException, InterruptedException {
    for (Part part : parts) {
      naming(part.label, () -> part.source.retype(reading));
    }
    agree(reading);
  }

  @Override
  public void read(Batches batches) throws IOException, InterruptedException {
    for (Part part : parts) {
      naming(part.label, () -> part.source.read(batches));
      part.source.notes().forEach(note -> notes.add(part.label + ": " + note));
    }
  }

  @Override
  public List<String> notes() {
    return List.copyOf(notes);
  }

  @Override
  public void close() throws IOException {
    closer.close();
  }
}
