package dev.weir.limits;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.testing.WeirProcess;
import dev.weir.tool.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;

/// Runs one command line after another in the same JVM. Each comes as a line of words between tabs,
/// and is answered by a line of JSON.
final class Commands {
  private Commands() {}

  public static void main(String[] arguments) throws IOException {
    BufferedReader lines = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      System.out.println(
          Json.MAPPER.writeValueAsString(WeirProcess.runHere((Object[]) line.split("\t", -1))));
    }
  }
}
