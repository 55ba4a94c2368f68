package dev.weir.cli;

import dev.weir.mcp.StdioTransport;
import dev.weir.wiring.Door;
import dev.weir.wiring.DoorWiring;
import dev.weir.wiring.Weir;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import picocli.CommandLine.Command;

@Command(
    name = "stdio",
    description = {
      "Serve one agent on standard input and output, as the workspace's owner.",
      "--read-only leaves out the tools that write, --allow-delete adds those that delete, and"
          + " --toolsets picks among them."
    })
final class StdioCommand extends WeirCommand {
  @Override
  void run(Weir weir) throws InterruptedException {
    // One stray line from a library would cost the client a reply.
    System.setOut(System.err);
    weir.warmUp();
    new StdioTransport(
            DoorWiring.mcp(weir, Door.STDIO), System.in, new FileOutputStream(FileDescriptor.out))
        .serve();
  }
}
