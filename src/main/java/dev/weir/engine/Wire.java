package dev.weir.engine;

import dev.weir.table.Rows;
import java.io.DataInput;
import java.io.DataOutputStream;
import java.io.IOException;

/// The messages between server and worker, as bytes on a pipe.
final class Wire {
  private Wire() {}

  static void write(DataOutputStream out, Request request) throws IOException {
    switch (request) {
      case Request.Open open -> {
        out.writeByte('O');
        out.writeInt(open.instance());
        ValueCodec.writeList(out, open.folders(), ValueCodec::writeText);
        ValueCodec.writeText(out, open.spillFolder());
        out.writeLong(open.memory());
        out.writeLong(open.spill());
        out.writeInt(open.threads());
      }
      case Request.Close(int instance) -> {
        out.writeByte('C');
        out.writeInt(instance);
      }
      case Request.Install(int instance, String extension) -> {
        out.writeByte('I');
        out.writeInt(instance);
        ValueCodec.writeText(out, extension);
      }
      case Request.Run run -> {
        out.writeByte('R');
        out.writeInt(run.instance());
        ValueCodec.writeText(out, run.sql().text());
        ValueCodec.writeValues(out, run.sql().parameters());
        out.writeInt(run.mostRows());
        out.writeLong(run.mostBytes());
        out.writeLong(run.budget().addressSpace());
        out.writeLong(run.budget().cpuSeconds());
      }
      case Request.Cancel _ -> out.writeByte('X');
    }
    out.flush();
  }

  static Request readRequest(DataInput in) throws IOException {
    return switch (in.readByte()) {
      case 'O' ->
          new Request.Open(
              in.readInt(),
              ValueCodec.readList(in, ValueCodec::readText),
              ValueCodec.readText(in),
              in.readLong(),
              in.readLong(),
              in.readInt());
      case 'C' -> new Request.Close(in.readInt());
      case 'I' -> new Request.Install(in.readInt(), ValueCodec.readText(in));
      case 'R' ->
          new Request.Run(
              in.readInt(),
              new Sql(ValueCodec.readText(in), ValueCodec.readValues(in)),
              in.readInt(),
              in.readLong(),
              new Request.Budget(in.readLong(), in.readLong()));
      case 'X' -> new Request.Cancel();
      default -> throw new IOException("Not a request");
    };
  }

  static void write(DataOutputStream out, Reply reply) throws IOException {
    switch (reply) {
      case Reply.Working(double fraction) -> {
        out.writeByte('W');
        out.writeDouble(fraction);
      }
      case Reply.Done(Result result, long resident) -> {
        out.writeByte('D');
        ValueCodec.writeColumns(out, result.rows().columns());
        ValueCodec.writeList(out, result.rows().rows(), ValueCodec::writeValues);
        out.writeBoolean(result.hasMore());
        out.writeLong(resident);
      }
      case Reply.Failed(String message, long resident) -> {
        out.writeByte('F');
        ValueCodec.writeText(out, message);
        out.writeLong(resident);
      }
    }
    out.flush();
  }

  static Reply readReply(DataInput in) throws IOException {
    return switch (in.readByte()) {
      case 'W' -> new Reply.Working(in.readDouble());
      case 'D' ->
          new Reply.Done(
              new Result(
                  new Rows(
                      ValueCodec.readColumns(in), ValueCodec.readList(in, ValueCodec::readValues)),
                  in.readBoolean()),
              in.readLong());
      case 'F' -> new Reply.Failed(ValueCodec.readText(in), in.readLong());
      default -> throw new IOException("Not a reply");
    };
  }
}
