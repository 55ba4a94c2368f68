package dev.weir.tool;

/// How a call ended.
public sealed interface Outcome {
  /// One JSON object, on one line.
  record Answer(String json) implements Outcome {}

  /// The JSON of [TwoForms#text], and the whole answer, which the door has yet to write.
  record Abridged(String json, Object whole) implements Outcome {}

  record Refused(Code code, String message) implements Outcome {
    public static Refused by(Refusal refusal) {
      return new Refused(refusal.code(), refusal.getMessage());
    }

    /// The code and the message, as an agent reads them.
    public String text() {
      return code.label() + ": " + message;
    }
  }
}
