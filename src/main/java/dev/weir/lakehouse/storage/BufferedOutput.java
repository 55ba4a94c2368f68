package dev.weir.lakehouse.storage;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.apache.iceberg.io.PositionOutputStream;

/// A metadata file, which is small, and is stored in one piece when it is closed.
final class BufferedOutput extends PositionOutputStream {
  @FunctionalInterface
  interface Sink {
    void store(byte[] bytes) throws IOException;
  }

  private final ByteArrayOutputStream buffer = new ByteArrayOutputStream();
  private final Sink sink;
  private boolean isClosed;

  BufferedOutput(Sink sink) {
    this.sink = sink;
  }

  @Override
  public long getPos() {
    return buffer.size();
  }

  @Override
  public void write(int value) {
    buffer.write(value);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    buffer.write(bytes, offset, length);
  }

  @Override
  public void close() throws IOException {
    if (!isClosed) {
      isClosed = true;
      sink.store(buffer.toByteArray());
    }
  }
}
