package dev.weir.engine;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.ByteOrder.BIG_ENDIAN;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/// Reads values where they lie in memory. The JDK's streams copy each, under a lock.
final class RowInput implements ValueCodec.Source {
  private static final ValueLayout.OfInt INT = ValueLayout.JAVA_INT_UNALIGNED.withOrder(BIG_ENDIAN);
  private static final ValueLayout.OfLong LONG =
      ValueLayout.JAVA_LONG_UNALIGNED.withOrder(BIG_ENDIAN);

  private final MemorySegment bytes;
  private long position;

  RowInput(MemorySegment bytes, long position) {
    this.bytes = bytes;
    this.position = position;
  }

  @Override
  public byte readByte() {
    return bytes.get(JAVA_BYTE, advance(1));
  }

  @Override
  public int readInt() {
    return bytes.get(INT, advance(Integer.BYTES));
  }

  @Override
  public long readLong() {
    return bytes.get(LONG, advance(Long.BYTES));
  }

  @Override
  public void readFully(byte[] target) {
    MemorySegment.copy(bytes, JAVA_BYTE, advance(target.length), target, 0, target.length);
  }

  private long advance(int count) {
    position += count;
    return position - count;
  }
}
