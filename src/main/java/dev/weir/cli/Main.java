package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static picocli.CommandLine.ScopeType.INHERIT;

import dev.weir.tool.DeepStack;
import dev.weir.wiring.Weir;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/// The `weir` command.
@Command(
    name = "weir",
    description = "An MCP server through which AI agents answer questions from your data.",
    synopsisSubcommandLabel = "COMMAND",
    exitCodeListHeading = "%nExit status:%n",
    exitCodeList = {
      "0:Done",
      "1:Refused or failed, for the reason given",
      "2:A mistake in the command line",
      "70:A fault in Weir",
      "75:Busy or out of time: try again",
      "130:Interrupted"
    })
public final class Main {
  /// In the order of the help.
  private static final List<Class<?>> COMMANDS =
      List.of(
          LoadCommand.class,
          RefreshCommand.class,
          AttachCommand.class,
          MaintainCommand.class,
          BackupCommand.class,
          RestoreCommand.class,
          StdioCommand.class,
          ServeCommand.class,
          ConnectCommand.class,
          CallCommand.class,
          UserCommand.class,
          KeyCommand.class,
          SettingsCommand.class,
          TeamCommand.class,
          AuditCommand.class,
          MoveControlCommand.class,
          DraftCommand.class,
          CheckCommand.class,
          PublishCommand.class,
          DemoCommand.class,
          BuildCommand.class,
          CompletionCommand.class);

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = INHERIT,
      description = "Show this help.")
  boolean wantsHelp;

  @Option(names = "--version", versionHelp = true, description = "Show the version.")
  boolean wantsVersion;

  private Main() {}

  public static void main(String[] arguments) throws InterruptedException, ExecutionException {
    HeadStart.begin();
    FutureTask<Integer> command =
        new FutureTask<>(
            () -> run(writer(FileDescriptor.out), writer(FileDescriptor.err), arguments));
    DeepStack.threads().name("command").start(command);
    System.exit(command.get());
  }

  /// Runs one command line, and returns its exit status.
  public static int run(PrintWriter out, PrintWriter err, String... arguments) {
    try {
      return commandLine(arguments)
          .setOut(out)
          .setErr(err)
          .setUsageHelpWidth(100)
          .setParameterExceptionHandler((mistake, _) -> Failures.reportUsage(mistake))
          .setExecutionExceptionHandler((failure, _, _) -> Failures.report(failure, err))
          .execute(withHelpAsFlag(arguments));
    } finally {
      out.flush();
      err.flush();
    }
  }

  /// The commands that these arguments could mean; with none, all.
  static CommandLine commandLine(String... arguments) {
    CommandLine line = new CommandLine(new Main());
    commandsFor(arguments).forEach(line::addSubcommand);
    line.getCommandSpec().version("Weir " + Weir.version());
    SharedFlags.addTo(line.getCommandSpec());
    Examples.addTo(line);
    return line.setExpandAtFiles(false)
        .setAllowSubcommandsAsOptionParameters(true)
        .setCaseInsensitiveEnumValuesAllowed(true);
  }

  /// Reading a command's annotations takes time, so a line that starts with one gets that alone.
  private static List<Class<?>> commandsFor(String[] arguments) {
    List<Class<?>> named =
        COMMANDS.stream()
            .filter(
                command ->
                    arguments.length > 0
                        && command.getAnnotation(Command.class).name().equals(arguments[0]))
            .toList();
    return named.isEmpty() ? COMMANDS : named;
  }

  /// `weir help load` means `weir load --help`.
  private static String[] withHelpAsFlag(String[] arguments) {
    return arguments.length > 0 && arguments[0].equals("help")
        ? Stream.concat(Arrays.stream(arguments).skip(1), Stream.of("--help"))
            .toArray(String[]::new)
        : arguments;
  }

  private static PrintWriter writer(FileDescriptor stream) {
    return new PrintWriter(new FileOutputStream(stream), true, UTF_8);
  }
}
