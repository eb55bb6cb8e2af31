package app.coffer.crypto;

import app.coffer.api.Password;
import java.util.Arrays;
import org.bouncycastle.crypto.InvalidCipherTextException;
import org.bouncycastle.crypto.engines.AESWrapEngine;
import org.bouncycastle.crypto.generators.Argon2BytesGenerator;
import org.bouncycastle.crypto.generators.SCrypt;
import org.bouncycastle.crypto.params.Argon2Parameters;
import org.bouncycastle.crypto.params.KeyParameter;

/** The key that a password gives, which wraps the master keys (RFC 3394). */
public final class WrappingKey implements AutoCloseable {
    private final byte[] key;

    WrappingKey(byte[] key) {
        this.key = key;
    }

    /** Derives it with scrypt (RFC 7914), which takes {@code 128 * cost * blockSize} bytes of memory. */
    public static WrappingKey scrypt(Password password, byte[] salt, int cost, int blockSize) {
        return new WrappingKey(SCrypt.generate(password.reveal(), salt, cost, blockSize, 1, MasterKeys.KEY_BYTES));
    }

    /** Derives it with Argon2id (RFC 9106), version 0x13. The lanes are computed in turn, on this thread. */
    public static WrappingKey argon2id(Password password, byte[] salt, int memoryKib, int passes, int lanes) {
        return argon2id(password, argon2idParameters(salt, memoryKib, passes, lanes));
    }

    static Argon2Parameters.Builder argon2idParameters(byte[] salt, int memoryKib, int passes, int lanes) {
        return new Argon2Parameters.Builder(Argon2Parameters.ARGON2_id)
                .withVersion(Argon2Parameters.ARGON2_VERSION_13)
                .withSalt(salt)
                .withMemoryAsKB(memoryKib)
                .withIterations(passes)
                .withParallelism(lanes);
    }

    static WrappingKey argon2id(Password password, Argon2Parameters.Builder parameters) {
        var generator = new Argon2BytesGenerator();
        generator.init(parameters.build());
        var key = new byte[MasterKeys.KEY_BYTES];
        generator.generateBytes(password.reveal(), key);
        return new WrappingKey(key);
    }

    /** A key that takes both this one and the password's second factor to know. */
    public WrappingKey withSecondFactorOf(Password password) {
        return new WrappingKey(Hmacs.derive("coffer second factor 1", key, password.factor(), key.length));
    }

    byte[] bytes() {
        return key;
    }

    byte[] wrap(byte[] secret) {
        return engine(true).wrap(secret, 0, secret.length);
    }

    byte[] unwrap(byte[] wrapped) throws NotAuthenticException {
        try {
            return engine(false).unwrap(wrapped, 0, wrapped.length);
        } catch (InvalidCipherTextException _) {
            throw new NotAuthenticException();
        }
    }

    private AESWrapEngine engine(boolean wrapping) {
        var engine = new AESWrapEngine();
        engine.init(wrapping, new KeyParameter(key));
        return engine;
    }

    @Override
    public void close() {
        Arrays.fill(key, (byte) 0);
    }
}
