package dev.weir.semantic.check;

import com.google.errorprone.annotations.FormatMethod;
import dev.weir.engine.QueryFailure;
import dev.weir.semantic.check.Report.Finding;
import dev.weir.semantic.check.Report.Kind;
import dev.weir.semantic.duckdb.DuckDbRunner;
import dev.weir.tool.Code;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/// Gathers findings, and keeps one part's failure from stopping the check of the others.
final class Log {
  private static final int MOST_SHOWN = 100;

  /// These say nothing about the model, so they end the check.
  private static final Set<Code> NO_VERDICT =
      Set.of(CommonCode.BUSY, CommonCode.TIMEOUT, CommonCode.CANCELLED);

  @FunctionalInterface
  interface Step {
    void run() throws IOException, InterruptedException;
  }

  @FunctionalInterface
  interface Batch<T> {
    void run(List<T> items) throws IOException, InterruptedException;
  }

  private final Set<Finding> failures = new LinkedHashSet<>();
  private final Set<Finding> warnings = new LinkedHashSet<>();

  @FormatMethod
  void fail(Kind kind, String format, Object... arguments) {
    failures.add(new Finding(kind, String.format(Locale.ROOT, format, arguments)));
  }

  @FormatMethod
  void warn(Kind kind, String format, Object... arguments) {
    warnings.add(new Finding(kind, String.format(Locale.ROOT, format, arguments)));
  }

  /// Runs a step, and notes it as a failure of `subject` if it is refused.
  void attempt(Kind kind, String subject, Step step) throws IOException, InterruptedException {
    refusal(step)
        .ifPresent(
            why -> fail(kind, "%s", why.startsWith(subject) ? why : subject + " fails. " + why));
  }

  /// Runs all items in one pass over the data. Only if that fails is it halved, to find which do.
  <T> void attemptTogether(Kind kind, List<T> items, Function<T, String> subject, Batch<T> batch)
      throws IOException, InterruptedException {
    if (items.size() == 1) {
      attempt(kind, subject.apply(items.getFirst()), () -> batch.run(items));
    } else if (!items.isEmpty() && refusal(() -> batch.run(items)).isPresent()) {
      attemptTogether(kind, items.subList(0, items.size() / 2), subject, batch);
      attemptTogether(kind, items.subList(items.size() / 2, items.size()), subject, batch);
    }
  }

  private static Optional<String> refusal(Step step) throws IOException, InterruptedException {
    try {
      step.run();
      return Optional.empty();
    } catch (QueryFailure failure) {
      return Optional.of(failure.withheld().getMessage());
    } catch (Refusal refusal) {
      if (NO_VERDICT.contains(refusal.code())) {
        throw refusal;
      }
      return Optional.of(refusal.getMessage().replace(" " + DuckDbRunner.FIND_THE_CAUSE, ""));
    }
  }

  List<Finding> failures() {
    return shown(failures);
  }

  /// Publishing only warns of some things that fail when they are run.
  List<Finding> warnings() {
    return shown(
        warnings.stream()
            .filter(
                warning ->
                    failures.stream()
                        .noneMatch(failure -> failure.message().contains(warning.message())))
            .toList());
  }

  private static List<Finding> shown(Collection<Finding> all) {
    Stream<Finding> rest =
        all.stream()
            .skip(MOST_SHOWN)
            .limit(1)
            .map(next -> new Finding(next.kind(), "And " + (all.size() - MOST_SHOWN) + " more."));
    return Stream.concat(all.stream().limit(MOST_SHOWN), rest).toList();
  }
}
