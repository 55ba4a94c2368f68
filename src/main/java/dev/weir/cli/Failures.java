package dev.weir.cli;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.weir.store.StoreException;
import dev.weir.tool.CommonCode;
import dev.weir.tool.DiskFull;
import dev.weir.tool.Refusal;
import dev.weir.tool.Spelling;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/// Tells a person why a command failed. Only a fault of Weir's own shows a stack trace.
final class Failures {
  // These two are as in sysexits.h.
  private static final int FAULT = 70;
  private static final int TRY_AGAIN = 75;

  private static final int INTERRUPTED = 130;

  private Failures() {}

  static int report(Exception failure, PrintWriter err) {
    switch (failure) {
      case Refusal refusal -> {
        say(err, refusal.getMessage());
        return switch (refusal.code()) {
          case CommonCode.BUSY, CommonCode.TIMEOUT -> TRY_AGAIN;
          case CommonCode.INTERNAL -> FAULT;
          default -> ExitCode.SOFTWARE;
        };
      }
      case InterruptedException _ -> {
        return INTERRUPTED;
      }
      case Exception _ when DiskFull.isCauseOf(failure) -> {
        return report(DiskFull.refusal(), err);
      }
      case UncheckedIOException wrapped -> {
        return report(requireNonNull(wrapped.getCause()), err);
      }
      case NoSuchFileException missing ->
          say(err, "There is no file " + missing.getFile() + ". Check its name and folder.");
      case AccessDeniedException denied ->
          say(err, "You may not use " + denied.getFile() + ". Check its owner and permissions.");
      case StoreException store ->
          say(
              err,
              "Could not use the control database (.weir/control.db, unless control_database is"
                  + " set): "
                  + Objects.requireNonNullElse(store.getCause(), store).getMessage()
                  + ". Check its permissions, or restore it from a backup.");
      case IOException other -> say(err, "Could not read or write: " + other.getMessage());
      default -> {
        say(err, "Weir failed, through no fault of yours. Please report this:");
        failure.printStackTrace(err);
        return FAULT;
      }
    }
    return ExitCode.SOFTWARE;
  }

  static int reportUsage(ParameterException mistake) {
    CommandLine line = mistake.getCommandLine();
    CommandSpec command = line.getCommandSpec();
    if (command.parent() == null && line.getParseResult().originalArgs().isEmpty()) {
      line.usage(line.getOut());
      return ExitCode.OK;
    }
    Refusal refusal =
        mistake instanceof UnmatchedArgumentException unmatched
                && !unmatched.getUnmatched().isEmpty()
            ? unknown(unmatched.getUnmatched().getFirst(), command)
            : Refusal.of(CommonCode.INVALID_ARGUMENT, "%s.", mistake.getMessage());
    say(line.getErr(), refusal.next("See '%s --help'.", command.qualifiedName()).getMessage());
    return ExitCode.USAGE;
  }

  private static Refusal unknown(String word, CommandSpec command) {
    if (word.startsWith("-")) {
      String flag = word.split("=", 2)[0];
      return Refusal.of(CommonCode.INVALID_ARGUMENT, "There is no flag '%s'.", flag)
          .suggesting(Spelling.closest(flag, command.optionsMap().keySet()));
    }
    if (command.subcommands().isEmpty()) {
      return Refusal.of(CommonCode.INVALID_ARGUMENT, "'%s' is one argument too many.", word)
          .next("Put quotes around an argument that holds spaces.");
    }
    return Refusal.of(CommonCode.INVALID_ARGUMENT, "There is no command '%s'.", word)
        .suggesting(Spelling.closest(word, command.subcommands().keySet()));
  }

  private static void say(PrintWriter err, String message) {
    err.println("weir: " + message.lines().map(TextTable::printable).collect(joining("\n")));
  }
}
