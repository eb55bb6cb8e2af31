package app.coffer.crypto;

import static app.coffer.crypto.SivCiphers.BLOCK;

import app.coffer.os.Pool;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/** AES-SIV (RFC 5297), the cipher for names: the same name in the same folder always gives the same bytes. */
public final class AesSiv {
    private final Pool<Engines> engines;

    public AesSiv(MasterKeys keys) {
        this(keys.mac(), keys.enc());
    }

    /** Under keys of its own, for another purpose than names. */
    static AesSiv derivedFrom(MasterKeys keys, String label) {
        var both = keys.derive(label, 2 * MasterKeys.KEY_BYTES);
        var s2vKey = Arrays.copyOf(both, MasterKeys.KEY_BYTES);
        var counterKey = Arrays.copyOfRange(both, MasterKeys.KEY_BYTES, both.length);
        var siv = new AesSiv(s2vKey, counterKey);
        List.of(both, s2vKey, counterKey).forEach(key -> Arrays.fill(key, (byte) 0));
        return siv;
    }

    private AesSiv(byte[] s2vKey, byte[] counterKey) {
        this(ciphersUnder(s2vKey.clone(), counterKey.clone()));
    }

    private static Supplier<SivCiphers> ciphersUnder(byte[] s2vKey, byte[] counterKey) {
        var openSsl = OpenSslSivCiphers.AES_256;
        return () -> openSsl != null
                ? new OpenSslSivCiphers(openSsl, s2vKey, counterKey)
                : new JavaSivCiphers(s2vKey, counterKey);
    }

    AesSiv(Supplier<SivCiphers> ciphers) {
        engines = new Pool<>(() -> new Engines(ciphers.get()));
    }

    /** No associated data is not the same as one empty item of it. */
    public byte[] seal(byte[] cleartext, byte[]... associated) {
        var engine = engines.take();
        var vector = engine.s2v(cleartext, associated);
        var ciphertext = engine.counterMode(vector, cleartext, 0);
        engines.giveBack(engine);
        var sealed = Arrays.copyOf(vector, BLOCK + ciphertext.length);
        System.arraycopy(ciphertext, 0, sealed, BLOCK, ciphertext.length);
        return sealed;
    }

    public byte[] open(byte[] sealed, byte[]... associated) throws NotAuthenticException {
        if (sealed.length < BLOCK) {
            throw new NotAuthenticException();
        }
        var vector = Arrays.copyOf(sealed, BLOCK);
        var engine = engines.take();
        var cleartext = engine.counterMode(vector, sealed, BLOCK);
        var expected = engine.s2v(cleartext, associated);
        engines.giveBack(engine);
        if (!MessageDigest.isEqual(vector, expected)) {
            throw new NotAuthenticException();
        }
        return cleartext;
    }

    private static final class Engines {
        private final SivCiphers ciphers;
        private final byte[] macOfZero;

        // Names come folder by folder, and a folder's ID is most of the work for a short one.
        private byte[][] lastAssociated = {};
        private byte[] state;

        Engines(SivCiphers ciphers) {
            this.ciphers = ciphers;
            macOfZero = ciphers.mac(new byte[BLOCK]);
            state = macOfZero;
        }

        /** Section 2.4. */
        byte[] s2v(byte[] cleartext, byte[][] associated) {
            if (!Arrays.deepEquals(associated, lastAssociated)) {
                absorb(associated);
            }
            if (cleartext.length >= BLOCK) {
                return ciphers.mac(xorOntoEnd(cleartext.clone(), state));
            }
            var padded = Arrays.copyOf(cleartext, BLOCK);
            padded[cleartext.length] = (byte) 0x80;
            return ciphers.mac(xorOntoEnd(padded, doubled(state)));
        }

        private void absorb(byte[][] associated) {
            state = macOfZero;
            lastAssociated = new byte[associated.length][];
            for (int i = 0; i < associated.length; i++) {
                state = xorOntoEnd(doubled(state), ciphers.mac(associated[i]));
                lastAssociated[i] = associated[i].clone();
            }
        }

        /** Section 2.5. */
        byte[] counterMode(byte[] vector, byte[] input, int from) {
            var start = vector.clone();
            start[8] &= 0x7f;
            start[12] &= 0x7f;
            return ciphers.counterMode(start, input, from);
        }

        /** Multiplies by x in GF(2^128), without branching on the secret top bit. */
        private static byte[] doubled(byte[] block) {
            var result = new byte[BLOCK];
            for (int i = 0; i < BLOCK - 1; i++) {
                result[i] = (byte) ((block[i] << 1) | ((block[i + 1] >> 7) & 1));
            }
            result[BLOCK - 1] = (byte) ((block[BLOCK - 1] << 1) ^ ((block[0] >> 7) & 0x87));
            return result;
        }

        private static byte[] xorOntoEnd(byte[] target, byte[] block) {
            for (int i = 0; i < BLOCK; i++) {
                target[target.length - BLOCK + i] ^= block[i];
            }
            return target;
        }
    }
}
