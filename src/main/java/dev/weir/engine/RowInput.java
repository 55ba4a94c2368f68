package dev.weir.engine;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.io.InputStream;
import java.lang.foreign.MemorySegment;

/// The bytes of rows, for one thread. The JDK's streams take a lock for every value that is read.
final class RowInput extends InputStream {
  private final MemorySegment bytes;
  private long position;

  RowInput(MemorySegment bytes, long position) {
    this.bytes = bytes;
    this.position = position;
  }

  @Override
  public int read() {
    return position < bytes.byteSize() ? Byte.toUnsignedInt(bytes.get(JAVA_BYTE, position++)) : -1;
  }

  @Override
  public int read(byte[] target, int offset, int length) {
    int count = (int) Math.min(length, bytes.byteSize() - position);
    for (int index = 0; index < count; index++) {
      target[offset + index] = bytes.get(JAVA_BYTE, position + index);
    }
    position += count;
    return count == 0 && length > 0 ? -1 : count;
  }
}
