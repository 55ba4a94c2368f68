package dev.weir.datasets.template;

import java.util.List;
import java.util.Optional;

/// The variable `loop`.
final class Loop implements HostObject {
  private final List<Datum> items;
  private int index = -1;
  private Datum lastSeen = Datum.NONE;

  Loop(List<Datum> items) {
    this.items = items;
  }

  Datum advance() {
    return items.get(++index);
  }

  boolean hasMore() {
    return index + 1 < items.size();
  }

  @Override
  public String typeName() {
    return "loop";
  }

  @Override
  public Optional<Datum> attribute(String name) {
    return Optional.ofNullable(
        switch (name) {
          case "index" -> Datum.of(index + 1L);
          case "index0" -> Datum.of(index);
          case "revindex" -> Datum.of((long) items.size() - index);
          case "revindex0" -> Datum.of(items.size() - index - 1L);
          case "first" -> Datum.of(index == 0);
          case "last" -> Datum.of(!hasMore());
          case "length" -> Datum.of(items.size());
          case "depth" -> Datum.of(1);
          case "depth0" -> Datum.of(0);
          case "previtem" -> index > 0 ? items.get(index - 1) : null;
          case "nextitem" -> hasMore() ? items.get(index + 1) : null;
          case "cycle" -> Routine.of(name, Routine.ANY, arguments -> cycle(arguments.positional()));
          case "changed" ->
              Routine.of(
                  name, Routine.ANY, arguments -> changed(Datum.tuple(arguments.positional())));
          default -> null;
        });
  }

  private Datum cycle(List<Datum> choices) {
    if (choices.isEmpty()) {
      throw TemplateError.of("loop.cycle needs values to choose from.");
    }
    return choices.get(index % choices.size());
  }

  private Datum changed(Datum values) {
    boolean isSame = Comparison.equal(lastSeen, values);
    lastSeen = values;
    return Datum.of(!isSame);
  }
}
