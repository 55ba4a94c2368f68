package dev.weir.grids.codec;

import static org.assertj.core.api.Assertions.assertThat;

import com.scalableminds.bloscjava.Blosc.Compressor;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/// Reads what the C library wrote. Its Java binding has no build for Linux on ARM.
@EnabledOnOs(architectures = {"amd64", "x86_64"})
class BloscTest {
  @ParameterizedTest
  @EnumSource
  void readsEveryShuffleAndSize(Compressor compressor) {
    Random random = new Random(compressor.name().hashCode());
    Buffers buffers = new Buffers();
    for (com.scalableminds.bloscjava.Blosc.Shuffle shuffle :
        com.scalableminds.bloscjava.Blosc.Shuffle.values()) {
      for (int elementSize : new int[] {1, 2, 3, 4, 8, 24}) {
        for (int size :
            new int[] {
              random.nextInt(1, 200), 8 * 1024 * elementSize, random.nextInt(50_000, 150_000)
            }) {
          byte[] plain = repetitive(random, size);
          byte[] packed =
              com.scalableminds.bloscjava.Blosc.compress(
                  plain,
                  elementSize,
                  compressor,
                  random.nextInt(7),
                  shuffle,
                  random.nextBoolean() ? 0 : 4096,
                  1);

          assertThat(Codec.undo(List.of(Codecs.BLOSC), ByteBuffer.wrap(packed), size, buffers))
              .as("%s of %d bytes by %d", shuffle, size, elementSize)
              .isEqualTo(ByteBuffer.wrap(plain));
        }
      }
    }
  }

  /// Noise, with copies of earlier stretches from near and far.
  private static byte[] repetitive(Random random, int size) {
    byte[] bytes = new byte[size];
    for (int at = 0; at < size; ) {
      int distance = at > 0 && random.nextInt(4) > 0 ? 1 + random.nextInt(at) : 0;
      for (int end = Math.min(size, at + random.nextInt(1, 600)); at < end; at++) {
        bytes[at] = distance == 0 ? (byte) random.nextInt(64) : bytes[at - distance];
      }
    }
    return bytes;
  }
}
