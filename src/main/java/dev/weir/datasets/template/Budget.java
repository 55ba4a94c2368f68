package dev.weir.datasets.template;

import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.util.function.Supplier;

/// The work, depth and size that one rendering may use. Whatever loops or allocates spends from it,
/// and that is also where an interrupt is noticed.
final class Budget {
  static final int LONGEST_TEXT = 8_000_000;
  static final int MOST_ITEMS = 1_000_000;
  private static final long MOST_STEPS = 10_000_000;
  private static final int DEEPEST = 400;
  private static final int CHARACTERS_PER_STEP = 8;
  private static final ScopedValue<Budget> CURRENT = ScopedValue.newInstance();

  private long steps;
  private int depth;

  private Budget() {}

  static <T> T within(Supplier<T> rendering) {
    return ScopedValue.where(CURRENT, new Budget()).call(rendering::get);
  }

  static void spend(long steps) {
    if (CURRENT.isBound()) {
      CURRENT.get().add(steps);
    }
  }

  /// Runs one level of a recursion.
  static <T> T deeper(Supplier<T> level) {
    if (!CURRENT.isBound()) {
      return within(level);
    }
    Budget budget = CURRENT.get();
    budget.add(1);
    if (budget.depth == DEEPEST) {
      throw TemplateError.of(
          "Macros or values nest deeper than %d levels. Does one contain itself?", DEEPEST);
    }
    budget.depth++;
    try {
      return level.get();
    } finally {
      budget.depth--;
    }
  }

  /// Pays for reading or making a text. Call it before making one that may be much longer than its
  /// ingredients.
  static void spendOnText(long length) {
    if (length > LONGEST_TEXT) {
      throw TemplateError.of("A text would be longer than %,d characters.", LONGEST_TEXT);
    }
    spend(length / CHARACTERS_PER_STEP);
  }

  static void spendOnItems(long count) {
    if (count > MOST_ITEMS) {
      throw TemplateError.of("A list would be longer than %,d items.", MOST_ITEMS);
    }
    spend(count);
  }

  static void append(StringBuilder text, String more) {
    if (text.length() + more.length() > LONGEST_TEXT) {
      spendOnText(text.length() + more.length());
    }
    spendOnText(more.length());
    text.append(more);
  }

  private void add(long more) {
    steps += Math.max(more, 0);
    if (steps > MOST_STEPS) {
      throw TemplateError.of(
          "The template takes more than %,d steps. Leave large loops to SQL.", MOST_STEPS);
    }
    if (Thread.currentThread().isInterrupted()) {
      throw Refusal.of(CommonCode.CANCELLED, "The call was cancelled.");
    }
  }
}
