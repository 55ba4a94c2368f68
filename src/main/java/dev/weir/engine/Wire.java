package dev.weir.engine;

import dev.weir.table.Rows;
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
        ValueCodec.writeList(out, open.files(), ValueCodec::writeText);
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
        write(out, run.sql());
        out.writeInt(run.mostRows());
        out.writeLong(run.mostBytes());
        write(out, run.budget());
      }
      case Request.RunWhole run -> {
        out.writeByte('A');
        out.writeInt(run.instance());
        write(out, run.sql());
        ValueCodec.writeText(out, run.expected().name());
        out.writeLong(run.mostBytes());
        write(out, run.budget());
      }
      case Request.Cancel _ -> out.writeByte('X');
    }
    out.flush();
  }

  static Request readRequest(ValueCodec.Source in) throws IOException {
    return switch (in.readByte()) {
      case 'O' ->
          new Request.Open(
              in.readInt(),
              ValueCodec.readList(in, ValueCodec::readText),
              ValueCodec.readList(in, ValueCodec::readText),
              ValueCodec.readText(in),
              in.readLong(),
              in.readLong(),
              in.readInt());
      case 'C' -> new Request.Close(in.readInt());
      case 'I' -> new Request.Install(in.readInt(), ValueCodec.readText(in));
      case 'R' ->
          new Request.Run(in.readInt(), readSql(in), in.readInt(), in.readLong(), readBudget(in));
      case 'A' ->
          new Request.RunWhole(
              in.readInt(),
              readSql(in),
              Session.Expected.valueOf(ValueCodec.readText(in)),
              in.readLong(),
              readBudget(in));
      case 'X' -> new Request.Cancel();
      default -> throw new IOException("Not a request");
    };
  }

  private static void write(DataOutputStream out, Sql sql) throws IOException {
    ValueCodec.writeText(out, sql.text());
    ValueCodec.writeValues(out, sql.parameters());
  }

  private static Sql readSql(ValueCodec.Source in) throws IOException {
    return new Sql(ValueCodec.readText(in), ValueCodec.readValues(in));
  }

  private static void write(DataOutputStream out, Request.Budget budget) throws IOException {
    out.writeLong(budget.addressSpace());
    out.writeLong(budget.cpuSeconds());
  }

  private static Request.Budget readBudget(ValueCodec.Source in) throws IOException {
    return new Request.Budget(in.readLong(), in.readLong());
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

  static Reply readReply(ValueCodec.Source in) throws IOException {
    return switch (in.readByte()) {
      case 'W' -> new Reply.Working(in.readDouble());
      case 'D' ->
          new Reply.Done(
              new Result(
                  new Rows(
                      ValueCodec.readColumns(in), ValueCodec.readList(in, ValueCodec::readValues)),
                  in.readByte() != 0),
              in.readLong());
      case 'F' -> new Reply.Failed(ValueCodec.readText(in), in.readLong());
      default -> throw new IOException("Not a reply");
    };
  }
}
