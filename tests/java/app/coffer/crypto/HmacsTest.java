package app.coffer.crypto;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import javax.crypto.KDF;
import javax.crypto.spec.HKDFParameterSpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HmacsTest {
    private final Random random = new Random(1);

    private byte[] bytes(int least, int most) {
        var bytes = new byte[random.nextInt(least, most + 1)];
        random.nextBytes(bytes);
        return bytes;
    }

    @ParameterizedTest
    @ValueSource(ints = {256, 384, 512})
    void anHmacIsTheJdks(int bits) {
        for (int round = 0; round < 100; round++) {
            var key = bytes(1, 200);
            var message = bytes(0, 400);

            assertThat(Hmacs.of(bits, key, message))
                    .isEqualTo(Primitives.mac("HmacSHA" + bits, key).doFinal(message));
        }
    }

    @Test
    void soIsADerivedKey() throws Exception {
        for (int length = 1; length <= 100; length++) {
            var first = bytes(32, 64);
            var second = bytes(0, 32);
            var parameters = HKDFParameterSpec.ofExtract()
                    .addIKM(first)
                    .addIKM(second)
                    .thenExpand("a purpose".getBytes(UTF_8), length);

            assertThat(Hmacs.derive("a purpose", first, second, length))
                    .isEqualTo(KDF.getInstance("HKDF-SHA256").deriveData(parameters));
        }
    }
}
