package app.coffer.crypto;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Arrays;

/**
 * A vault's two keys, {@code enc} and {@code mac}. Closing wipes this copy. The JDK's ciphers keep copies that cannot
 * be wiped, which is why locking a vault ends its process.
 */
public final class MasterKeys implements AutoCloseable {
    static final int KEY_BYTES = 32;

    /** The length of one key under AES key wrap. */
    public static final int WRAPPED_BYTES = KEY_BYTES + 8;

    private final byte[] enc;
    private final byte[] mac;

    private MasterKeys(byte[] enc, byte[] mac) {
        this.enc = enc;
        this.mac = mac;
    }

    public static MasterKeys generate(SecureRandom random) {
        var keys = new MasterKeys(new byte[KEY_BYTES], new byte[KEY_BYTES]);
        random.nextBytes(keys.enc);
        random.nextBytes(keys.mac);
        return keys;
    }

    public static MasterKeys unwrap(WrappingKey key, byte[] wrappedEnc, byte[] wrappedMac)
            throws NotAuthenticException {
        return new MasterKeys(key.unwrap(wrappedEnc), key.unwrap(wrappedMac));
    }

    /** From bytes that start with {@code enc ‖ mac}, which it wipes. */
    static MasterKeys takeOver(byte[] both) {
        try {
            return new MasterKeys(Arrays.copyOf(both, KEY_BYTES), Arrays.copyOfRange(both, KEY_BYTES, 2 * KEY_BYTES));
        } finally {
            Arrays.fill(both, (byte) 0);
        }
    }

    /** HMAC-SHA256 under a key that is derived for this purpose alone. */
    public byte[] authenticate(String purpose, byte[] message) {
        var key = derive(purpose, KEY_BYTES);
        try {
            return Hmacs.of(256, key, message);
        } finally {
            Arrays.fill(key, (byte) 0);
        }
    }

    public boolean sameAs(MasterKeys other) {
        return MessageDigest.isEqual(enc, other.enc);
    }

    public byte[] wrapEnc(WrappingKey key) {
        return key.wrap(enc);
    }

    public byte[] wrapMac(WrappingKey key) {
        return key.wrap(mac);
    }

    /** What ties a masterkey file's version to its keys. */
    public byte[] versionMac(int version) {
        return Hmacs.of(
                256, mac, ByteBuffer.allocate(Integer.BYTES).putInt(version).array());
    }

    /** Signs the configuration, under both keys, with HMAC over the SHA-2 of so many bits. */
    public byte[] sign(int hashBits, byte[] message) {
        var both = ByteBuffer.allocate(2 * KEY_BYTES).put(enc).put(mac).array();
        try {
            return Hmacs.of(hashBits, both, message);
        } finally {
            Arrays.fill(both, (byte) 0);
        }
    }

    /** A key for a purpose that the format itself does not have: HKDF-SHA256 of {@code enc ‖ mac}, with no salt. */
    byte[] derive(String label, int length) {
        return Hmacs.derive(label, enc, mac, length);
    }

    byte[] enc() {
        return enc;
    }

    byte[] mac() {
        return mac;
    }

    @Override
    public void close() {
        Arrays.fill(enc, (byte) 0);
        Arrays.fill(mac, (byte) 0);
    }

    @Override
    public String toString() {
        return "MasterKeys[hidden]";
    }
}
