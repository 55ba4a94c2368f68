package dev.weir.datasets.template;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/// The functions that every template has.
final class Globals {
  /// An object whose attributes `set` may change from inside a loop.
  record Namespace(Dict attributes) implements HostObject {
    @Override
    public String typeName() {
      return "namespace";
    }

    @Override
    public Optional<Datum> attribute(String name) {
      return attributes.get(name);
    }
  }

  static final Map<String, Datum> ALL =
      Map.of(
          "range", Routine.of("range", List.of("start", "stop", "step"), Globals::range),
          "dict", Routine.of("dict", Routine.ANY, arguments -> new Dict().update(arguments)),
          "namespace",
              Routine.of(
                  "namespace",
                  Routine.ANY,
                  arguments -> new Namespace(new Dict().update(arguments))),
          "joiner", Routine.of("joiner", List.of("sep"), Globals::joiner));

  private Globals() {}

  private static Datum range(Arguments arguments) {
    BigInteger first = Numbers.whole(arguments.get("start"));
    Optional<BigInteger> second = arguments.given("stop").map(Numbers::whole);
    BigInteger start = second.isPresent() ? first : BigInteger.ZERO;
    BigInteger step = arguments.given("step").map(Numbers::whole).orElse(BigInteger.ONE);
    if (step.signum() == 0) {
      throw TemplateError.of("The step of a range cannot be zero.");
    }
    BigDecimal steps =
        new BigDecimal(second.orElse(first).subtract(start))
            .divide(new BigDecimal(step), 0, RoundingMode.CEILING);
    int count = Math.max(0, Numbers.index(Datum.of(steps.toBigInteger())));
    Budget.spendOnItems((long) count * (1 + (start.bitLength() + step.bitLength()) / Long.SIZE));
    return new Listing.View(
        "range", Stream.iterate(start, step::add).limit(count).map(Datum::of).toList());
  }

  private static Datum joiner(Arguments arguments) {
    Datum separator = arguments.given("sep").orElse(Datum.of(", "));
    AtomicBoolean wasCalled = new AtomicBoolean();
    return Routine.of("joiner", () -> wasCalled.getAndSet(true) ? separator : Datum.of(""));
  }
}
