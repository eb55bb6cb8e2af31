package app.coffer.crypto;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;

class OpenSslSivCiphersTest {
    private final Random random = new Random(1);

    @Test
    void theyAgreeWithJavasOnMessageAfterMessage() {
        var macKey = bytes(MasterKeys.KEY_BYTES);
        var counterKey = bytes(MasterKeys.KEY_BYTES);
        var openSsl = new OpenSslSivCiphers(OpenSslSivCiphers.Functions.find(macKey.length), macKey, counterKey);
        var java = new JavaSivCiphers(macKey, counterKey);

        for (int round = 0; round < 400; round++) {
            var input = bytes(round < 300 ? round % 100 : random.nextInt(6) * 65_536 + random.nextInt(3));
            int from = Math.min(input.length, round % 2 * SivCiphers.BLOCK);
            var counter = bytes(SivCiphers.BLOCK);
            // So that the count carries into the next bytes.
            counter[14] = counter[15] = -1;

            assertThat(openSsl.mac(input)).isEqualTo(java.mac(input));
            assertThat(openSsl.counterMode(counter, input, from)).isEqualTo(java.counterMode(counter, input, from));
        }
    }

    private byte[] bytes(int length) {
        var bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }
}
