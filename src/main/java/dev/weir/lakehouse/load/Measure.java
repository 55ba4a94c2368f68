package dev.weir.lakehouse.load;

/// What may be a number, apart from the unit beside it: `$1.50`, `-1,50 €`, `12%` or `3 kg`.
///
/// @param unit empty if there is none, and then `number` is the whole text
record Measure(String number, String unit) {
  static final String PERCENT = "%";

  private static final String SIGNS = "-+\u2212()";
  private static final int LONGEST_UNIT = 5;

  static Measure of(String text) {
    int start = 0;
    while (start < text.length() && !isDigit(text.charAt(start))) {
      start++;
    }
    int end = text.length();
    while (end > start && !isDigit(text.charAt(end - 1))) {
      end--;
    }
    if (start == text.length() && text.indexOf('-') >= 0) {
      return ofDash(text);
    }
    start -= start > 0 && ".,".indexOf(text.charAt(start - 1)) >= 0 ? 1 : 0;
    if (start >= end || end - start == text.length()) {
      return new Measure(text, "");
    }
    StringBuilder unit = new StringBuilder();
    String before = signs(text.substring(0, start), unit);
    int leading = unit.length();
    String after = signs(text.substring(end), unit);
    String name = unit.toString();
    boolean isUnit =
        !name.isEmpty()
            && name.length() <= LONGEST_UNIT
            && (leading == 0
                ? isSymbol(name) || (Cell.isSpace(text.charAt(end)) && isWord(name))
                : leading == name.length() && isCurrency(name));
    if (!isUnit) {
      return new Measure(text, "");
    }
    String digits = text.substring(start, end);
    // Beside a unit, brackets and a trailing minus are no footnote.
    boolean isNegative = (before + after).equals("()") || (before + after).equals("-");
    return new Measure(isNegative ? "-" + digits : before + digits + after, name);
  }

  /// The accounting format shows nought as `$ -`.
  private static Measure ofDash(String text) {
    StringBuilder unit = new StringBuilder();
    return signs(text, unit).equals("-") && isCurrency(unit.toString())
        ? new Measure("0", unit.toString())
        : new Measure(text, "");
  }

  /// A currency or a percentage, which can only be an amount. A word may make a name: `12 Oak`.
  static boolean isSymbol(String unit) {
    return unit.equals(PERCENT) || isCurrency(unit);
  }

  /// `€`, `US$`
  private static boolean isCurrency(String unit) {
    int last = unit.length() - 1;
    return last >= 0
        && Character.getType(unit.charAt(last)) == Character.CURRENCY_SYMBOL
        && (last == 0 || unit.chars().limit(last).allMatch(Character::isUpperCase));
  }

  private static boolean isWord(String unit) {
    return unit.chars().allMatch(each -> Character.isLetter(each) || "°²³/".indexOf(each) >= 0);
  }

  /// Returns the signs in `side`, and adds the rest to `unit`.
  private static String signs(String side, StringBuilder unit) {
    StringBuilder signs = new StringBuilder();
    for (int index = 0; index < side.length(); index++) {
      char character = side.charAt(index);
      if (!Cell.isSpace(character)) {
        (SIGNS.indexOf(character) >= 0 ? signs : unit).append(character);
      }
    }
    return signs.toString();
  }

  private static boolean isDigit(char character) {
    return character >= '0' && character <= '9';
  }
}
