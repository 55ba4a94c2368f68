package dev.weir.datasets.template;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/// A function, method or macro that a template may call.
public final class Routine implements Datum {
  /// The parameters of a routine that takes any arguments and sorts them out itself.
  static final List<String> ANY = List.of("*");

  private final String name;
  private final List<String> parameters;
  private final Function<Arguments, Datum> body;

  private Routine(String name, List<String> parameters, Function<Arguments, Datum> body) {
    this.name = name;
    this.parameters = parameters;
    this.body = body;
  }

  /// A parameter is required if `body` asks for it without a fallback.
  public static Routine of(String name, List<String> parameters, Function<Arguments, Datum> body) {
    return new Routine(name, parameters, body);
  }

  public static Routine of(String name, Supplier<Datum> body) {
    return new Routine(name, List.of(), _ -> body.get());
  }

  String name() {
    return name;
  }

  Datum call(List<Datum> positional, Map<String, Datum> keywords) {
    return body.apply(new Arguments(name, parameters, positional, keywords));
  }
}
