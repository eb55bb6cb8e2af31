package app.coffer.crypto;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.bouncycastle.crypto.Digest;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.digests.SHA384Digest;
import org.bouncycastle.crypto.digests.SHA512Digest;
import org.bouncycastle.crypto.generators.HKDFBytesGenerator;
import org.bouncycastle.crypto.macs.HMac;
import org.bouncycastle.crypto.params.HKDFParameters;
import org.bouncycastle.crypto.params.KeyParameter;

/** For short messages and keys. To find its own HMAC, the JDK would first set up five providers, which slows an unlock. */
final class Hmacs {
    private Hmacs() {}

    /** @param hashBits which SHA-2: 256, 384 or 512 */
    static byte[] of(int hashBits, byte[] key, byte[] message) {
        Digest hash = switch (hashBits) {
            case 256 -> new SHA256Digest();
            case 384 -> new SHA384Digest();
            case 512 -> new SHA512Digest();
            default -> throw new IllegalArgumentException("no SHA-" + hashBits);
        };
        var mac = new HMac(hash);
        mac.init(new KeyParameter(key));
        mac.update(message, 0, message.length);
        var result = new byte[mac.getMacSize()];
        mac.doFinal(result, 0);
        return result;
    }

    /** HKDF-SHA256 (RFC 5869) of two secrets in a row, with no salt and the purpose as its info. */
    static byte[] derive(String purpose, byte[] first, byte[] second, int length) {
        var both = ByteBuffer.allocate(first.length + second.length)
                .put(first)
                .put(second)
                .array();
        var generator = new HKDFBytesGenerator(new SHA256Digest());
        generator.init(new HKDFParameters(both, null, purpose.getBytes(UTF_8)));
        Arrays.fill(both, (byte) 0);
        var derived = new byte[length];
        generator.generateBytes(derived, 0, length);
        return derived;
    }
}
