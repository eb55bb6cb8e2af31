package app.coffer.platform;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import org.junit.jupiter.api.Test;

class KernelRandomTest {
    @Test
    void fillsEveryByteOfAnyLengthAndNeverRepeats() {
        var random = KernelRandom.ifAvailable();
        assertThat(random).isInstanceOf(KernelRandom.class);
        for (int length : List.of(12, 255, 256, 257, 1000)) {
            var seen = new HashSet<ByteBuffer>();
            var bitsSet = new byte[length];
            for (int round = 0; round < 100; round++) {
                var bytes = new byte[length];
                random.nextBytes(bytes);
                assertThat(seen.add(ByteBuffer.wrap(bytes))).isTrue();
                for (int i = 0; i < length; i++) {
                    bitsSet[i] |= bytes[i];
                }
            }
            assertThat(bitsSet).containsOnly(0xff);
        }
    }

    @Test
    void numbersComeFromTheSameSource() {
        assertThat(KernelRandom.ifAvailable().longs(100).distinct().count()).isEqualTo(100);
    }
}
